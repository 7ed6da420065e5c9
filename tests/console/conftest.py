import contextlib

import pytest

from tests.console.browsing import chromium, open_page
from tests.console.forked import forked_site
from tests.console.world import EMAIL, World
from tests.services.runs.conftest import orders as orders
from web.console import BUILT


@pytest.fixture
def world(api, model_server):
    return World(api, model_server)


@pytest.fixture
def site(environment):
    """A running server, with a worker, on the database of `api` and `world`."""
    with forked_site(environment) as running:
        yield running


@pytest.fixture
def real_site(servers):
    """The same from `redraft serve`, which is slower to start. `visit` then goes there."""
    return servers.serve_and_work()


@pytest.fixture
def visit(request):
    """`visit("/agents")` is a new browser's page, signed in as the owner or else as `email`.

    The server and the browser start on the first visit, so seed before it. After it, call the API
    through `aside`. The test fails if a page had a script error or asked another host for anything.
    """
    assert (BUILT / "index.html").is_file(), "Build the console first: make setup"
    site = "real_site" if "real_site" in request.fixturenames else "site"
    problems, started = [], []

    def visiting(address, email=EMAIL, **options):
        url = request.getfixturevalue(site).url
        if not started:
            started.append(stack.enter_context(chromium()))
        page = open_page(started[0], url, problems, email, **options)
        page.goto(address)
        return page

    with contextlib.ExitStack() as stack:
        yield visiting
    assert problems == []
