"""Paints polygons in space, and remembers what each pixel shows."""

import cv2
import numpy as np

from lab.render.viewpoint import Viewpoint

FINE = 2  # painted at this multiple of the frame, for smooth edges
FRACTION_BITS = 4
TABLE, COVER, FLANK, FIRST_FACE = range(4)  # owners of a pixel; each face has a number of its own


class Canvas:
    def __init__(self, view: Viewpoint, table: np.ndarray) -> None:
        self.view = view
        self.pixels = cv2.resize(table, None, fx=FINE, fy=FINE)
        self.owners = np.full(table.shape[:2], TABLE, np.uint16)

    def fill(self, points: np.ndarray, color: np.ndarray, owner: int | None = None) -> None:
        flat = self.view.project(points)
        cv2.fillPoly(self.pixels, [_fine(flat)], _paint(color), shift=FRACTION_BITS)
        if owner is not None:
            cv2.fillPoly(self.owners, [fixed_point(flat)], (owner,), shift=FRACTION_BITS)

    def stroke(self, points: np.ndarray, color: np.ndarray, width: float) -> None:
        thickness = max(1, round(width * self.view.scale * FINE))
        line = _fine(self.view.project(points))
        cv2.polylines(self.pixels, [line], False, _paint(color), thickness, cv2.LINE_AA, FRACTION_BITS)

    def glaze(self, points: np.ndarray, strength: float, rng: np.random.Generator) -> None:
        """A grainy reflection that fades across a polygon."""
        part, mask = self._within(points)
        if part.size:
            size = part.shape[1::-1]
            fade = cv2.resize(rng.random((2, 2), np.float32) ** 2, size)
            grain = 1 + rng.uniform(0, 0.6) * rng.standard_normal(rng.integers(8, 40, 2), np.float32)
            share = (strength * mask * fade * cv2.resize(grain, size)).clip(0, 1)
            part += ((255 - part) * share[..., None]).astype(np.uint8)

    def roughen(self, points: np.ndarray, levels: float, rng: np.random.Generator) -> None:
        """Specks of light and dark all over a polygon, of about so many grey levels."""
        part, mask = self._within(points)
        if part.size:
            specks = cv2.resize(rng.standard_normal(rng.integers(14, 40, 2), np.float32), part.shape[1::-1])
            part[:] = (part + (levels * mask * specks)[..., None]).clip(0, 255)

    def _within(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pixels in the box around a polygon, and 1 for those inside it."""
        corners = _fine(self.view.project(points)) >> FRACTION_BITS
        (left, top), (right, bottom) = np.maximum(corners.min(axis=0), 0), np.maximum(corners.max(axis=0), 0)
        part = self.pixels[top:bottom, left:right]
        mask = np.zeros(part.shape[:2], np.float32)
        return part, cv2.fillPoly(mask, [corners - (left, top)], (1,)) if part.size else mask

    def picture(self) -> np.ndarray:
        return cv2.resize(self.pixels, self.view.size, interpolation=cv2.INTER_AREA)


def fixed_point(pixels: np.ndarray) -> np.ndarray:
    return np.round(np.clip(pixels, -2e4, 2e4) * 2**FRACTION_BITS).astype(np.int32)


def lift(points: np.ndarray, height: float = 0) -> np.ndarray:
    """(n, 2) points on the table to (n, 3) points above it."""
    return np.column_stack([points, np.full(len(points), height)])


def _fine(pixels: np.ndarray) -> np.ndarray:
    return fixed_point((pixels + 0.5) * FINE - 0.5)


def _paint(color: np.ndarray) -> list[float]:
    return [min(255.0, max(0.0, channel)) for channel in color.tolist()]
