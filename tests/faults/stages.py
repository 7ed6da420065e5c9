"""An installation in each mode, with everything that a fault can be done to."""

import contextlib
import resource
import signal
import tempfile

import redis

from models.tables import metadata
from rules.permissions import Role
from services.access.callers import installation_owner
from services.access.keys import create_program_key
from services.app import open_store
from tests import scaled
from tests.databases import settings_of
from tests.faults.processes import Process, end, is_alive
from tests.servers import eventually

# PostgreSQL's own error, raised while the table `full_disk` has a row.
_FULL_DISK = """
CREATE TABLE full_disk ();
CREATE FUNCTION find_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF EXISTS (SELECT FROM full_disk) THEN RAISE disk_full; END IF;
    RETURN NULL;
END $$;
"""


class Stage:
    """`store` is the test's own view. `urls` has the servers that are up."""

    def __init__(self, nursery, folder, stack, **environment):
        self._nursery, self._folder = nursery, folder
        self._environment = {"REDRAFT_HOME": str(folder / "home"), **environment}
        self.store = open_store(settings_of(self._environment), wake=lambda: None)
        stack.callback(self.store.close)
        self._owner = installation_owner(self.store)
        with self.writing() as tx:
            _, self.key = create_program_key(tx, "trial", Role.ADMIN)
        self.started, self.urls = [], {}
        stack.callback(self._kill_all)

    def writing(self):
        return self.store.writing(self._owner)

    def log(self, since):
        moment = since.isoformat(timespec="milliseconds")
        return [
            each for process in self.started for each in process.log() if each["time"] >= moment
        ]

    def start(self, *arguments):
        self.started.append(Process(self._nursery, arguments, self._environment, self._folder))
        return self.started[-1]

    def start_worker(self):
        worker = self.start("worker")
        eventually(worker.workers)
        return worker

    def start_server(self):
        server = self.start("serve", "--port=0")
        self.urls = self.urls | {server: server.output()["url"]}
        return server

    def restart_server(self, server, number):
        self.urls = {each: url for each, url in self.urls.items() if each is not server}
        end(server.pid, number)
        self.start_server()

    def _kill_all(self):
        for process in self.started:
            for pid in filter(is_alive, [process.pid, *process.workers()[-1:]]):
                with contextlib.suppress(ProcessLookupError):
                    end(pid, signal.SIGKILL)
            process.close()


class Embedded(Stage):
    def __init__(self, nursery, folder, stack):
        super().__init__(nursery, folder, stack)
        self.start_server()

    def workers(self):
        (server,) = self.urls
        return eventually(lambda: list(filter(is_alive, server.workers()[-1:])))

    def restart_worker(self, pid, number):
        end(pid, number)
        self.workers()

    @contextlib.contextmanager
    def another_worker(self):
        spare = self.start_worker()
        yield
        end(spare.pid, signal.SIGTERM)

    @contextlib.contextmanager
    def full_disk(self):
        """No file of the server or its worker takes another byte."""
        pids = [*(server.pid for server in self.urls), *self.workers()]
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)


class Scaled(Stage):
    def __init__(self, nursery, folder, stack):
        self._cluster = stack.enter_context(scaled.new_cluster())
        self._sockets = stack.enter_context(tempfile.TemporaryDirectory(prefix="redraft-redis-"))
        self._postgresql = stack.enter_context(contextlib.ExitStack())
        self._redis = stack.enter_context(contextlib.ExitStack())
        self._start_postgresql()
        self._redis_url = self._redis.enter_context(scaled.own_redis(self._sockets))
        super().__init__(
            nursery,
            folder,
            stack,
            REDRAFT_DATABASE_URL=scaled.database_url(self._cluster, "postgres"),
            REDRAFT_REDIS_URL=self._redis_url,
            REDRAFT_SECRET_KEY="a made-up secret key, for tests alone",
        )
        check = 'CREATE TRIGGER room BEFORE INSERT OR UPDATE ON "{}" EXECUTE FUNCTION find_room();'
        self._execute(_FULL_DISK + "".join(map(check.format, metadata.tables)))
        self._workers = [self.start_worker().pid for _ in range(2)]
        for _ in range(2):
            self.start_server()

    def workers(self):
        return list(self._workers)

    def restart_worker(self, pid, number):
        end(pid, number)
        self._workers[self._workers.index(pid)] = self.start_worker().pid

    def another_worker(self):
        return contextlib.nullcontext()

    @contextlib.contextmanager
    def full_disk(self):
        self._execute("INSERT INTO full_disk DEFAULT VALUES")
        yield
        self._execute("DELETE FROM full_disk")

    @contextlib.contextmanager
    def crashed_postgresql(self):
        self._postgresql.close()
        yield
        self._start_postgresql()

    @contextlib.contextmanager
    def killed_redis(self):
        self._redis.close()
        yield
        self._redis.enter_context(scaled.own_redis(self._sockets))

    def flush_redis(self):
        with redis.Redis.from_url(self._redis_url) as client:
            client.flushall()

    def _start_postgresql(self):
        # A commit must outlast the crash of PostgreSQL, though not that of the machine.
        self._postgresql.enter_context(scaled.serving(self._cluster, "synchronous_commit=on"))

    def _execute(self, statements):
        with self.store.engine.begin() as connection:
            connection.exec_driver_sql(statements)
