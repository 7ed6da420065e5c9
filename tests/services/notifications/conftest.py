from tests.releases import releases

__all__ = ["releases"]
