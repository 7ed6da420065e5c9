"""Runs the web application and, when embedded, its worker child."""

import asyncio
import contextlib
import errno
import resource
import socket
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import uvicorn

from cli.garbage import loaded
from cli.lasting import run_until_stopped
from cli.output import finish, out
from jobs.child import supervise
from rules.errors import invalid
from services.access.setup import first_start_link
from services.work.execution import GRACE_SECONDS
from services.work.settings import Settings, for_service
from services.work.store import Store
from services.work.wakeups import Wakeups
from web.app import create_app
from web.graphql.wire import WEBSOCKETS
from web.observed import observed

OPEN_FILES = 65_536

Announce = Callable[[str], None]


def serve(host: str, port: int, announce: Announce | None = None, as_json: bool = False) -> None:
    """Serve until a signal. `announce` gets the base URL, and replaces the usual greeting."""
    settings = for_service()
    _allow_many_connections()

    async def main(store: Store, wakeups: Wakeups, stop: asyncio.Event) -> None:
        url = _url_of(host, listener.getsockname()[1])
        tell = announce or (lambda base_url: _greet(store, url, base_url, as_json))
        server = _Server(store, wakeups, stop, lambda: tell(settings.public_url or url))
        loaded()
        child = [] if settings.redis_url else [supervise(_child_command(), wakeups, stop)]
        await asyncio.gather(server.serve([listener]), *child)

    with _listening(host, port) as listener:
        run_until_stopped(settings, main)


class _Server(uvicorn.Server):
    def __init__(
        self, store: Store, wakeups: Wakeups, stop: asyncio.Event, started: Callable[[], None]
    ) -> None:
        self._app, self._stop, self._started = create_app(store, wakeups), stop, started
        super().__init__(_config(observed(self._app), store.settings))

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again, before the worker child has finished."""
        yield

    async def main_loop(self) -> None:
        await asyncio.to_thread(self._started)
        await super().main_loop()
        self._app.state.relay.close()
        for connection in self.server_state.connections:
            # Closing would wait for a stalled subscriber to read. It resumes from its cursor.
            is_socket = isinstance(connection, WEBSOCKETS["ws"])
            if is_socket and connection.transport.get_write_buffer_size():
                connection.transport.abort()

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._stop.is_set()


def _config(app: Callable[..., object], settings: Settings) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        **WEBSOCKETS,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=75,  # longer than proxies keep an idle connection
        timeout_graceful_shutdown=GRACE_SECONDS,
    )


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise invalid(f"Port {port} is taken. Stop what uses it, or pass --port.") from None
        raise invalid(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def _url_of(host: str, port: int) -> str:
    name = "localhost" if host in ("", "0.0.0.0", "::") else host
    return f"http://[{name}]:{port}" if ":" in name else f"http://{name}:{port}"


def _greet(store: Store, url: str, base_url: str, as_json: bool) -> None:
    link = first_start_link(store, base_url)

    def show() -> None:
        out.say("Redraft is serving at ", (base_url, "bold"))
        if link:
            out.say("Set up the owner's account with this one-time link: ", (link, "bold"))

    finish(as_json, {"url": url, "setup_link": link}, show)
    sys.stdout.flush()


def _child_command() -> list[str]:
    packages = Path(__file__).parent.parent
    launcher = (packages.parent if packages.name == "_redraft" else packages) / "redraft.py"
    return [sys.executable, str(launcher), "worker", "--parent-pipe"]


def _allow_many_connections() -> None:
    """Each subscriber holds a descriptor, and the usual soft limit is 1,024 or less."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if 0 < soft < most:
        with contextlib.suppress(ValueError):  # the system has a lower ceiling of its own
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
