"""What a collection records of the model that made its vectors."""

from stepwell.services.records import Value


class Embedder(Value):
    endpoint: str
    """A name, so that the address and the key can change."""
    model: str
    """It holds even if an admin gives the endpoint another model."""
