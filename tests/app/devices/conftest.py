from tests.hardware.conftest import uno

__all__ = ["uno"]
