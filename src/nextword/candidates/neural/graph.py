"""Turning a checkpoint into an ONNX graph with 8-bit weights.

Inputs, for `rows` sequences that each add `new` tokens to a cache, making `total`:

    tokens, positions   [rows, new]
    bias                [1, 1, new, total]: 0 where a token may attend, very negative elsewhere
    last_slots          [rows], each `total` - 1
    total               a scalar
    scored              which of the `new` tokens get an output
    past.N              [rows, key heads, capacity, head width]: keys for even N, values for odd

Outputs are `probabilities` [rows, scored, vocabulary] and `present.N`, which may share the memory
of `past.N`.
"""

from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper

from nextword.candidates.neural.architecture import MAX_POSITIONS, Architecture
from nextword.candidates.neural.checkpoint import PretrainedWeights

_BLOCK = 64  # Weights that share one scale.
_PAGE = 4096  # Tensors that start on a page are mapped, not read.
_RUNTIME_OPERATORS = "com.microsoft"


def build_graph(
    architecture: Architecture, checkpoint: PretrainedWeights, weights: BinaryIO, weights_name: str
) -> bytes:
    """Write the tensors to `weights`, and return a graph that finds them in `weights_name`."""
    builder = _Builder(architecture, checkpoint, weights, weights_name)
    hidden = builder.embed()
    for layer in range(architecture.layers):
        hidden = builder.node("Add", hidden, builder.attention(layer, hidden))
        hidden = builder.node("Add", hidden, builder.feed_forward(layer, hidden))
    builder.predict(hidden)
    return bytes(builder.model().SerializeToString())


def quantize(matrix: NDArray[np.float32]) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Return each row as blocks of bytes centred on 128, and the scale of each block."""
    padded = np.pad(matrix, ((0, 0), (0, -matrix.shape[1] % _BLOCK)))
    blocks = padded.reshape(len(matrix), -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2) / 127, np.finfo(np.float32).tiny)
    blocks /= scales[:, :, None]
    blocks += 128.5
    return blocks.astype(np.uint8), scales


class _Builder:
    def __init__(
        self,
        shape: Architecture,
        checkpoint: PretrainedWeights,
        weights: BinaryIO,
        weights_name: str,
    ) -> None:
        self._shape = shape
        self._read = checkpoint.read
        self._weights = weights
        self._weights_name = weights_name
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: list[TensorProto] = []
        speeds = shape.rope_theta ** -(np.arange(0, shape.head_width, 2) / shape.head_width)
        angles = np.outer(np.arange(MAX_POSITIONS), speeds)
        self._rotations = [self._store(f(angles).astype(np.float32)) for f in (np.cos, np.sin)]

    def embed(self) -> str:
        table = self._read("model.embed_tokens", self._shape.vocabulary_size, self._shape.width)
        rows = self.node("Gather", self._store(table.astype(np.float16)), "tokens")
        return self.node("Cast", rows, to=TensorProto.FLOAT)

    def attention(self, layer: int, hidden: str) -> str:
        shape, module = self._shape, f"model.layers.{layer}"
        heads = {"q": shape.heads, "k": shape.key_heads, "v": shape.key_heads}
        projections = [
            self._read(f"{module}.self_attn.{part}_proj", count * shape.head_width, shape.width)
            for part, count in heads.items()
        ]
        packed = self._linear(self._norm(hidden, f"{module}.input_layernorm"), *projections)
        caches = (2 * layer, 2 * layer + 1)
        attended = self.node(
            "GroupQueryAttention",
            *(packed, "", "", *(f"past.{cache}" for cache in caches), "last_slots", "total"),
            *(*self._rotations, "positions", "bias"),
            outputs=[f"attended.{layer}", *(f"present.{cache}" for cache in caches)],
            domain=_RUNTIME_OPERATORS,
            num_heads=shape.heads,
            kv_num_heads=shape.key_heads,
            do_rotary=1,
        )
        out = self._read(f"{module}.self_attn.o_proj", shape.width, shape.heads * shape.head_width)
        return self._linear(attended, out)

    def feed_forward(self, layer: int, hidden: str) -> str:
        width, inner, module = self._shape.width, self._shape.inner_width, f"model.layers.{layer}"
        normed = self._norm(hidden, f"{module}.post_attention_layernorm")
        gate = self._linear(normed, self._read(f"{module}.mlp.gate_proj", inner, width))
        up = self._linear(normed, self._read(f"{module}.mlp.up_proj", inner, width))
        silu = self.node("QuickGelu", gate, domain=_RUNTIME_OPERATORS, alpha=1.0)
        down = self._read(f"{module}.mlp.down_proj", width, inner)
        return self._linear(self.node("Mul", silu, up), down)

    def predict(self, hidden: str) -> None:
        shape = self._shape
        scored = self._norm(self.node("Gather", hidden, "scored", axis=1), "model.norm")
        module = "model.embed_tokens" if shape.tied_embeddings else "lm_head"
        logits = self._linear(scored, self._read(module, shape.vocabulary_size, shape.width))
        self.node("Softmax", logits, outputs=["probabilities"])

    def node(
        self, operator: str, *inputs: str, outputs: list[str] | None = None, **attributes: Any
    ) -> str:
        outputs = outputs or [f"value.{len(self._nodes)}"]
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return outputs[0]

    def model(self) -> onnx.ModelProto:
        shape, declare = self._shape, helper.make_tensor_value_info
        cache_shape: list[str | int] = ["rows", shape.key_heads, "capacity", shape.head_width]
        caches = range(2 * shape.layers)
        inputs = [
            declare("tokens", TensorProto.INT64, ["rows", "new"]),
            declare("positions", TensorProto.INT64, ["rows", "new"]),
            declare("bias", TensorProto.FLOAT, [1, 1, "new", "total"]),
            declare("last_slots", TensorProto.INT32, ["rows"]),
            declare("total", TensorProto.INT32, []),
            declare("scored", TensorProto.INT64, ["scored"]),
            *(declare(f"past.{cache}", TensorProto.FLOAT, cache_shape) for cache in caches),
        ]
        outputs = [
            declare("probabilities", TensorProto.FLOAT, ["rows", "scored", shape.vocabulary_size]),
            *(declare(f"present.{cache}", TensorProto.FLOAT, cache_shape) for cache in caches),
        ]
        return helper.make_model(
            helper.make_graph(self._nodes, "llama", inputs, outputs, self._tensors),
            opset_imports=[helper.make_opsetid("", 21), helper.make_opsetid(_RUNTIME_OPERATORS, 1)],
            ir_version=10,
        )

    def _norm(self, hidden: str, module: str) -> str:
        gains = self._store(self._read(module, self._shape.width))
        epsilon = self._shape.norm_epsilon
        return self.node("SimplifiedLayerNormalization", hidden, gains, epsilon=epsilon)

    def _linear(self, hidden: str, *matrices: NDArray[np.float32]) -> str:
        matrix = np.concatenate(matrices)
        blocks, scales = quantize(matrix)
        return self.node(
            "MatMulNBits",
            *(hidden, self._store(blocks), self._store(scales)),
            domain=_RUNTIME_OPERATORS,
            N=matrix.shape[0],
            K=matrix.shape[1],
            bits=8,
            block_size=_BLOCK,
            accuracy_level=4,  # Activations are quantised too, block by block.
        )

    def _store(self, array: NDArray[Any]) -> str:
        self._weights.write(bytes(-self._weights.tell() % _PAGE))
        tensor = TensorProto(
            name=f"tensor.{len(self._tensors)}",
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            dims=array.shape,
            data_location=TensorProto.EXTERNAL,
        )
        place = {
            "location": self._weights_name,
            "offset": self._weights.tell(),
            "length": array.nbytes,
        }
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(array.tobytes())
        self._tensors.append(tensor)
        return str(tensor.name)
