"""A whole table, and a photo of it with the truth about every piece."""

from dataclasses import dataclass

import cv2
import numpy as np

from lab.render.canvas import COVER, FIRST_FACE, FLANK, FRACTION_BITS, Canvas, fixed_point, lift
from lab.render.clutter import CLUTTER, DrawnArm, paint_arm, paint_cover
from lab.render.edition import SQUARE, Edition
from lab.render.light import DAYLIGHT, Light, expose
from lab.render.pieces import Piece, paint_piece
from lab.render.sheen import MATT, Sheen
from lab.render.tables import any_color, table_in_view
from lab.render.viewpoint import Viewpoint
from vision.read.reading import Photo

LOW = 35  # degrees; from below, the camera sees past the far edge of the table


@dataclass(frozen=True)
class Scene:
    pieces: tuple[Piece, ...]
    edition: Edition
    view: Viewpoint
    table: str = "wood"
    light: Light = DAYLIGHT
    sheen: Sheen = MATT
    clutter: tuple[tuple[float, float], ...] = ()  # where other things lie
    covers: tuple[tuple[float, float], ...] = ()  # where something lies on the pieces
    arms: tuple[DrawnArm, ...] = ()
    seed: int = 0  # for the table's pattern and the clutter


@dataclass(frozen=True)
class Face:
    """Where the side of a piece that counts appears in the photo."""

    piece: Piece
    centre: np.ndarray  # in pixels
    basis: np.ndarray  # as `Viewpoint.basis`
    visible: float  # the share of its symbol that is in the frame and not covered


@dataclass(frozen=True)
class Shot:
    photo: Photo
    faces: tuple[Face, ...]
    covered: np.ndarray  # bool for each pixel: an arm or a thing hides the table
    flanks: np.ndarray  # bool for each pixel: it shows a side of a piece other than its face


def shoot(scene: Scene, noise_seed: int = 0) -> Shot:
    rng, view = np.random.default_rng(scene.seed), scene.view
    canvas = Canvas(view, _shadowed(table_in_view(scene.table, view, rng), scene, rng))
    if view.elevation < LOW:
        _paint_wall(canvas, scene, rng)
    for at in scene.clutter:
        CLUTTER[rng.integers(len(CLUTTER))](canvas, np.array(at), rng)
    canvas.owners[:] = 0  # pieces are painted over the clutter, so it hides none of them
    distance = [np.hypot(piece.x - view.eye[0], piece.y - view.eye[1]) for piece in scene.pieces]
    for number in np.argsort(distance)[::-1]:
        paint_piece(canvas, scene.pieces[number], scene.edition, FIRST_FACE + int(number), scene.sheen)
    for at in scene.covers:
        paint_cover(canvas, np.array(at), rng)
    for arm in scene.arms:
        paint_arm(canvas, arm)
    photo = expose(canvas.picture(), scene.light, view.scale, np.random.default_rng([scene.seed, noise_seed]))
    faces = tuple(_face(scene, number, canvas.owners) for number in range(len(scene.pieces)))
    return Shot(photo, faces, canvas.owners == COVER, canvas.owners == FLANK)


def _paint_wall(canvas: Canvas, scene: Scene, rng: np.random.Generator) -> None:
    view = scene.view
    ahead = (view.target - view.eye[:2]) / np.linalg.norm(view.target - view.eye[:2])
    furthest = max([0, *((np.array([piece.x, piece.y]) - view.target) @ ahead for piece in scene.pieces)])
    edge = view.target + ahead * (furthest + rng.uniform(3, 2 * view.reach))
    ends = edge + np.outer([-9, 9], (ahead[1], -ahead[0])) * view.reach
    canvas.fill(np.vstack([lift(ends), lift(ends[::-1], view.eye[2] + view.reach)]), any_color(rng))


def _shadowed(table: np.ndarray, scene: Scene, rng: np.random.Generator) -> np.ndarray:
    slant, depth, softness = rng.normal(0, 0.45, 2), rng.uniform(0.1, 0.65), rng.uniform(0.02, 0.15)
    shade = np.full(table.shape, 255, np.uint8)
    for piece in scene.pieces:
        width, length, height = piece.extent(scene.edition)
        foot = SQUARE * (width, length) * 1.04 @ piece.axes[:, :2] + (piece.x, piece.y)
        outline = scene.view.project(lift(np.vstack([foot, foot + slant * max(height, 0.15)])))
        hull = cv2.convexHull(fixed_point(outline))
        cv2.fillConvexPoly(shade, hull, [255 * (1 - depth)] * 3, shift=FRACTION_BITS)
    width = 1 + 2 * round(softness * scene.view.scale)
    return cv2.multiply(table, cv2.blur(shade, (width, width)), scale=1 / 255)


def _face(scene: Scene, number: int, owners: np.ndarray) -> Face:
    piece = scene.pieces[number]
    centre, axes = piece.top(scene.edition), piece.axes
    if piece.standing:
        centre = centre + axes[1] * piece.extent(scene.edition)[1] / 2 - (0, 0, 0.5)
        axes = np.array([axes[0], (0, 0, -1)])
    probes = np.mgrid[-0.3:0.3:5j, -0.3:0.3:5j].reshape(2, -1).T
    x, y = np.round(scene.view.project(centre + probes @ axes)).astype(int).T
    inside = (x >= 0) & (y >= 0) & (x < owners.shape[1]) & (y < owners.shape[0])
    visible = np.sum(owners[y[inside], x[inside]] == FIRST_FACE + number) / len(probes)
    return Face(piece, scene.view.project(centre), scene.view.basis(centre, axes), float(visible))
