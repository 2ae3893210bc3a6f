"""Where features plug into the engine, which knows none of them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from stepwell.accounts.access import Access
from stepwell.tasks.observers import Observer
from stepwell.tasks.sources import Answer
from stepwell.tasks.spec import Attachments
from stepwell.tasks.tools import AnyTool
from stepwell.tasks.turn import Turn

Slot = Literal["policy", "persona", "skills", "pinned", "project", "memory", "language"]
"""The sections of the prompt, in their order."""

Section = Callable[[Turn, int], Awaitable[str]]
"""Writes part of the prompt, in at most so many tokens. It runs each round, so keep it stable."""

Preparer = Callable[[Turn], Awaitable[str]]
"""Runs once before the first model call. Its text is recorded, and shown above the question."""

Reviewer = Callable[[Turn, Answer], Awaitable[Answer]]
"""Checks an answer before it is stored, and returns it as it should stand."""

AttachmentCheck = Callable[[Access, Attachments], Awaitable[None]]
"""Raises unless all who can read a conversation with this access may use the attachments."""

DueHandler = Callable[[str, datetime], Awaitable[None]]
"""Takes up the work with this id, if its record is still due by this time."""

Eraser = Callable[[str], Awaitable[None]]
"""Removes what a feature keeps for the conversation with this id. It may run twice."""


@dataclass
class Registry:
    tools: dict[str, AnyTool] = field(default_factory=dict)
    sections: list[tuple[Slot, Section]] = field(default_factory=list)
    preparers: dict[str, Preparer] = field(default_factory=dict)
    reviewers: list[Reviewer] = field(default_factory=list)
    observers: list[Observer] = field(default_factory=list)
    attachment_checks: list[AttachmentCheck] = field(default_factory=list)
    erasers: list[Eraser] = field(default_factory=list)

    def add_tools(self, *tools: AnyTool) -> None:
        self.tools |= {tool.name: tool for tool in tools}
