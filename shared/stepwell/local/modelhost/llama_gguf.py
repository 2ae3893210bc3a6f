"""Writes a Llama-type model's safetensors weights as a GGUF file, a tensor at a time."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError
from safetensors import SafetensorError, safe_open
from tqdm import tqdm

from stepwell.errors import Invalid
from stepwell.local.modelhost.llama_vocabulary import write_vocabulary
from stepwell.local.modelhost.store import Refused

Floats = NDArray[np.float32]
Q8 = gguf.GGMLQuantizationType.Q8_0
BLOCK = 32


class Rope(BaseModel):
    rope_type: str = "other"
    rope_theta: float | None = None
    factor: float = 1
    low_freq_factor: float = 1
    high_freq_factor: float = 4
    original_max_position_embeddings: int = 8_192


class LlamaConfig(BaseModel):
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int
    num_key_value_heads: int | None = None
    head_dim: int | None = None
    max_position_embeddings: int
    rms_norm_eps: float
    rope_theta: float = 10_000
    rope_scaling: Rope | None = None
    rope_parameters: Rope | None = None

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope(self) -> Rope:
        return self.rope_parameters or self.rope_scaling or Rope(rope_type="default")

    @property
    def rope_base(self) -> float:
        return self.rope.rope_theta or self.rope_theta


def convert(name: str, file: Callable[[str], Path], target: Path) -> None:
    """`file` gives the path of each of the model's files. The weights are asked for last."""
    writer = gguf.GGUFWriter(target, "llama")
    try:
        config = _read_config(name, file("config.json"))
        _write_shape(writer, name, config)
        write_vocabulary(writer, file, config.vocab_size)
        for tensor, values in _tensors(config, _weight_files(file)):
            _write_tensor(writer, tensor, values)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    except (json.JSONDecodeError, ValidationError, SafetensorError) as error:
        raise Invalid(f"The files of {name} are damaged or incomplete: {error}") from error
    finally:
        writer.close()


def _read_config(name: str, path: Path) -> LlamaConfig:
    given = json.loads(path.read_bytes())
    if given.get("model_type") != "llama" or "quantization_config" in given:
        raise Invalid(f"{name} is not a plain Llama-type model. Use a GGUF file of it instead.")
    config = LlamaConfig.model_validate(given)
    if config.rope.rope_type not in {"default", "llama3"}:
        raise Invalid(f"{name} scales positions in a way we can't convert. Use a GGUF file of it.")
    return config


def _weight_files(file: Callable[[str], Path]) -> list[Path]:
    try:
        return [file("model.safetensors")]
    except Refused as missing:
        try:
            index = json.loads(file("model.safetensors.index.json").read_bytes())
        except Refused:
            raise missing from None
    return [file(shard) for shard in sorted(set(index["weight_map"].values()))]


def _write_shape(writer: gguf.GGUFWriter, name: str, config: LlamaConfig) -> None:
    writer.add_name(name)
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads or config.num_attention_heads)
    writer.add_key_length(config.head_size)
    writer.add_value_length(config.head_size)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_size)
    writer.add_rope_freq_base(config.rope_base)


def _tensors(config: LlamaConfig, shards: list[Path]) -> Iterator[tuple[str, Floats]]:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    if config.rope.rope_type == "llama3":
        yield "rope_freqs.weight", _stretched_frequencies(config)
    for shard in shards:
        with safe_open(shard, "np") as weights:
            for key in tqdm(weights.keys(), "Converting", unit="tensor", disable=None):
                if name := names.get_name(key, try_suffixes=(".weight", ".bias")):
                    values = weights.get_tensor(key).astype(np.float32)
                    rotates = ".attn_q." in name or ".attn_k." in name
                    yield name, _interleaved(values, config.head_size) if rotates else values


def _interleaved(values: Floats, head_size: int) -> Floats:
    """transformers rotates a head's first half against its second; llama.cpp, neighbours."""
    halves = values.reshape(-1, 2, head_size // 2, *values.shape[1:])
    return halves.swapaxes(1, 2).reshape(values.shape)


def _stretched_frequencies(config: LlamaConfig) -> Floats:
    """Llama 3 slows its slowest rotations by a factor, and blends into those that it leaves."""
    rope, size = config.rope, config.head_size
    wavelengths = 2 * np.pi * config.rope_base ** (np.arange(0, size, 2) / size)
    turns = rope.original_max_position_embeddings / wavelengths
    kept = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [0, 1])
    return np.asarray(1 / ((1 - kept) / rope.factor + kept), np.float32)


def _write_tensor(writer: gguf.GGUFWriter, name: str, values: Floats) -> None:
    if values.ndim == 1 or values.shape[-1] % BLOCK:
        writer.add_tensor(name, values)
    else:
        writer.add_tensor(name, gguf.quantize(values, Q8), raw_dtype=Q8)
