"""The system prompt, in sections of a stable order, and the note that follows tool results."""

import asyncio
from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import get_args

from stepwell.models.tokens import clip
from stepwell.tasks.engine.extras import extra
from stepwell.tasks.engine.fitting import shorten
from stepwell.tasks.registry import Section, Slot
from stepwell.tasks.transcript import Transcript
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

NOTED = 8

wording = partial(prompt, "stepwell.tasks")


async def system_prompt(
    turn: Turn, sections: Sequence[tuple[Slot, Section]], today: date, instructions: str
) -> str:
    """What changes least comes first, so that providers can cache the longest prefix."""
    brief = "_small" if turn.profile.small else ""
    own: dict[Slot, str] = {
        "policy": f"{wording('policy' + brief)}\n\n{turn.policy.guidance}",
        "language": "" if brief else wording("language", today=today.isoformat()),
    }
    if turn.spec.language:
        own["language"] += " " + wording("set_language", language=turn.spec.language)

    async def fill(slot: Slot) -> str:
        limit = min(getattr(turn.policy.sections, slot), turn.profile.window // 3)
        writers = [write for place, write in sections if place == slot]
        added = [await extra(turn, write(turn, limit), "") for write in writers]
        parts = [part.strip() for part in (own.get(slot, ""), *added)]
        return clip("\n\n".join(filter(None, parts)), limit)

    filled = await asyncio.gather(*map(fill, get_args(Slot)))
    return "\n\n".join(filter(None, [*filled, instructions]))


def working_note(turn: Turn, transcript: Transcript, rounds_left: int) -> str:
    """Keeps the goal in sight after long tool output, or after that was trimmed away."""
    failed = [c.name for c in transcript.calls if not transcript.results[c.id].ok]
    sources = [f"[{n}] {clip(s.path, 20)}" for n, s in turn.evidence.sources.items()]
    evidence = f"{len(transcript.calls)} tool calls"
    if failed:
        evidence += f" ({len(failed)} failed: {', '.join(dict.fromkeys(failed[-NOTED:]))})"
    if sources:
        evidence += f"; {len(sources)} sources, lately {', '.join(sources[-NOTED:])}"
    limit = wording("rounds_left", rounds=rounds_left) if rounds_left else wording("last_round")
    goal = " ".join(shorten(turn.question.content, 150).split())
    return wording("working_note", goal=goal, limit=limit, evidence=evidence)
