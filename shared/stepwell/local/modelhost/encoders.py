"""The embedders and the reranker: small BERTs, run by ONNX Runtime."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions  # type: ignore[attr-defined]
from tokenizers import Tokenizer, Truncation

from stepwell.errors import TooLarge
from stepwell.local.modelhost.catalog import Encoder
from stepwell.local.modelhost.store import Store, announce

MOST_TOKENS = 16_384
# Stored vectors were made by this graph. One that computes otherwise needs a new model name.
GRAPH_FILE = "encoder-1.onnx"


@dataclass(frozen=True)
class Embedding:
    vector: NDArray[np.float32]
    tokens: int


class _Bert:
    def __init__(self, encoder: Encoder, store: Store) -> None:
        graph = store.make_once(encoder.repo, GRAPH_FILE, lambda to: _convert(encoder, store, to))
        options = SessionOptions()
        options.intra_op_num_threads = 1  # A text for each core beats all cores on each text.
        # The fused kernel is ten times as slow as the two steps that it replaces.
        self._session = InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._tokenizer = Tokenizer.from_file(store.keep(encoder.repo, "tokenizer.json")).compile()
        self._window = encoder.window

    def _run(self, ids: Sequence[int], types: Sequence[int]) -> NDArray[np.float32]:
        inputs = {"ids": ids, "types": types, "places": range(len(ids))}
        batch = {name: np.array([values], np.int64) for name, values in inputs.items()}
        return np.asarray(self._session.run(None, batch)[0])[0]  # type: ignore[no-any-return]


class Embedder(_Bert):
    def embed(self, text: str) -> Embedding:
        """A text longer than the window is read in equal parts, and all its tokens are averaged."""
        start, *body, end = self._tokenizer.encode(
            text, encode_special_tokens=True, padding=None, truncation=None
        ).ids
        if len(body) > MOST_TOKENS:
            raise TooLarge(f"A text has {len(body):,} tokens; the limit is {MOST_TOKENS:,}.")
        parts = np.array_split(body, max(1, math.ceil(len(body) / (self._window - 2))))
        states = [self._run([start, *part, end], [0] * (len(part) + 2)) for part in parts]
        mean = np.concatenate(states).mean(axis=0)
        return Embedding(mean / np.linalg.norm(mean), len(body) + 2)


class Reranker(_Bert):
    def score(self, query: str, document: str) -> float:
        """How well the document answers the query, from 0 to 1."""
        pair = self._tokenizer.encode(
            (query, document),
            encode_special_tokens=True,
            padding=None,
            truncation=Truncation(self._window),
        )
        return 1 / (1 + math.exp(-self._run(pair.ids, pair.type_ids).item()))


def _convert(encoder: Encoder, store: Store, target: Path) -> None:
    from stepwell.local.modelhost import bert_onnx

    announce(f"Preparing {encoder.repo} (once).")
    config = store.fetch(encoder.repo, "config.json")
    bert_onnx.convert(config, store.fetch(encoder.repo, "model.safetensors"), target)
