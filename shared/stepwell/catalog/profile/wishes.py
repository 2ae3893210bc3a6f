"""The rules of the profile. Pure: time is an argument."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from stepwell.catalog.values.numerals import written
from stepwell.catalog.values.units import normal
from stepwell.catalog.values.words import folded, spaced_words
from stepwell.knowledge.citations.figures import find_figures
from stepwell.services.records import Value, derived_id
from stepwell.tasks.cards import Budget, Slots, Words

FADED = 0.25
"""A wish that was said once is gone after two half-lives."""
MOST_KEPT = 200


class Rules(Value):
    model_config = ConfigDict(extra="forbid", defer_build=False)

    half_life_days: float = Field(default=30, gt=0, le=3650)
    top_n: int = Field(default=3, ge=0, le=20)
    """How many preferences fill an empty slot. 0 turns the profile off."""
    budget_min: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    budget_max: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    allowed_categories: tuple[Words, ...] = Field(default=(), max_length=500)
    allowed_preferences: tuple[Words, ...] = Field(default=(), max_length=500)
    """Where a list is empty, any value is allowed."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.budget_max is not None and (self.budget_min or 0) > self.budget_max:
            raise ValueError("The lowest budget must not be above the highest.")
        return self


class Wish(Value):
    slot: Literal["category", "budget", "preference"]
    catalog_id: str
    catalog: str
    category: str | None = None
    """What it was said of. A budget for laptops is none for earphones."""
    text: str = ""
    budget: Budget | None = None
    weight: float = 1
    said_at: datetime

    @property
    def id(self) -> str:
        return derived_id(
            self.slot, self.catalog_id, folded(self.category or ""), folded(self.text)
        )

    @property
    def line(self) -> str:
        subject = ", ".join(filter(None, (self.catalog, self.category)))
        if self.budget is None:
            return f"{subject}: {'looks for' if self.slot == 'category' else 'prefers'} {self.text}"
        bounds = (("from", self.budget.min), ("up to", self.budget.max))
        return f"{subject}: budget {' '.join(f'{w} {written(n)}' for w, n in bounds if n)}"

    def weight_at(self, moment: datetime, rules: Rules) -> float:
        half_lives = (moment - self.said_at) / timedelta(days=rules.half_life_days)
        return self.weight * float(0.5 ** max(half_lives, 0))

    def is_allowed(self, rules: Rules) -> bool:
        if self.budget:
            low, high = rules.budget_min or 0, rules.budget_max
            return all(low <= n and (high is None or n <= high) for n in _bounds(self.budget))
        allowed = rules.allowed_categories if self.slot == "category" else rules.allowed_preferences
        return not allowed or folded(self.text) in map(folded, allowed)


def wishes_in(message: str, said: Slots, blank: Wish) -> Iterator[Wish]:
    """Only what the message itself holds. The intent may repeat what an answer took from here."""
    words = spaced_words(message).replace("s ", " ")

    def is_said(text: str) -> bool:
        own = spaced_words(text).replace("s ", " ")
        return bool(own.strip()) and own in words

    if said.category and is_said(said.category):
        yield blank.model_copy(update={"slot": "category", "text": said.category})
    blank = blank.model_copy(update={"category": said.category})
    figures = {float(n) for f in find_figures(normal(message)) for n in (f.value, *f.readings)}
    if said.budget and (bounds := _bounds(said.budget)) and figures.issuperset(bounds):
        yield blank.model_copy(update={"slot": "budget", "budget": said.budget})
    chosen = (c.value for c in said.constraints if c.op in ("=", "contains"))
    for text in dict.fromkeys([*said.preferences, *chosen]):
        if isinstance(text, str) and not text[:1].isdigit() and is_said(text):
            yield blank.model_copy(update={"slot": "preference", "text": text})


def live(wishes: Iterable[Wish], moment: datetime, rules: Rules) -> list[Wish]:
    """Those that are allowed and haven't faded, the strongest first."""
    kept = (w for w in wishes if w.is_allowed(rules) and w.weight_at(moment, rules) >= FADED)
    return sorted(kept, key=lambda wish: -wish.weight_at(moment, rules))[:MOST_KEPT]


def reinforced(wishes: Sequence[Wish], new: Iterable[Wish], rules: Rules) -> list[Wish]:
    by_id = {wish.id: wish for wish in wishes}
    for wish in {each.id: each for each in new}.values():
        left = by_id[wish.id].weight_at(wish.said_at, rules) if wish.id in by_id else 0
        by_id[wish.id] = wish.model_copy(update={"weight": 1 + left})
    return list(by_id.values())


def filled(said: Slots, wishes: Sequence[Wish], rules: Rules, price_column: str) -> Slots:
    """`wishes` are one catalog's, the strongest first."""
    category = said.category
    # A request that describes something is about that, and not about the last category.
    if not (category or said.constraints or said.preferences or said.items):
        category = next((wish.text for wish in wishes if wish.slot == "category"), None)
    same = [wish for wish in wishes if folded(wish.category or "") == folded(category or "")]
    budget = said.budget
    limits_price = any(folded(each.column) == folded(price_column) for each in said.constraints)
    if not ((budget and _bounds(budget)) or limits_price):
        budget = next((wish.budget for wish in same if wish.budget), budget)
    mentioned = {folded(str(constraint.value)) for constraint in said.constraints}
    liked = (w.text for w in same if w.slot == "preference" and folded(w.text) not in mentioned)
    preferences = said.preferences or tuple(liked)[: rules.top_n]
    return said.model_copy(
        update={"category": category, "budget": budget, "preferences": preferences}
    )


def _bounds(budget: Budget) -> list[float]:
    return [bound for bound in (budget.min, budget.max) if bound]
