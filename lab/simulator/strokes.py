"""Draws rounded things in space, with their shadows, as one layer."""

from dataclasses import dataclass

import cv2
import numpy as np

from lab.render.canvas import FRACTION_BITS
from lab.render.viewpoint import Viewpoint
from lab.simulator.layers import Layer, PixelBox

COARSE = 2  # pixels of the frame for each one drawn; what is above the table is a little out of focus
SHADOW_COARSE = 8  # the same for shadows, which have no detail
PENUMBRA = 0.7  # tile widths over which a shadow fades
SHADING = ((1, 0.66), (0.86, 0.8), (0.68, 0.92), (0.45, 1.02), (0.2, 1.08))  # share of the radius, light
PLAIN_SHADING = ((1, 0.76), (0.6, 1))  # for what is too thin to show more
THIN = 0.5  # tile widths of radius
_ANGLES = np.linspace(0, 2 * np.pi, 20, endpoint=False)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]).astype(np.float32)
_ONE = 2**FRACTION_BITS


@dataclass(frozen=True)
class Lighting:
    view: Viewpoint
    slant: np.ndarray  # as `Room.slant`
    shadow: float  # the share of light that a body takes from the table


class Strokes:
    """Later strokes lie on earlier ones. Points are (n, 3), and colours (3,)."""

    def __init__(self, lighting: Lighting, coarse: int = COARSE) -> None:
        self._lighting, self._coarse = lighting, coarse
        view = lighting.view
        self._turn, self._shift = view.matrix[:, :3].T, view.matrix[:, 3]
        self._focal = view.focal * max(view.size)
        self._strokes: list[tuple[np.ndarray, list[float], int]] = []  # pixels, colour, a line's width or 0
        self._shadows: list[np.ndarray] = []
        self._outlines: list[np.ndarray] = []

    def solid(self, centres: np.ndarray, radii: list[float], color: np.ndarray) -> None:
        """Draws the convex hull of some balls. A limb has two, and a torso four."""
        pixels, scales = self._seen(centres)
        circles = (scales * radii)[:, None, None] * _CIRCLE
        toward_lamp = (scales * radii)[:, None] * (-0.2, -0.35)
        for share, light in SHADING if max(radii) > THIN else PLAIN_SHADING:
            hull = _hull((pixels + toward_lamp * (1 - share))[:, None] + circles * share)
            self._strokes.append((hull, (color * light).tolist(), 0))
            if share == 1:
                self._outlines.append(hull)
        ground = centres * (1, 1, 0)
        ground[:, :2] += np.maximum(centres[:, 2:], 0) * self._lighting.slant
        pixels, scales = self._seen(ground)
        self._shadows.append(_hull(pixels[:, None] + (scales * radii)[:, None, None] * _CIRCLE))

    def patch(self, points: np.ndarray, color: np.ndarray) -> None:
        """A flat polygon that casts no shadow."""
        pixels = self._seen(points)[0]
        self._strokes.append((pixels, color.tolist(), 0))
        self._outlines.append(pixels)

    def marks(
        self, ends: np.ndarray, radii: list[float], lines: np.ndarray, color: np.ndarray, width: float
    ) -> None:
        """Lines on the limb between two points. They are (n, m, 2): along it 0 to 1, and across -1 to 1."""
        (start, end), scales = self._seen(ends)
        (near, far), axis = scales * radii, end - start
        across = np.array([-axis[1], axis[0]]) / max(1, np.hypot(*axis))
        along, out = lines[..., :1], lines[..., 1:]
        pixels = start + along * axis + out * (near + along * (far - near)) * across
        self._strokes.append((pixels, color.tolist(), max(1, round(width * scales[0] / self._coarse))))

    def layer(self) -> Layer | None:
        """None when all of it is out of the frame."""
        view, coarse = self._lighting.view, self._coarse
        blur = PENUMBRA * view.scale if self._shadows else 2
        box = PixelBox.around(np.concatenate(self._outlines + self._shadows), blur).within(
            PixelBox(0, 0, *view.size)
        )
        if box.empty:
            return None
        corner = np.array(box[:2])
        cells = -((corner - box[2:]) // SHADOW_COARSE)
        width, height = (cells * SHADOW_COARSE).tolist()
        # The fourth channel is what is kept of the ground, so one smooth stroke draws colour and cover.
        drawn = np.zeros((height // coarse, width // coarse, 4), np.uint8)
        drawn[..., 3] = cv2.resize(self._shade(corner, cells, blur), drawn.shape[1::-1])
        for pixels, color, thickness in self._strokes:
            points = ((pixels - corner + 0.5) * (_ONE / coarse) - _ONE / 2).astype(np.int32)
            if thickness:
                cv2.polylines(drawn, list(points), False, [*color, 0], thickness, cv2.LINE_AA, FRACTION_BITS)
            else:
                cv2.fillPoly(drawn, [points], [*color, 0], cv2.LINE_AA, FRACTION_BITS)
        keep = cv2.cvtColor(cv2.resize(cv2.extractChannel(drawn, 3), (width, height)), cv2.COLOR_GRAY2BGR)
        paint = cv2.cvtColor(cv2.resize(drawn, (width, height)), cv2.COLOR_BGRA2BGR)
        return Layer(box, keep, paint)

    def _shade(self, corner: np.ndarray, cells: np.ndarray, blur: float) -> np.ndarray:
        shade, dark = np.full(cells[::-1], 255, np.uint8), [255 * (1 - self._lighting.shadow)]
        for pixels in self._shadows:
            points = ((pixels - corner) * (_ONE / SHADOW_COARSE)).astype(np.int32)
            cv2.fillConvexPoly(shade, points, dark, cv2.LINE_AA, FRACTION_BITS)
        span = 1 + 2 * int(blur / SHADOW_COARSE)
        return cv2.GaussianBlur(shade, (span, span), 0)

    def _seen(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pixels of the points, and how many pixels a tile width makes at each."""
        seen = points @ self._turn + self._shift
        depths = np.maximum(seen[:, 2], 1)
        return seen[:, :2] / depths[:, None], self._focal / depths


def _hull(pixels: np.ndarray) -> np.ndarray:
    return cv2.convexHull(pixels.reshape(-1, 2).astype(np.float32)).reshape(-1, 2)
