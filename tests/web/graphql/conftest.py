import pytest

from tests.web.serving import serving


@pytest.fixture
def live(api):
    with serving(api) as running:
        yield running
