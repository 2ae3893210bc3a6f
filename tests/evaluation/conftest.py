from tests.support.evaluating import evaluations

__all__ = ["evaluations"]
