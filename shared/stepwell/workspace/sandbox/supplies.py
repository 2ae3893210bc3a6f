"""Files that other features want in a sandbox, such as a skill's scripts."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from stepwell.tasks.conversation import Conversation
from stepwell.tasks.spec import Spec


@dataclass(frozen=True)
class Bundle:
    """Its files appear under `.skills/NAME/`. Changes to them are never saved."""

    name: str
    stamp: str
    """Differs whenever the files do. They are loaded only for a stamp that the sandbox lacks."""
    load: Callable[[], Awaitable[Mapping[str, bytes]]]


Supply = Callable[[Conversation, Spec | None], Awaitable[Sequence[Bundle]]]
"""Runs before each command, so it must be quick. A person's own command has no spec."""
