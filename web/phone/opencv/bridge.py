"""Calls into `shell/opencv.js`. Python and OpenCV have a memory each, so arrays are copied across."""

import json
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np

FUNCTIONS = ("call", "constant", "fetch", "fetchOutput", "jpeg", "openNetwork", "runNetwork")
DEPTHS = [np.dtype(kind) for kind in ("u1", "i1", "u2", "i2", "i4", "f4", "f8")]  # in OpenCV's order
OUT = {"out": "mat"}  # in place of an argument: an array that the function fills
CONTOURS = {"out": "contours"}  # comes back as all their points, and where each ends


@dataclass(frozen=True, slots=True)
class Changed:
    """An array that the function reads and writes. Its new values come back among the results."""

    array: np.ndarray


@dataclass(frozen=True, slots=True)
class Several:
    arrays: Sequence[np.ndarray]


class LastPicture:
    """OpenCV keeps its copy of the last array that cannot change, since a frame goes to several functions."""

    def __init__(self) -> None:
        self._array: weakref.ref[np.ndarray] | None = None
        self._count = 0

    def number_of(self, array: np.ndarray) -> int | None:
        """It is the same for as long as the array is. None for one that may change."""
        if array.flags.writeable or not array.flags.owndata:
            return None
        if not self._array or self._array() is not array:
            self._array, self._count = weakref.ref(array), self._count + 1
        return self._count


_last_picture = LastPicture()


def Size(size: Sequence[int]) -> dict[str, int]:
    return {"width": int(size[0]), "height": int(size[1])}


def scalar(color: float | Sequence[float]) -> list[float]:
    return [*map(float, color if isinstance(color, Sequence) else [color]), 0, 0, 0][:4]


@cache
def parts() -> Any:
    """The functions that the shell has registered. Looking one up there takes longer than calling it."""
    registered = import_module("camera_parts")
    return SimpleNamespace(**{name: getattr(registered, name) for name in FUNCTIONS})


@cache
def constant(name: str) -> int | None:
    value: int | None = parts().constant(name)
    return value


def address(array: np.ndarray) -> int:
    return int(array.__array_interface__["data"][0])


def call(name: str, *arguments: Any) -> list[Any]:
    """What the function returns, and then its outputs in their order. An empty array is None."""
    lent: list[np.ndarray] = []  # copies have to outlive the call
    described = json.dumps([_described(one, lent) for one in arguments])
    return list(map(_fetched, json.loads(parts().call(name, described))))


def _described(value: Any, lent: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype not in DEPTHS or value.ndim > 3:
            raise TypeError(f"OpenCV takes no array of {value.dtype} with the shape {value.shape}.")
        lent.append(array := np.ascontiguousarray(value))
        shape, depth = (*array.shape, 1, 1)[:3], DEPTHS.index(array.dtype)
        return {"at": address(array), "shape": shape, "depth": depth, "keep": _last_picture.number_of(array)}
    if isinstance(value, Changed):
        return _described(value.array, lent) | OUT
    if isinstance(value, Several):
        return {"mats": [_described(one, lent) for one in value.arrays]}
    return value.item() if isinstance(value, np.generic) else value


def _fetched(result: Any) -> Any:
    if not isinstance(result, dict):
        return result
    rows, columns, channels = result["shape"]
    array = np.empty((rows, columns, channels) if channels > 1 else (rows, columns), DEPTHS[result["depth"]])
    parts().fetch(result["held"], address(array))
    if "ends" in result:
        return array, result["ends"]
    return array if array.size else None
