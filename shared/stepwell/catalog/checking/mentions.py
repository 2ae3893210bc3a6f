"""Which items each part of an answer speaks of."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from stepwell.knowledge.citations.sentences import sentences

_NOT_PROSE = re.compile(
    r"```.*?```|\]\([^)\n]*\)|https?://\S+|^[ \t#>*]*\d{1,3}[.)](?= )", re.S | re.M
)
_MARK = re.compile(r"\[(\d{1,3})\]")
_NEW_TOPIC = re.compile(r"#|[-*+] |\d{1,3}[.)] ")
_CELL = re.compile(r"[^|]+")
_ALL_AT_ONCE = re.compile(
    r"\b(?:respectively|vs|versus|than|against|compared|both|while)\b|分别|比"
)
SHORTEST_TITLE = 3
BLANK = "\u2063"


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    ids: frozenset[str]


@dataclass(frozen=True)
class Statement:
    """A sentence, or the cell of a table."""

    start: int
    end: int
    mentions: tuple[Mention, ...]
    context: frozenset[str]
    """The items of its row and column, its citation marks, or the sentences before it."""
    is_cell: bool = False
    headings: str = ""
    """A cell's column heading, and the first cell of its row."""

    def subjects(self, at: int, text: str) -> frozenset[str]:
        if not self.mentions:
            return self.context
        before = [mention for mention in self.mentions if mention.end <= at]
        following = text[at : self.end]
        is_linear = len(before) == len(self.mentions) or not re.search(r"\bfor\b", following)
        if before and is_linear and not _ALL_AT_ONCE.search(text, self.start, self.end):
            return before[-1].ids
        return frozenset().union(*(mention.ids for mention in self.mentions))


class Reading:
    """`prose` is the answer with names, marks, links and code blanked, each in its place."""

    def __init__(self, text: str, titles: Mapping[str, str], cited: Mapping[int, str]) -> None:
        self._text = text
        self._cited = cited
        prose = _NOT_PROSE.sub(_blanks, text)
        self.mentions = list(_mentions(prose, titles))
        for mention in self.mentions:
            gap = BLANK * (mention.end - mention.start)
            prose = prose[: mention.start] + gap + prose[mention.end :]
        self.prose = _MARK.sub(_blanks, prose)

    def statements(self) -> Iterator[Statement]:
        topic: frozenset[str] = frozenset()
        header: list[tuple[int, int]] | None = None
        is_heading = False
        for line in re.finditer(r"[^\n]+", self._text):
            if line[0].lstrip().startswith("|"):
                cells = [cell.span() for cell in _CELL.finditer(self._text, *line.span())]
                header = header or cells
                yield from self._row(cells, header, topic)
                continue
            header = None
            is_apart = self._text.endswith("\n\n", 0, line.start()) or _NEW_TOPIC.match(line[0])
            if line[0].startswith("#") or (is_apart and not is_heading and line[0][0] != " "):
                topic, is_heading = frozenset(), False
            for start, end in sentences(self._text, *line.span()):
                marks = _MARK.findall(self._text, start, end)
                cited = frozenset(self._cited[int(n)] for n in marks if int(n) in self._cited)
                yield Statement(start, end, self._within(start, end), cited or topic)
                topic = self._ids(start, end) or topic
            # A heading, or a line that ends in a colon, names the item of the list under it.
            if self._ids(*line.span()):
                is_heading = line[0].startswith("#") or line[0].rstrip().endswith((":", "**"))
            elif line[0][0] not in "-*+ ":
                is_heading = False

    def _row(
        self, cells: list[tuple[int, int]], header: list[tuple[int, int]], topic: frozenset[str]
    ) -> Iterator[Statement]:
        own = frozenset().union(*(self._ids(*cell) for cell in cells))
        named = [self._ids(*cell) for cell in header]
        for cell, heading, above in zip(cells, header, named, strict=False):
            context = above or own or (frozenset() if any(named) else topic)
            headings = " ".join(self.prose[start:end] for start, end in (heading, cells[0]))
            yield Statement(*cell, self._within(*cell), context, is_cell=True, headings=headings)

    def _within(self, start: int, end: int) -> tuple[Mention, ...]:
        return tuple(mention for mention in self.mentions if start <= mention.start < end)

    def _ids(self, start: int, end: int) -> frozenset[str]:
        return frozenset().union(*(mention.ids for mention in self._within(start, end)))


def _mentions(text: str, titles: Mapping[str, str]) -> Iterator[Mention]:
    """By its title, by that without its first word (often the maker), or by its id."""
    names: dict[str, set[str]] = defaultdict(set)
    for item_id, title in titles.items():
        words = title.lower().split()
        for name in (item_id, " ".join(words), " ".join(words[1:]) if len(words) > 2 else ""):
            if len(name) >= SHORTEST_TITLE and not name.isdigit():
                names[name].add(item_id)
    ordered = sorted(names, key=len, reverse=True)
    either = "|".join(f"({re.escape(name)})" for name in ordered)
    whole = rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])"
    for found in re.finditer(whole, text, re.I) if ordered else ():
        yield Mention(*found.span(), frozenset(names[ordered[(found.lastindex or 1) - 1]]))


def _blanks(found: re.Match[str]) -> str:
    return BLANK * len(found[0])
