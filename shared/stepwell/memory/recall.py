"""The prompt's `memory` section: every fact while they fit, and then the most relevant."""

from collections.abc import Iterable

from stepwell.memory.facts import Facts
from stepwell.memory.records import Fact
from stepwell.models.tokens import clip, estimate_tokens
from stepwell.tasks.once import OncePerTask
from stepwell.tasks.registry import Briefing
from stepwell.tasks.turn import Turn
from stepwell.tasks.wording import prompt

NAME = "recall"
SMALL_TOKENS = 200
QUESTION_TOKENS = 300


class Recall:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._memory = OncePerTask(lambda turn: facts.load(turn.user.id))

    async def allowed(self, turn: Turn) -> bool:
        """Whether this turn may use, or add to, what is remembered of its sender."""
        alone = turn.audience.is_only(turn.user.id)
        return alone and turn.spec.origin != "eval" and (await self._memory(turn)).ledger.enabled

    async def prepare(self, turn: Turn) -> Briefing | str:
        """Chooses among facts that don't all fit. Only ids are recorded: steps can be shared."""
        if not await self.allowed(turn):
            return ""
        memory = await self._memory(turn)
        room = _room(turn, turn.policy.sections.memory)
        if room <= 0 or len(_fitting(memory.facts, room)) == len(memory.facts):
            return ""
        from stepwell.memory.relevance import ranked  # It needs the search layer.

        before = [message.content for message in turn.earlier[-2:-1]]
        question = clip("\n".join([turn.question.content, *before]).strip(), QUESTION_TOKENS)
        if not question:
            return ""
        best = await ranked(self._facts, memory, question, turn.models)
        return Briefing("", data=[fact.id for fact in _fitting(best, room)])

    async def section(self, turn: Turn, limit: int) -> str:
        if not await self.allowed(turn):
            return ""
        facts = (await self._memory(turn)).facts
        recalled = turn.transcript.prepared.get(NAME)
        if recalled and isinstance(recalled.data, list):
            by_id = {fact.id: fact for fact in facts}
            wanted = [by_id[each] for each in map(str, recalled.data) if each in by_id]
        else:
            wanted = sorted(facts, key=lambda fact: (fact.pinned, fact.id), reverse=True)
        shown = sorted(_fitting(wanted, _room(turn, limit)), key=lambda fact: fact.id)
        return _heading() + "".join(map(_line, shown)) if shown else ""


def _room(turn: Turn, limit: int) -> int:
    return (min(limit, SMALL_TOKENS) if turn.profile.small else limit) - estimate_tokens(_heading())


def _fitting(facts: Iterable[Fact], room: int) -> list[Fact]:
    fitting = []
    for fact in facts:
        if (room := room - estimate_tokens(_line(fact))) < 0:
            break
        fitting.append(fact)
    return fitting


def _heading() -> str:
    return prompt(__package__, "recalled")


def _line(fact: Fact) -> str:
    return f"\n- {fact.text}"
