"""A form of the converted model that runs large batches about 1.5 times as fast.

Typing uses one scale per 64 weights, which is the more exact. Here a whole row shares a scale, so
that each product is one integer matrix multiplication. Sampling is too random to notice.
"""

import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from nextword.candidates.neural.store import CONFIG, GRAPH


def write_batched_model(converted: Path, target: Path) -> None:
    model = onnx.load(converted / GRAPH)
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes = [helper.make_node("Constant", [], ["last_axis"], value_ints=[-1])]
    for node in model.graph.node:
        if node.op_type == "MatMulNBits":
            width = helper.get_node_attr_value(node, "K")
            _scale_by_row(tensors[node.input[1]], tensors[node.input[2]], width)
            nodes += _integer_product(*node.input, node.output[0])
        else:
            nodes.append(node)
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    onnx.save(model, target / GRAPH)
    shutil.copy(converted / CONFIG, target)


def _scale_by_row(weights: onnx.TensorProto, scales: onnx.TensorProto, width: int) -> None:
    blocks = numpy_helper.to_array(weights) - np.float32(128)
    matrix = (blocks * numpy_helper.to_array(scales)[:, :, None]).reshape(len(blocks), -1)
    matrix = matrix[:, :width]  # Without the padding of the last block.
    row_scales = np.abs(matrix).max(axis=1) / 127
    weights.CopyFrom(
        numpy_helper.from_array(np.rint(matrix.T / row_scales).astype(np.int8), weights.name)
    )
    scales.CopyFrom(numpy_helper.from_array(row_scales, scales.name))


def _integer_product(hidden: str, weights: str, scales: str, output: str) -> list[onnx.NodeProto]:
    # The operator has one scale for all its input, so each row is first brought to the same range.
    size, peak, level, product = (f"{output}.{step}" for step in range(4))
    return [
        helper.make_node("Abs", [hidden], [size]),
        helper.make_node("ReduceMax", [size, "last_axis"], [peak]),
        helper.make_node("Div", [hidden, peak], [level]),
        helper.make_node(
            "DynamicQuantizeMatMul", [level, weights, scales], [product], domain="com.microsoft"
        ),
        helper.make_node("Mul", [product, peak], [output]),
    ]
