"""What would make a picture easier to read."""

import numpy as np

from scorer.messages import Message
from vision.geometry.poses import CORNERS, distortion
from vision.read.focus import SOFT
from vision.read.patches import Pyramid
from vision.read.reading import Group, poses_of

NO_TILES = Message(
    "No face-up tiles can be seen. Point the camera at the board, from above and close enough."
)
TOO_DARK = Message("It is too dark. Switch on more light.")
TOO_FAR = Message("The tiles are very small. Move the camera closer.")
TOO_LOW = Message("The camera is too low. Stand it on the box, or bring it closer.")
GLARE = Message("A light is mirrored in the tiles. Move the lamp or the camera a little.")
BLURRED = Message("The picture is not sharp. Hold the camera still and let it focus.")
AT_EDGE = Message("The board is reaching the edge of the picture. Move the camera back.")

DARK = 60  # grey level of the picture's bright parts, or of the inks; below it, colours sink into noise
SMALL = 22  # pixels across a tile; the reader is trained down to 18
STEEP = 0.7  # the stretch, as `distortion` measures it, of a tile seen from 16 degrees
SHALLOW = 9  # pixels from front to back of the furthest tiles; with fewer, their shapes are a guess
WASHED_OUT = 0.55  # a tile's black, as a share of its ink's brightness; above it, the symbol fades
LEAST_GLARE = 2 * DARK  # grey level of a tile's black; below it, a dim ink is at fault and no mirrored light
ROOM = 2  # tile widths across the square around each tile that must be in frame, to warn before one is cut


def advise_on_picture(board: Group, blur: float, pyramid: Pyramid) -> tuple[Message, ...]:
    if not board:
        dark = pyramid.bright.max() < DARK
        return (NO_TILES, TOO_DARK) if dark else (NO_TILES,)
    poses, measured = poses_of(board.values()), np.array([seen.ink for seen in board.values()])
    ink, black = measured[:, :3].max(axis=1), measured[:, 3:6].mean(axis=1)
    stretch = distortion(poses.bases)[:, 1:]
    reach = poses.place(ROOM * CORNERS)
    troubles = {
        TOO_DARK: np.median(ink) < DARK,
        TOO_FAR: np.median(poses.sizes) < SMALL,
        TOO_LOW: np.median(np.hypot(*stretch.T)) > STEEP
        or np.any(poses.depths < np.minimum(SHALLOW, poses.sizes / 2)),
        GLARE: np.any(black > np.maximum(WASHED_OUT * ink, LEAST_GLARE)),
        BLURRED: blur > SOFT,
        AT_EDGE: np.any((reach < 0) | (reach > pyramid.size)),
    }
    return tuple(message for message, applies in troubles.items() if applies)
