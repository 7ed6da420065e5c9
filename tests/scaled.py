"""Runs the suite on a PostgreSQL and a Redis of its own: `python -m tests.scaled [pytest args]`.

Both listen only on sockets in a private folder, and are gone afterwards.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psycopg
import redis

POSTGRESQL, REDIS = "TESTS_POSTGRESQL_FOLDER", "TESTS_REDIS_URL"
WITHOUT_A_DATABASE = ["--ignore=tests/rules", "--ignore=tests/llm"]
QUICK = ["fsync=off", "synchronous_commit=off", "full_page_writes=off", "max_connections=300"]
# Text sorts by language, as in most installations, and not by byte as in SQLite.
LANGUAGE = ["--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"]
USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


def database_url(folder, name):
    return f"postgresql://redraft@/{name}?host={folder}"


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = shutil.which(name) or (debian and debian[-1])
    if not found:
        sys.exit(f"{name} is missing. On Debian: apt-get install postgresql redis-server")
    return found


@contextlib.contextmanager
def daemon(command, answers, stop, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        while True:
            assert process.poll() is None, log.read_text()
            with contextlib.suppress(psycopg.OperationalError, redis.ConnectionError):
                answers()
                break
            time.sleep(0.02)
        yield
    finally:
        process.send_signal(stop)
        process.wait()


@contextlib.contextmanager
def new_cluster():
    with tempfile.TemporaryDirectory(prefix="redraft-pg-") as folder:
        if USER:
            shutil.chown(folder, USER)
        create = [program("initdb"), "data", "--username=redraft", "--auth=trust", "--no-sync"]
        subprocess.run(
            create + LANGUAGE, check=True, stdout=subprocess.DEVNULL, cwd=folder, user=USER
        )
        yield folder


def serving(folder, *settings):
    """PostgreSQL on a cluster. It ends as in a crash."""
    command = [program("postgres"), "-D", "data", "-k", folder, "-h", ""]
    return daemon(
        command + [f"--{setting}" for setting in (*QUICK, *settings)],
        lambda: psycopg.connect(database_url(folder, "postgres")).close(),
        signal.SIGQUIT,
        Path(folder, "log"),
        cwd=folder,
        user=USER,
    )


@contextlib.contextmanager
def own_postgresql():
    with new_cluster() as folder, serving(folder):
        yield folder


@contextlib.contextmanager
def own_redis(folder):
    """An empty Redis. The same folder gives the same address again."""
    url = f"unix://{folder}/redis"
    command = [program("redis-server"), "--port", "0", "--unixsocket", f"{folder}/redis"]
    with (
        redis.Redis.from_url(url) as client,
        daemon(
            [*command, "--save", ""], client.ping, signal.SIGKILL, Path(folder, "log"), cwd=folder
        ),
    ):
        yield url


def main(arguments):
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        own_postgresql() as postgresql,
        tempfile.TemporaryDirectory(prefix="redraft-redis-") as folder,
        own_redis(folder) as redis_url,
    ):
        command = [sys.executable, "-m", "pytest", *WITHOUT_A_DATABASE]
        env = os.environ | {POSTGRESQL: postgresql, REDIS: redis_url}
        return subprocess.call(command + (arguments or ["--numprocesses=auto"]), env=env)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
