from tests.support.asking import desk

__all__ = ["desk"]
