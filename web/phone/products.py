"""Large matrix products, by ONNX Runtime. NumPy's browser build has no BLAS, and is ten times slower."""

from functools import cache
from typing import Any

import numpy as np

from web.phone.opencv.dnn import Net, readNetFromONNX

LEAST_WORK = 50_000  # multiplications; for fewer, the way there and back takes longer
FLOAT, OPERATOR_SET, FORMAT_VERSION = 1, 13, 7

_plain = np.matmul


def install() -> None:
    """It takes the place of `np.matmul`. The operator `@` stays as it is."""
    vars(np)["matmul"] = matmul


def matmul(one: Any, other: Any, *more: Any, **options: Any) -> Any:
    fit = all(isinstance(m, np.ndarray) and m.ndim == 2 and m.dtype == np.float32 for m in (one, other))
    if more or options or not fit or one.shape[1] != len(other) or len(one) * other.size < LEAST_WORK:
        return _plain(one, other, *more, **options)
    return _multiplier().run(one, other)


@cache
def _multiplier() -> Net:
    """A network of one MatMul. The numbers are those of the fields in onnx.proto."""

    def matrix(name: bytes) -> bytes:
        return _field(1, name) + _field(2, _field(1, _field(1, FLOAT)))

    node = _field(1, b"a") + _field(1, b"b") + _field(2, b"c") + _field(4, b"MatMul")
    ends = _field(11, matrix(b"a")) + _field(11, matrix(b"b")) + _field(12, matrix(b"c"))
    graph = _field(1, node) + _field(2, b"product") + ends
    model = _field(1, FORMAT_VERSION) + _field(7, graph) + _field(8, _field(2, OPERATOR_SET))
    return readNetFromONNX(np.frombuffer(model, np.uint8))


def _field(number: int, value: int | bytes) -> bytes:
    """As Protocol Buffers write it, for numbers and lengths below 128."""
    return (
        bytes([8 * number, value]) if isinstance(value, int) else bytes([8 * number + 2, len(value)]) + value
    )
