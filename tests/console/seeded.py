"""A real server on a scratch store of made-up data: `python -m tests.console.seeded`."""

import argparse
import contextlib
import signal
import sys
import tempfile
from pathlib import Path

from models.discovery import modules_of
from services.access.callers import installation_owner
from services.access.setup import sign_in_link
from services.app import open_store
from tests.console import seeds
from tests.console.world import EMAIL, PASSWORD, World
from tests.databases import settings_of
from tests.scripted.server import ModelServer
from tests.servers import Servers
from tests.support import Api


@contextlib.contextmanager
def seeded_server(port=0, only=None):
    """Gives the server's address and its `World`. `only` names the seeds, by default all."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="redraft-seeded-")))
        environment = {"REDRAFT_HOME": str(folder / "home")}
        store = stack.enter_context(contextlib.closing(open_store(settings_of(environment))))
        world = World(Api(store, installation_owner(store)), stack.enter_context(ModelServer()))
        for module in sorted(modules_of(seeds), key=lambda each: getattr(each, "ORDER", 50)):
            if only is None or module.__name__.rpartition(".")[2] in only:
                module.seed(world)
        servers = stack.enter_context(contextlib.closing(Servers(environment, folder)))
        yield servers.serve(port=port).url, world


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--only", nargs="*", metavar="SEED", help="modules of tests/console/seeds")
    given = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with seeded_server(given.port, given.only) as (url, world):
        for name, known in world.ids.items():
            print(f"{name}: {known}")
        print(f"Sign in as {EMAIL} with '{PASSWORD}', or once by", flush=True)
        print(sign_in_link(world.api.store, url), flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            signal.pause()


if __name__ == "__main__":
    main()
