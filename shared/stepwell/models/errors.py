"""How a model call fails, sorted by what can be done about it. No message holds a key."""

from stepwell.errors import Unavailable


class ModelError(Unavailable):
    """A model gave no usable answer."""

    def __init__(self, message: str, *, retry_after: float | None = None, said: str = "") -> None:
        super().__init__(message)
        self.retry_after = retry_after
        """The seconds that the provider asked us to wait."""
        self.said = said
        """The provider's own words."""


class Transient(ModelError):
    """The provider failed, or its stream broke. Another try may work."""


class Unreachable(Transient):
    """No connection could be made."""


class TimedOut(Transient):
    """The provider went silent, before its answer or in the middle of it."""


class RateLimited(ModelError):
    """The provider wants fewer requests."""


class BadKey(ModelError):
    """The provider refused our credentials. An admin must act."""


class UnknownModel(ModelError):
    """The provider has no model of that name. An admin must act."""


class Rejected(ModelError):
    """The provider refused the request, and would refuse it again."""


class ContextTooLong(Rejected):
    """The prompt doesn't fit the model's window. The caller must shorten it."""


class BadOutput(ModelError):
    """The model answered, but not in a form that can be used."""


class NotConfigured(ModelError):
    """Nothing is set up for this, or it is set up wrongly. An admin must act."""
