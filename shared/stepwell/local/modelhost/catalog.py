"""The models that the host offers, and where each comes from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Encoder:
    repo: str
    window: int
    """How many tokens it reads at once."""


EMBEDDERS = {
    "english": Encoder("sentence-transformers/all-MiniLM-L6-v2", window=256),
    "multilingual": Encoder(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", window=128
    ),
}
RERANKERS = {"rerank": Encoder("cross-encoder/ms-marco-MiniLM-L6-v2", window=512)}
OCR = "ocr"

DEFAULT_CHAT = "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf"
FALLBACK_CHAT = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
