"""What a text says, reduced to what code can compare: terms, figures and negations."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from stepwell.knowledge.citations.figures import Figure, find_figures

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

CHARACTER_WEIGHT = 0.25
"""A Chinese word of two characters gives about four terms, where an English word gives one."""
NEARBY = 3
BLANK = "#"

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"([{_UNSPACED}]+)|[^\W\d_{_UNSPACED}]+")
_LETTERS = re.compile(rf"[{_UNSPACED}]|[^\W\d_{_UNSPACED}]+")
_PARTICLES = frozenset(
    "的了是在和与及或也都就而被把对从其这那之于为着吗呢吧啊么什哪谁个我你他她它们"
)
_NEGATION = re.compile(
    r"\b(?:not(?! only)|no(?![,.])|never|cannot|without"
    r"|neither|nor|none|except|excluding)\b|n['’]t\b"
    r"|不(?![仅但同过断少])|没有?|未(?!来)|无法?|并非|除(?=.{1,20}外)",
    re.I,
)
_ATTRIBUTION = re.compile(
    r"\b(?:according to|based on|as (?:stated|noted|described) in) the (?:provided |attached )?"
    r"(?:documents?|sources?|passages?|text|context|information)"
    r"|\b(?:page|p\.|source|passage) \d+|第 ?\d+ ?页|根据(?:提供的)?(?:文档|资料|来源)",
    re.I,
)
_SCRIPTS = {
    "ja": "\u3040-\u30ff",
    "ko": "\uac00-\ud7af",
    "zh": "\u3400-\u9fff",
    "cyrillic": "\u0400-\u04ff",
    "greek": "\u0370-\u03ff",
    "arabic": "\u0600-\u06ff",
    "hebrew": "\u0590-\u05ff",
    "indic": "\u0900-\u0dff",
    "thai": "\u0e00-\u0e7f",
}

Surroundings = set[tuple[str, str]]


class Frame(NamedTuple):
    """A text's words in order, with a blank wherever figures stand.

    Figures side by side share a blank, since a date or a table's row can be written in any order.
    """

    words: str
    blanks: list[list[Figure]]


class Wording:
    def __init__(self, text: str) -> None:
        # NFKC alone would turn 6½ into 61⁄2.
        spaced = re.sub("(?=[¼-¾⅐-⅞²³¹])", " ", text)
        self.text = _ATTRIBUTION.sub(" ", unicodedata.normalize("NFKC", spaced))

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        return tuple(find_figures(self.text))

    @cached_property
    def terms(self) -> dict[str, float]:
        """Stems, Chinese characters and their pairs, and figures, with how much each says."""
        words = {term: weight for _, term, weight in self._placed}
        return words | {figure.term: 1 for figure in self.figures if not figure.doubtful}

    @cached_property
    def weight(self) -> float:
        return sum(self.terms.values())

    @cached_property
    def names(self) -> frozenset[str]:
        """The terms that are likely to stay as they are in a translation."""
        words = re.findall(r"(?<![A-Za-z])[A-Z][A-Za-z]+", self.text)
        figures = {term for term in self.terms if term.startswith("#")}
        return frozenset(figures | ({_stem(word.casefold()) for word in words} & self.terms.keys()))

    @cached_property
    def proper_names(self) -> frozenset[str]:
        """The words that have a capital for a better reason than that they come first."""
        words = re.findall(r"(?:(?<=[a-z,] )|(?<=[\u3400-\u9fff]))[A-Z][A-Za-z]+", self.text)
        return frozenset({_stem(word.casefold()) for word in words} & self.terms.keys())

    @cached_property
    def negated(self) -> frozenset[str]:
        """The term that follows each negation; an empty one if none does."""
        return frozenset(
            next((term for at, term in self._words if at >= negation.end()), "")
            for negation in _NEGATION.finditer(self.text)
        )

    @cached_property
    def language(self) -> str | None:
        """A rough name, good only for telling whether two texts share their words."""
        words = re.findall(r"[a-zà-ÿ]+", self.text.casefold())
        for name, letters in _SCRIPTS.items():
            if len(re.findall(f"[{letters}]", self.text)) > max(1, len(words) / 2):
                return name
        votes = Counter(
            {
                name: sum(word in known for word in words)
                for name, known in _function_words().items()
            }
        )
        name, count = votes.most_common(1)[0]
        if name != "en" and count >= max(2, 2 * votes["en"]):
            return name
        return "en" if words else None

    @cached_property
    def frame(self) -> Frame:
        placed: list[tuple[int, str | Figure]] = [(each.start, each) for each in self.figures]
        text = _without(self.text, self.figures)
        placed += [(token.start(), token[0].casefold()) for token in _LETTERS.finditer(text)]
        parts = [part for _, part in sorted(placed, key=itemgetter(0))]
        words: list[str] = []
        blanks = []
        for is_word, run in groupby(parts, key=lambda part: isinstance(part, str)):
            if is_word:
                words += map(str, run)
            else:
                words.append(BLANK)
                blanks.append([part for part in run if isinstance(part, Figure)])
        return Frame(f" {' '.join(words)} ", blanks)

    def only_denies(self, term: str) -> bool:
        return term in self.negated and sum(word == term for _, word in self._words) == 1

    def around(self, figure: Figure) -> Surroundings:
        """The few words on each side of a figure, which say what it counts."""
        before = [term for at, term in self._words if at < figure.start][-NEARBY:]
        after = [term for at, term in self._words if at >= figure.end][:NEARBY]
        adjacent = {("before", term) for term in before[-1:]} | {("after", t) for t in after[:1]}
        return adjacent | {("near", term) for term in before + after}

    @cached_property
    def _words(self) -> list[tuple[int, str]]:
        return [(at, term) for at, term, _ in self._placed if len(term) == 1 or term.isascii()]

    @cached_property
    def _placed(self) -> list[tuple[int, str, float]]:
        numbers = (figure for figure in self.figures if not (figure.doubtful or figure.is_month))
        return list(_terms(_without(self.text, numbers)))


def _without(text: str, figures: Iterable[Figure]) -> str:
    for figure in figures:
        text = text[: figure.start] + " " * (figure.end - figure.start) + text[figure.end :]
    return text


def _terms(text: str) -> Iterator[tuple[int, str, float]]:
    for token in _TOKEN.finditer(text):
        if run := token[1]:
            for offset, character in enumerate(run):
                if character not in _PARTICLES:
                    yield token.start() + offset, character, CHARACTER_WEIGHT
                    if len(pair := run[offset : offset + 2]) == 2 and pair[1] not in _PARTICLES:
                        yield token.start() + offset, pair, CHARACTER_WEIGHT
        elif (word := token[0].casefold()) not in _function_words()["en"]:
            yield token.start(), _stem(word), 1


@cache
def _function_words() -> dict[str, frozenset[str]]:
    lines = files(__package__).joinpath("function_words.txt").read_text("utf-8").splitlines()
    return {language: frozenset(words) for language, *words in map(str.split, lines)}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return "".join(_stemmer().analyze(word))


@cache
def _stemmer() -> "TextAnalyzer":
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    whole_word = TextAnalyzerBuilder(Tokenizer.raw())
    return whole_word.filter(Filter.ascii_fold()).filter(Filter.stemmer("english")).build()
