"""Data sets in BEIR's layout, the measure, and the BM25 baseline."""

import csv
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path

import bm25s
import Stemmer

CUTOFF = 10
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]+")


@dataclass(frozen=True)
class DataSet:
    name: str
    corpus: dict[str, str]
    """Markdown, by document id."""
    queries: dict[str, str]
    """Those that have judgements, in the order of their file."""
    relevance: dict[str, dict[str, int]]


def find_sets(folder: Path) -> list[DataSet]:
    """The set in this folder, or those in its subfolders."""
    corpora = [*folder.glob("corpus.jsonl"), *sorted(folder.glob("*/corpus.jsonl"))]
    return [_load(corpus.parent) for corpus in corpora]


def ndcg(ranking: list[str], relevance: dict[str, int]) -> float:
    """nDCG@10 as trec_eval computes it. A document counts at its first place."""

    def gain(grades: list[int]) -> float:
        return sum(grade / math.log2(n + 2) for n, grade in enumerate(grades[:CUTOFF]))

    found = [relevance.get(document, 0) for document in dict.fromkeys(ranking)]
    return gain(found) / gain(sorted(relevance.values(), reverse=True))


def bm25s_rankings(corpus: dict[str, str], queries: dict[str, str]) -> dict[str, list[str]]:
    """bm25s over whole documents, with stemming and stop words, and pairs of CJK characters."""
    ids = list(corpus)
    model = bm25s.BM25()
    model.index(_tokens(list(corpus.values())), show_progress=False)
    places, scores = model.retrieve(
        _tokens(list(queries.values())), k=min(CUTOFF, len(ids)), show_progress=False
    )
    return {
        query: [ids[place] for place, score in zip(*found, strict=True) if score > 0]
        for query, *found in zip(queries, places, scores, strict=True)
    }


def _tokens(texts: list[str]) -> list[list[str]]:
    words = bm25s.tokenize(
        [_CJK.sub(" ", text) for text in texts],
        stopwords="en",
        stemmer=Stemmer.Stemmer("english"),
        return_ids=False,
        show_progress=False,
    )
    pairs = [
        [run[n : n + 2] for run in _CJK.findall(text) for n in range(max(1, len(run) - 1))]
        for text in texts
    ]
    return [first + second for first, second in zip(words, pairs, strict=True)]


def _load(folder: Path) -> DataSet:
    relevance: dict[str, dict[str, int]] = {}
    qrels = folder / "qrels.tsv" if (folder / "qrels.tsv").exists() else folder / "qrels/test.tsv"
    with qrels.open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if int(row["score"]) > 0:
                relevance.setdefault(row["query-id"], {})[row["corpus-id"]] = int(row["score"])
    corpus = {
        row["_id"]: f"# {row['title']}\n\n{row['text']}" if row.get("title") else row["text"]
        for row in _rows(folder / "corpus.jsonl")
    }
    queries = {
        r["_id"]: r["text"] for r in _rows(folder / "queries.jsonl") if r["_id"] in relevance
    }
    return DataSet(folder.name, corpus, queries, relevance)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]
