"""Measures the citation checker on sentences built from XQuAD.

    python -m benchmarks.retrieval.citations DATA [--part tuning]

DATA holds xquad-en and xquad-zh in BEIR layout. Each sentence is shown with six passages, among
them all the other paragraphs of its own article. Thresholds were chosen on the even articles.
"""

import argparse
import asyncio
import csv
import json
import random
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from stepwell.knowledge.citations.checker import check
from stepwell.knowledge.citations.meaning import Embed, Meaning
from stepwell.knowledge.citations.sentences import sentences
from stepwell.local.modelhost.catalog import EMBEDDERS
from stepwell.local.modelhost.encoders import Embedder
from stepwell.local.modelhost.store import Store
from stepwell.tasks.sources import Source

SHOWN = 6
SUPPORTED = ("right", "wrong", "missing")
UNSUPPORTED = ("absent", "number")
NUMBER = re.compile(r"(?<![\dA-Za-z.,])\d{1,4}(?![\d.,]?\d)")

# The style of the sentences, their language, the sources' language, and the embedder.
RUNS = (
    ("sentences", "en", "en", "english"),
    ("sentences", "zh", "zh", "multilingual"),
    ("questions", "en", "en", "english"),
    ("questions", "zh", "zh", "multilingual"),
    ("sentences", "zh", "en", "multilingual"),
    ("sentences", "zh", "en", "english"),
)


@dataclass(frozen=True)
class Case:
    kind: str
    answer: str
    sources: dict[int, Source]
    truth: int | None


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def read_paragraphs(folder: Path) -> dict[str, str]:
    return {row["_id"]: row["text"] for row in read_lines(folder / "corpus.jsonl")}


def own_sentences(folder: Path) -> Iterator[tuple[str, str]]:
    for home, text in read_paragraphs(folder).items():
        for start, end in sentences(text):
            if len(text[start:end].encode()) >= 30:
                yield home, text[start:end]


def answered_questions(folder: Path) -> Iterator[tuple[str, str]]:
    """A question with its answer states a fact of the paragraph in someone else's words."""
    with (folder / "qrels.tsv").open() as file:
        homes = {row[0]: row[1] for row in csv.reader(file, delimiter="\t")}
    for row in read_lines(folder / "queries.jsonl"):
        question = row["text"].strip().rstrip("?？")
        yield homes[row["_id"]], f"{question}: {row['metadata']['answers'][0].rstrip('.。')}."


def article(paragraph_id: str) -> int:
    return int(paragraph_id.partition("_")[0])


def with_changed_number(sentence: str, paragraph: str, chance: random.Random) -> str | None:
    """Half the time, the new number is one that stands elsewhere in the same paragraph."""
    if not (found := list(NUMBER.finditer(sentence))):
        return None
    old = chance.choice(found)
    elsewhere = sorted(set(NUMBER.findall(paragraph)) - {number[0] for number in found})
    new = str(int(old[0]) + chance.randint(1, 9))
    if elsewhere and chance.random() < 0.5:
        new = chance.choice(elsewhere)
    return sentence[: old.start()] + new + sentence[old.end() :]


def cases_of(home: str, sentence: str, paragraphs: dict[str, str]) -> Iterator[Case]:
    chance = random.Random(sentence)
    nearest = sorted(paragraphs, key=lambda other: abs(article(other) - article(home)))
    neighbours = [other for other in nearest if other != home]
    for kind in SUPPORTED + UNSUPPORTED:
        shown = neighbours[:SHOWN] if kind == "absent" else [home, *neighbours[: SHOWN - 1]]
        chance.shuffle(shown)
        text = sentence
        if kind == "number":
            text = with_changed_number(sentence, paragraphs[home], chance)
        if text is None:
            continue
        marked = home if kind in ("right", "number") else chance.choice(neighbours[:4])
        mark = "" if kind == "missing" else f" [{shown.index(marked) + 1}]"
        body = text.rstrip(".。")
        answer = chance.choice([body + mark + text[len(body) :], text + mark])
        sources = {n: Source(path="", text=paragraphs[id_]) for n, id_ in enumerate(shown, 1)}
        yield Case(kind, answer, sources, shown.index(home) + 1 if kind in SUPPORTED else None)


@cache
def local_embedder(name: str) -> Embed:
    embedder = Embedder(EMBEDDERS[name], Store())
    vector = cache(lambda text: embedder.embed(text).vector)

    async def embed(texts: Sequence[str]) -> list:
        return [vector(text) for text in texts]

    return embed


async def measure(cases: list[Case], embedder: str | None) -> str:
    embed = local_embedder(embedder) if embedder else None
    total, passed, marks = Counter(), Counter(), Counter()
    started = time.process_time()
    for case in cases:
        answer = await check(case.answer, case.sources, meaning=Meaning(embed))
        cited = [citation.n for citation in answer.citations]
        marks.update(n == case.truth for n in cited)
        total[case.kind] += 1
        passed[case.kind] += case.truth in cited if case.truth else not cited
    each = (time.process_time() - started) / len(cases)
    precision = marks[True] / marks.total()
    recall = marks[True] / sum(total[kind] for kind in SUPPORTED)
    shares = [precision, recall, *(passed[k] / total[k] for k in SUPPORTED + UNSUPPORTED)]
    return f"{len(cases)} | {' | '.join(f'{share:.3f}' for share in shares)} | {each * 1000:.0f}"


def build(data: Path, run: tuple, part: str, most: int | None) -> list[Case]:
    style, language, source_language, _ = run
    make = own_sentences if style == "sentences" else answered_questions
    paragraphs = read_paragraphs(data / f"xquad-{source_language}")
    claims = [
        (home, sentence)
        for home, sentence in make(data / f"xquad-{language}")
        if (article(home) % 2 == 0) == (part == "tuning")
    ]
    random.Random(0).shuffle(claims)
    return [case for claim in claims[:most] for case in cases_of(*claim, paragraphs)]


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--most", type=int, help="sentences in each run (default: all)")
    options = parser.parse_args()
    print(
        "| Answer | Sources | Embedder | Cases | Precision | Recall | Right kept | Wrong moved "
        "| Missing added | No source: removed | Changed number: removed | CPU ms |"
    )
    print("|---" * 12 + "|")
    for run in RUNS:
        style, language, source_language, embedder = run
        figures = await measure(build(options.data, run, options.part, options.most), embedder)
        print(f"| {language} {style} | {source_language} | {embedder or 'none'} | {figures} |")


if __name__ == "__main__":
    asyncio.run(main())
