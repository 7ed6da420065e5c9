from tests.releases import releases
from tests.web.serving import live

__all__ = ["live", "releases"]
