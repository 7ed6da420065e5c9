import pytest

from tests.scripted.server import ModelServer


@pytest.fixture
def model_server():
    """A server of the test's own, so that no late request of another test reaches it."""
    with ModelServer() as server:
        yield server
