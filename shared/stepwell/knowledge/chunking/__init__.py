"""Markdown in, chunks out. Needs nothing but pydantic."""

from stepwell.knowledge.chunking.chunker import chunk
from stepwell.knowledge.chunking.types import Chunk

__all__ = ["Chunk", "chunk"]
