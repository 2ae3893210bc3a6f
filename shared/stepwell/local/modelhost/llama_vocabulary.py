"""Writes a model's byte-level BPE tokenizer and chat template into its GGUF file."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import gguf
from pydantic import BaseModel, JsonValue

from stepwell.errors import Invalid
from stepwell.local.modelhost.store import Refused

# llama.cpp knows each way of splitting text by a name. These are the steps that each stands for.
SPLITTERS: dict[tuple[str, ...], str] = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
        "ByteLevel",
    ): "llama-bpe",
}


class Splitter(BaseModel):
    type: str
    pattern: dict[str, str] = {}
    pretokenizers: list["Splitter"] = []

    def steps(self) -> tuple[str, ...]:
        return tuple(step.pattern.get("Regex", step.type) for step in self.pretokenizers or [self])


class Token(BaseModel):
    content: str


class AddedToken(Token):
    id: int
    special: bool


class Bpe(BaseModel):
    vocab: dict[str, int]
    merges: list[str | tuple[str, str]]


class TokenizerFile(BaseModel):
    model: Bpe
    added_tokens: list[AddedToken] = []
    pre_tokenizer: Splitter | None = None


class TokenizerConfig(BaseModel):
    bos_token: str | Token | None = None
    eos_token: str | Token
    chat_template: JsonValue = None


def write_vocabulary(writer: gguf.GGUFWriter, file: Callable[[str], Path], size: int) -> None:
    tokenizer = TokenizerFile.model_validate(json.loads(file("tokenizer.json").read_bytes()))
    config = TokenizerConfig.model_validate_json(file("tokenizer_config.json").read_bytes())
    splitter = tokenizer.pre_tokenizer and SPLITTERS.get(tokenizer.pre_tokenizer.steps())
    if not splitter:
        raise Invalid("This model has a tokenizer that we can't convert. Use a GGUF file of it.")

    tokens, kinds = _tokens(tokenizer, size)
    merges = [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer.model.merges]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges(merges)
    writer.add_eos_token_id(tokens.index(_text(config.eos_token)))
    if config.bos_token:
        writer.add_bos_token_id(tokens.index(_text(config.bos_token)))
    writer.add_add_bos_token(False)  # A chat template writes its own.
    writer.add_chat_template(_template(config, file))


def _tokens(tokenizer: TokenizerFile, size: int) -> tuple[list[str], list[gguf.TokenType]]:
    tokens = [f"[PAD{index}]" for index in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, index in tokenizer.model.vocab.items():
        tokens[index], kinds[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer.added_tokens:
        tokens[added.id] = added.content
        kinds[added.id] = gguf.TokenType.CONTROL if added.special else gguf.TokenType.USER_DEFINED
    return tokens, kinds


def _text(token: str | Token) -> str:
    return token if isinstance(token, str) else token.content


def _template(config: TokenizerConfig, file: Callable[[str], Path]) -> str:
    if isinstance(config.chat_template, str):
        return config.chat_template
    with suppress(Refused):
        return file("chat_template.jinja").read_text("utf-8")
    raise Invalid("This model has no chat template. Choose one that was tuned for chat.")
