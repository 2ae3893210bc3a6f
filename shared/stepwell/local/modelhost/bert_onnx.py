"""Writes a BERT's safetensors weights as an ONNX graph with 8-bit matrices.

The graph reads one text at a time. So it needs no padding or mask, and the scale at which it
rounds activations comes from that text alone: a result never depends on the rest of a batch.
"""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from pydantic import BaseModel
from safetensors.numpy import load_file

RUNTIME_OPS = "com.microsoft"
# Without VNNI, x86 sums pairs of products in 16 bits, which the full 8-bit range would overflow.
WEIGHT_RANGE = 64


class BertConfig(BaseModel):
    num_hidden_layers: int
    num_attention_heads: int
    layer_norm_eps: float


def convert(config: Path, weights: Path, target: Path) -> None:
    """The graph gives each token's state, or the text's score if the model has a classifier."""
    tensors = {name.removeprefix("bert."): value for name, value in load_file(weights).items()}
    graph = _Graph(BertConfig.model_validate_json(config.read_bytes()), tensors)
    states = graph.encoder()
    result = graph.classifier(states) if "classifier.weight" in tensors else states
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"])
        for name in ("ids", "types", "places")
    ]
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "bert",
            inputs,
            [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)],
            graph.constants,
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPS, 1)],
        ir_version=8,
    )
    onnx.save(model, target, format="protobuf")


class _Graph:
    def __init__(self, config: BertConfig, tensors: dict[str, NDArray[np.float32]]) -> None:
        self.config = config
        self.tensors = tensors
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def encoder(self) -> str:
        words = self._look_up("word_embeddings", "ids")
        types = self._look_up("token_type_embeddings", "types")
        places = self._look_up("position_embeddings", "places")
        states = self._add_and_norm(self._op("Add", words, types), places, "embeddings")
        for index in range(self.config.num_hidden_layers):
            states = self._layer(states, f"encoder.layer.{index}")
        return states

    def classifier(self, states: str) -> str:
        first = self._op("Gather", states, self._constant(np.array(0, np.int64)), axis=1)
        pooled = self._op("Tanh", self._exact_dense(first, "pooler.dense"))
        return self._exact_dense(pooled, "classifier")

    def _layer(self, states: str, layer: str) -> str:
        attention = f"{layer}.attention.self"
        attended = self._op(
            "MultiHeadAttention",
            *(self._dense(states, f"{attention}.{part}") for part in ("query", "key", "value")),
            domain=RUNTIME_OPS,
            num_heads=self.config.num_attention_heads,
        )
        mixed = self._dense(attended, f"{layer}.attention.output.dense")
        states = self._add_and_norm(mixed, states, f"{layer}.attention.output")
        wide = self._dense(states, f"{layer}.intermediate.dense")
        active = self._op("Gelu", wide, domain=RUNTIME_OPS)
        narrow = self._dense_by_token(active, f"{layer}.output.dense")
        return self._add_and_norm(narrow, states, f"{layer}.output")

    def _look_up(self, table: str, indexes: str) -> str:
        # Half precision: the multilingual vocabulary is four fifths of its model.
        rows = self._constant(self.tensors[f"embeddings.{table}.weight"].astype(np.float16))
        return self._op("Cast", self._op("Gather", rows, indexes), to=TensorProto.FLOAT)

    def _dense(self, inputs: str, name: str) -> str:
        return self._op("Add", self._product(inputs, name), self._weight(f"{name}.bias"))

    def _dense_by_token(self, inputs: str, name: str) -> str:
        """Scales each token alone, since a few have huge values that would drown out the rest."""
        peaks = self._op("ReduceMax", self._op("Abs", inputs), axes=[-1])
        product = self._op("Mul", self._product(self._op("Div", inputs, peaks), name), peaks)
        return self._op("Add", product, self._weight(f"{name}.bias"))

    def _product(self, inputs: str, name: str) -> str:
        weight = self.tensors[f"{name}.weight"].T
        scales = np.maximum(np.abs(weight).max(axis=0), 1e-12) / WEIGHT_RANGE
        rounded = self._constant(np.round(weight / scales).astype(np.int8))
        return self._op(
            "DynamicQuantizeMatMul", inputs, rounded, self._constant(scales), domain=RUNTIME_OPS
        )

    def _exact_dense(self, inputs: str, name: str) -> str:
        weight, bias = self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        return self._op("Gemm", inputs, weight, bias, transB=1)

    def _add_and_norm(self, left: str, right: str, block: str) -> str:
        return self._op(
            "LayerNormalization",
            self._op("Add", left, right),
            self._weight(f"{block}.LayerNorm.weight"),
            self._weight(f"{block}.LayerNorm.bias"),
            epsilon=self.config.layer_norm_eps,
        )

    def _weight(self, name: str) -> str:
        return self._constant(self.tensors[name])

    def _constant(self, value: NDArray[np.generic]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def _op(
        self, kind: str, *inputs: str, domain: str = "", **attributes: float | list[int]
    ) -> str:
        output = f"{kind}{len(self.nodes)}"
        node = helper.make_node(kind, inputs, [output], domain=domain)
        node.attribute.extend(helper.make_attribute(*pair) for pair in attributes.items())
        self.nodes.append(node)
        return output
