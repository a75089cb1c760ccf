"""Pictures that may be stored or shown to everyone. They hold tiles of the board and nothing else.

The camera may also see a player's hidden hand, so nothing is merely cropped: each tile that was read
is copied on its own onto a blank ground.
"""

import cv2
import numpy as np

from vision.images.photos import to_jpeg
from vision.read.patches import Pyramid
from vision.read.reading import Group, Photo, Sighting, poses_of

GROUND = (205, 214, 220)
TILE_PIXELS, LARGEST, CLOSE_UP = 48, 720, 160
LARGEST_EVIDENCE = 80 * 2**10  # bytes
HAZE = (12, 9)  # pixels of the frame that survive; far less than one for each tile


def board_picture(photo: Photo, tiles: Group) -> bytes:
    """A JPEG of the tiles as the camera saw them, each on its cell."""
    cells = np.array(list(tiles))
    cells -= cells.min(axis=0)
    side = max(8, min(TILE_PIXELS, LARGEST // (cells.max() + 2)))
    width, height = (cells.max(axis=0) + 2) * side
    picture = np.full((height, width, 3), GROUND, np.uint8)
    for (x, y), face in zip(
        cells * side + side // 2, _cut_faces(photo, list(tiles.values()), side - 1), strict=True
    ):
        picture[y : y + side - 1, x : x + side - 1] = face
    return encode_within_budget(picture)


def encode_within_budget(picture: Photo) -> bytes:
    """A JPEG that is small enough to keep with a turn."""
    while len(jpeg := to_jpeg(picture, quality=75)) > LARGEST_EVIDENCE:
        picture = cv2.resize(picture, None, fx=0.75, fy=0.75, interpolation=cv2.INTER_AREA)
    return jpeg


def aiming_picture(photo: Photo, tiles: Group) -> bytes:
    """The whole frame, so that a camera can be aimed from afar. All but the tiles is a grey haze."""
    scale = min(1, LARGEST / max(photo.shape))
    small = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    haze = cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), HAZE, interpolation=cv2.INTER_AREA)
    picture = cv2.cvtColor(
        cv2.resize(haze, small.shape[1::-1], interpolation=cv2.INTER_CUBIC), cv2.COLOR_GRAY2BGR
    )
    mask = np.zeros(small.shape[:2], np.uint8)
    for seen in tiles.values():
        cv2.fillConvexPoly(mask, np.round(np.array(seen.corners) * scale).astype(np.int32), (1,))
    return to_jpeg(cv2.copyTo(small, mask, picture))


def tile_picture(photo: Photo, seen: Sighting) -> bytes:
    return to_jpeg(_cut_faces(photo, [seen], CLOSE_UP)[0])


def _cut_faces(photo: Photo, tiles: list[Sighting], side: int) -> list[Photo]:
    steps = np.linspace(-0.5, 0.5, min(side, TILE_PIXELS))
    points = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    faces = Pyramid(photo).sample(poses_of(tiles), points, sharpness=len(steps))
    return [
        cv2.resize(face.reshape(len(steps), -1, 3), (side, side), interpolation=cv2.INTER_CUBIC)
        for face in faces
    ]
