"""The table with whatever lies on it. A change repaints only the part of the picture around it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.canvas import FRACTION_BITS, Canvas, fixed_point, lift
from lab.render.clutter import bag, mug, sheet
from lab.render.edition import SQUARE, Edition, hsv, ring
from lab.render.pieces import Piece, paint_piece
from lab.render.tables import clouds, table_in_view
from lab.render.viewpoint import Viewpoint
from lab.simulator.layers import PixelBox
from lab.simulator.room import Room
from vision.read.reading import Photo

TABLE_SHARES = {"wood": 0.45, "cloth": 0.2, "check": 0.12, "white": 0.1, "dots": 0.08, "black": 0.05}
UNEVEN = 0.07  # the spread of the lamp's brightness over the frame
CONTACT_SHADOW = 0.35  # the share of light that a tile takes from the table beside it
LENS_BLUR = 0.55  # pixels of standard deviation
SEAM = 6  # pixels painted beyond a change and thrown away, so that blurs match what is there
FULL_LIGHT = 128  # the level of the lamp's field that leaves a colour as it is


@dataclass(frozen=True)
class _Window(Viewpoint):
    """The same camera, for a picture of only a part of its frame."""

    box: PixelBox = PixelBox(0, 0, 0, 0)  # noqa: RUF009 (a named tuple is immutable)

    @cached_property
    def matrix(self) -> np.ndarray:
        return np.array([[1, 0, -self.box.left], [0, 1, -self.box.top], [0, 0, 1]]) @ super().matrix


class Tabletop:
    def __init__(self, room: Room, view: Viewpoint, edition: Edition, rng: Generator) -> None:
        self._room, self._view, self._edition = room, view, edition
        self._frame = PixelBox(0, 0, *view.size)
        self._bare = _bare_table(room, view, rng)
        lamp = FULL_LIGHT * np.exp(UNEVEN * clouds(rng, (3, 3), view.size))
        self._lamp = cv2.cvtColor(lamp.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        self._pieces: dict[Piece, PixelBox] = {}
        self.picture = self._developed(self._bare, self._frame)

    def change(self, gone: Iterable[Piece], new: Iterable[Piece]) -> PixelBox:
        """Swaps pieces that lie close together, and says which part of the picture is new."""
        boxes = [self._pieces.pop(piece) for piece in gone]
        for piece in new:
            self._pieces[piece] = PixelBox.around(self._view.project(self._extent(piece)), SEAM)
            boxes.append(self._pieces[piece])
        corners = np.reshape(boxes, (-1, 2))
        box, wider = (PixelBox.around(corners, margin).within(self._frame) for margin in (0, SEAM))
        if not box.empty:
            box.of(self.picture)[:] = box.of(self._painted(wider), wider.left, wider.top)
        return box

    def _painted(self, box: PixelBox) -> Photo:
        window = _Window(**asdict(self._view), box=box)
        pieces = [piece for piece, extent in self._pieces.items() if not extent.within(box).empty]
        table = box.of(self._bare)
        shade = np.full(table.shape, 255, np.uint8)
        for piece in pieces:
            outline = cv2.convexHull(fixed_point(window.project(self._extent(piece)[4:])))
            cv2.fillConvexPoly(shade, outline, [255 * (1 - CONTACT_SHADOW)] * 3, shift=FRACTION_BITS)
        canvas = Canvas(window, cv2.multiply(table, cv2.blur(shade, (5, 5)), scale=1 / 255))
        x, y, _ = self._view.eye
        for piece in sorted(pieces, key=lambda piece: -np.hypot(piece.x - x, piece.y - y)):
            paint_piece(canvas, piece, self._edition, owner=0)
        return self._developed(
            cv2.resize(canvas.pixels, table.shape[1::-1], interpolation=cv2.INTER_AREA), box
        )

    def _developed(self, part: Photo, box: PixelBox) -> Photo:
        return cv2.multiply(
            cv2.GaussianBlur(part, (3, 3), LENS_BLUR), box.of(self._lamp), scale=1 / FULL_LIGHT
        )

    def _extent(self, piece: Piece) -> np.ndarray:
        """(12, 3): the corners of its top, of its foot, and of the shadow of its top."""
        width, depth, height = piece.extent(self._edition)
        foot = SQUARE * (width, depth) @ piece.axes[:, :2] + (piece.x, piece.y)
        return np.vstack([lift(foot, height), lift(foot), lift(foot + height * self._room.slant)])


def _bare_table(room: Room, view: Viewpoint, rng: Generator) -> Photo:
    name = str(rng.choice(list(TABLE_SHARES), p=list(TABLE_SHARES.values())))
    floor = table_in_view("wood", view, rng) * 0.25 + hsv(rng.uniform(0, 360), 0.3, 0.15)
    floor, top = cv2.GaussianBlur(floor.astype(np.uint8), (0, 0), 3), table_in_view(name, view, rng)
    edge = fixed_point(view.project(lift(room.middle + ring(np.full(120, room.radius)))))
    inside = cv2.fillPoly(np.zeros(top.shape[:2], np.uint8), [edge], [255], cv2.LINE_AA, FRACTION_BITS)
    share = inside.astype(np.float32) / 255
    canvas = Canvas(view, cv2.blendLinear(top, floor, share, 1 - share))
    bag(canvas, room.bag, rng)
    for thing, at in zip((mug, sheet, mug), room.things, strict=False):
        thing(canvas, at, rng)
    return canvas.picture()
