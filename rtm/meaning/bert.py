"""BERT's layers (Devlin et al. 2019) as an ONNX graph, built from a model's published weights.

Matrix products run on 8-bit integers, which is several times as fast. Each token is scaled by its
own largest value, where ready-made quantised graphs scale by the whole batch's. So a text's vector
does not depend on the texts that are encoded beside it. Texts of one batch have the same number of
tokens, so there is no padding and no mask.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from rtm._core.arrays import Floats
from rtm.meaning.layout import first_position

_CONTRIB = "com.microsoft"
# Processors without VNNI add pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 64
_LARGEST_ACTIVATION = 127
# MPNet's names for the parts of a layer.
_RENAMED = {
    "attn.q.": "self.query.",
    "attn.k.": "self.key.",
    "attn.v.": "self.value.",
    "attn.o.": "output.dense.",
    "attention.LayerNorm.": "attention.output.LayerNorm.",
}


class Bert(NamedTuple):
    graph: bytes
    """From `embedded` tokens, (texts, tokens, width), to their final states."""
    embeddings: Floats
    """A row for each token id. It stays out of the graph, which would hold it several times."""


def build(path: Path, config: dict[str, Any], max_tokens: int) -> Bert:
    weights = {_usual_name(name): array for name, array in load_file(path).items()}
    embeddings = weights.pop("embeddings.word_embeddings.weight")
    graph = _Graph(weights, config["layer_norm_eps"])
    heads = config["num_attention_heads"]

    length = graph.add("Shape", "embedded", start=1, end=2)
    positions = weights["embeddings.position_embeddings.weight"][first_position(config) :]
    if (types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        positions = positions + types[0]
    placed = graph.add("Slice", positions, np.array([0]), length)
    states = graph.norm(graph.add("Add", "embedded", placed), "embeddings.LayerNorm")

    bias = ""
    if (by_bucket := weights.get("encoder.relative_attention_bias.weight")) is not None:
        whole = by_bucket[_distance_buckets(max_tokens)].transpose(2, 0, 1)[None]
        corner = graph.add("Concat", length, length, axis=0)
        bias = graph.add("Slice", whole, np.array([0, 0]), corner, np.array([2, 3]))

    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.layer.{index}"
        tokens = graph.quantised(states)
        projections = [
            graph.dense(tokens, f"{layer}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        attended = graph.add(
            "MultiHeadAttention", *projections, "", "", bias, num_heads=heads, domain=_CONTRIB
        )
        states = graph.residual(attended, states, f"{layer}.attention.output")
        widened = graph.dense(graph.quantised(states), f"{layer}.intermediate.dense")
        states = graph.residual(
            graph.add("Gelu", widened, domain=_CONTRIB), states, f"{layer}.output"
        )
    return Bert(graph.serialised(states, embeddings.shape[1]), embeddings)


class _Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: dict[str, Floats], epsilon: float) -> None:
        self._weights, self._epsilon = weights, epsilon
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """An input is the name of an earlier output, or an array."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def norm(self, states: str, name: str) -> str:
        return self.add("LayerNormalization", states, *self._pair(name), epsilon=self._epsilon)

    def quantised(self, states: str) -> tuple[str, str]:
        """Each token's values as bytes around 128, and the value that its largest stands for."""
        last = np.array([-1])
        lowest = self.add("Neg", self.add("ReduceMin", states, last))
        largest = self.add("Max", self.add("ReduceMax", states, last), lowest, np.float32(1e-12))
        scaled = self.add("Mul", states, self.add("Reciprocal", largest))
        step = np.float32(1 / _LARGEST_ACTIVATION)
        return self.add("QuantizeLinear", scaled, step, np.uint8(128)), largest

    def dense(self, tokens: tuple[str, str], name: str) -> str:
        integers, largest = tokens
        matrix, bias = self._pair(name)
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / _LARGEST_WEIGHT
        product = self.add(
            "MatMulIntegerToFloat",
            integers,
            np.rint(matrix / steps[:, None]).astype(np.int8).T,
            np.float32(1 / _LARGEST_ACTIVATION),
            steps,
            np.uint8(128),
            domain=_CONTRIB,
        )
        return self.add("Add", self.add("Mul", product, largest), bias)

    def residual(self, update: str, states: str, name: str) -> str:
        projected = self.dense(self.quantised(update), f"{name}.dense")
        return self.norm(self.add("Add", projected, states), f"{name}.LayerNorm")

    def serialised(self, output: str, width: int) -> bytes:
        ends = [
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", width])]
            for name in ("embedded", output)
        ]
        graph = helper.make_graph(self._nodes, "bert", ends[0], ends[1], self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = (self._weights[f"{name}.{part}"] for part in ("weight", "bias"))
        return np.asarray(weight, np.float32), np.asarray(bias, np.float32)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        if array.dtype.kind not in "iu":
            array = array.astype(np.float32)
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name


def _usual_name(name: str) -> str:
    name = name.removeprefix("bert.").removeprefix("roberta.").removeprefix("mpnet.")
    for old, new in _RENAMED.items():
        name = name.replace(old, new)
    return name


def _distance_buckets(length: int) -> Any:
    """MPNet's 32 classes of distance: each way, 8 exact ones, then 8 that widen up to 128."""
    offsets = np.arange(length)[None, :] - np.arange(length)[:, None]
    distances = np.abs(offsets)
    far = 8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(np.int64)
    return 16 * (offsets > 0) + np.where(distances < 8, distances, np.minimum(far, 15))
