"""Large matrix products, by ONNX Runtime. NumPy's browser build has no BLAS, and is ten times slower.

`product.onnx` is what `onnx.parser.parse_model` makes of this:

    <ir_version: 7, opset_import: ["": 13]>
    product (float[n, k] a, float[k, m] b) => (float[n, m] c) { c = MatMul(a, b) }
"""

from functools import cache
from pathlib import Path

import numpy as np

from web.phone.opencv.dnn import Net, readNetFromONNX

LEAST_WORK = 50_000  # multiplications; for fewer, the way there and back takes longer


def multiply(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    if one.dtype == other.dtype == np.float32 and len(one) * other.size >= LEAST_WORK:
        return _multiplier().run(one, other)
    return one @ other


@cache
def _multiplier() -> Net:
    return readNetFromONNX(np.fromfile(Path(__file__).with_name("product.onnx"), np.uint8))
