import pytest

from tests.chatting import make_bot
from tests.web.serving import live  # noqa: F401


@pytest.fixture
def bot(api, model_server):
    return make_bot(api, model_server)
