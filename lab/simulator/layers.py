"""A picture made of layers, in which only what has changed is put together again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.read.reading import Photo


class PixelBox(NamedTuple):
    """Pixels; the right and the bottom are not included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, pixels: np.ndarray, margin: float) -> "PixelBox":
        """(n, 2) pixels, with a margin."""
        (left, top), (right, bottom) = pixels.min(axis=0) - margin, pixels.max(axis=0) + margin + 1
        return cls(int(left), int(top), int(right), int(bottom))

    @property
    def empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def within(self, other: "PixelBox") -> "PixelBox":
        return PixelBox(
            max(self[0], other[0]), max(self[1], other[1]), min(self[2], other[2]), min(self[3], other[3])
        )

    def joined(self, other: "PixelBox") -> "PixelBox":
        return PixelBox(
            min(self[0], other[0]), min(self[1], other[1]), max(self[2], other[2]), max(self[3], other[3])
        )

    def of(self, picture: np.ndarray, left: int = 0, top: int = 0) -> np.ndarray:
        """This part of a picture whose corner lies at `left` and `top`. It is no copy."""
        return picture[self.top - top : self.bottom - top, self.left - left : self.right - left]


@dataclass(frozen=True, slots=True, eq=False)
class Layer:
    """A thing and its shadow: what lies below is dimmed by `keep`, and `paint` is added."""

    box: PixelBox
    keep: np.ndarray  # uint8 (height, width, 3); 255 leaves it as it is
    paint: np.ndarray  # uint8 (height, width, 3)


class Collage:
    def __init__(self, ground: Photo) -> None:
        """`ground` lies below all layers. Its owner may paint on it, and says where."""
        self._ground, self._picture = ground, ground.copy()
        self._frame = PixelBox(0, 0, ground.shape[1], ground.shape[0])
        self._layers: set[Layer] = set()

    def of(self, layers: Sequence[Layer], repainted: Iterable[PixelBox]) -> Photo:
        """The ground with the layers on it, the lowest first. The next call overwrites the result."""
        changed = [*repainted, *(layer.box for layer in self._layers.symmetric_difference(layers))]
        self._layers = set(layers)
        for box in _merged(box.within(self._frame) for box in changed):
            box.of(self._picture)[:] = box.of(self._ground)
            for layer in layers:
                if not (shared := layer.box.within(box)).empty:
                    part, corner = shared.of(self._picture), layer.box[:2]
                    cv2.multiply(part, shared.of(layer.keep, *corner), part, scale=1 / 255)
                    cv2.add(part, shared.of(layer.paint, *corner), part)
        return self._picture


def _merged(boxes: Iterable[PixelBox]) -> list[PixelBox]:
    """Boxes that cover the given ones, with those that overlap joined."""
    merged: list[PixelBox] = []
    for box in boxes:
        if not box.empty:
            for other in [other for other in merged if not other.within(box).empty]:
                merged.remove(other)
                box = box.joined(other)
            merged.append(box)
    return merged
