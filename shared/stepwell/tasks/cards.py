"""What a viewer is shown of a catalog: the intent that was read, and cards."""

from typing import Literal

from stepwell.services.records import Value


class IntentEvent(Value):
    type: Literal["intent"] = "intent"


class CardEvent(Value):
    type: Literal["card"] = "card"
