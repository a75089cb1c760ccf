"""Pictures that may be stored or shown to everyone. They hold tiles of the board and nothing else.

The camera may also see a player's hidden hand, so nothing is cropped: each tile that was read is copied
on its own onto a plain ground.
"""

import cv2
import numpy as np

from vision.patches import Pyramid
from vision.photos import to_jpeg
from vision.reading import Group, Photo, Sighting, poses_of

GROUND = (205, 214, 220)
TILE_PIXELS, LARGEST, CLOSE_UP = 48, 720, 160


def board_picture(photo: Photo, tiles: Group) -> bytes:
    """A JPEG of the tiles as the camera saw them, each on its cell."""
    cells = np.array(list(tiles))
    cells -= cells.min(axis=0)
    side = max(8, min(TILE_PIXELS, LARGEST // (cells.max() + 2)))
    width, height = (cells.max(axis=0) + 2) * side
    picture = np.full((height, width, 3), GROUND, np.uint8)
    for (x, y), face in zip(
        cells * side + side // 2, _faces(photo, list(tiles.values()), side - 1), strict=True
    ):
        picture[y : y + side - 1, x : x + side - 1] = face
    return to_jpeg(picture, quality=75)


def tile_picture(photo: Photo, seen: Sighting) -> bytes:
    return to_jpeg(_faces(photo, [seen], CLOSE_UP)[0])


def _faces(photo: Photo, tiles: list[Sighting], side: int) -> list[Photo]:
    steps = np.linspace(-0.5, 0.5, min(side, TILE_PIXELS))
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    faces = Pyramid(photo).sample(poses_of(tiles), points, sharpness=len(steps))
    return [
        cv2.resize(face.reshape(len(steps), -1, 3), (side, side), interpolation=cv2.INTER_CUBIC)
        for face in faces
    ]
