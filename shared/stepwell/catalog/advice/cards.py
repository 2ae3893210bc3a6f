"""Cards are made here from stored rows. The model only chooses among those that it was shown."""

from collections.abc import Mapping, Sequence

from stepwell.catalog.advice.stock import Entry
from stepwell.catalog.advice.terms import Terms
from stepwell.catalog.tables.headers import names_a_code
from stepwell.catalog.values.words import folded
from stepwell.tasks.cards import CardField, CardItem
from stepwell.tasks.tools import ToolError

LONGEST_FIELD = 2000


def card_item(entry: Entry, terms: Terms, misses: Sequence[str]) -> CardItem:
    """A card has room for a few fields, so those that were asked about come first."""
    item, asked = entry.item, {folded(each.column) for each in terms.stated}
    shown = item.shown
    listed = sorted(
        (c for c in item.columns if c.name in shown and c.role in ("plain", "category")),
        key=lambda c: (c.role == "category" or names_a_code(c.name), folded(c.name) not in asked),
    )
    return CardItem(
        id=entry.id,
        title=item.title[:LONGEST_FIELD],
        price=item.text_as("price"),
        link=item.link,
        image=next(iter(item.images), None),
        fields=tuple(CardField(name=c.name, text=shown[c.name][:LONGEST_FIELD]) for c in listed),
        misses=tuple(misses),
    )


def chosen(ids: Sequence[str], evidence: Mapping[str, Entry]) -> tuple[list[Entry], list[str]]:
    """The entries for these ids, and the ids that are refused. A title or key serves as one."""
    found: dict[str, Entry] = {}
    refused: list[str] = []
    for given in ids:
        titled = [entry for entry in evidence.values() if folded(given) in _names(entry)]
        if entry := evidence.get(given.strip()) or (titled[0] if len(titled) == 1 else None):
            found[entry.id] = entry
        else:
            refused.append(given)
    if not found:
        raise ToolError(refusal(refused))
    return list(found.values()), refused


def _names(entry: Entry) -> set[str]:
    item = entry.item
    key = item.shown.get(entry.stock.catalog.key_column or item.columns[0].name)
    return {folded(name) for name in (item.title, key) if name}


def refusal(ids: Sequence[str]) -> str:
    return (
        f"Refused: {', '.join(ids)}. No row that you were shown in this turn has that id. "
        "Look items up first, and never mention one that the catalog doesn't have."
    )
