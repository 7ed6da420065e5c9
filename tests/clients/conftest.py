from tests.web.serving import live

__all__ = ["live"]
