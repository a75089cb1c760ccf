"""The frames as they come: the right way round, steadied, and with what moves in them."""

import math

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo
from vision.turns.changes import Arm, Drew
from vision.watch.arms import Movers
from vision.watch.bag import BagWatcher
from vision.watch.hands import Hands
from vision.watch.stabilizer import Steadier

CHANGE = 22  # grey levels by which a pixel of the small frame has changed
STIR = 18  # changed channels of its pixels that make a movement; six pixels, or a fingertip
BLACK = 16  # grey levels, up to which a frame shows nothing at all
MARGIN = 0.2  # share of the frame's width and height that is left out at each side, where people sit


class Footage:
    """Its methods take poses in steady pixels."""

    def __init__(self) -> None:
        self.frame: Photo = np.zeros((1, 1, 3), np.uint8)  # until the first one comes
        self.now = 0.0
        self.mirrored = False  # the camera gives the mirror image of `frame`
        self.stirred_at = -math.inf  # when something last moved in the middle of the picture
        self._middle = self._marked = np.empty(0, np.uint8)
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forgets every place in the picture, after the camera has moved too far to be followed."""
        self.steadier, self._movers = Steadier(self.frame), Movers()
        self.hands, self._bag = Hands(self.steadier), BagWatcher(self._movers.arm)
        self._steady_frame()

    def _steady_frame(self, blind: bool = False) -> None:
        self._small_frame = self.steadier.take(self.frame)
        self._movers.take(self._small_frame, self.now, blind)

    def mirror(self) -> None:
        self.frame, self.mirrored = cv2.flip(self.frame, 1), not self.mirrored
        self.start_afresh()

    def take(self, frame: Photo, now: float, blind: bool = False) -> None:
        """`blind` says that the board is out of sight."""
        self.frame, self.now = cv2.flip(frame, 1) if self.mirrored else frame, now
        # Many cameras start with black frames. The tiles that show after those were not laid just now.
        if self.steadier.size != frame.shape[1::-1] or self._small_frame.max() <= BLACK:
            self.start_afresh()
        else:
            self._steady_frame(blind)
        small = self._small_frame
        height, width = small.shape[:2]
        top, left = round(MARGIN * height), round(MARGIN * width)
        middle = small[top : height - top, left : width - left]
        if _differ(middle, self._middle):
            self.stirred_at = now
        self._middle = middle

    def mark(self) -> None:
        self._marked = self._middle

    def changed_since_mark(self) -> bool:
        return _differ(self._middle, self._marked)

    def arm(self, tiles: Poses, since: float, at: float, board: Poses) -> Arm | None:
        """The arm that laid the tiles between these times. Its side is that from the middle of `board`."""
        return self._movers.arm(self._small(tiles), since, at, self._small(board).centres.mean(axis=0))

    def draw(self, tiles: Poses) -> Drew | None:
        """A reach to the bag. Call it once for each frame, with all the board's tiles."""
        return self._bag.take(self._small_frame, self.now, self._small(tiles))

    def hand_at(self, tile: Poses) -> bool:
        return self._movers.hand_at(self._small(tile))

    def showed_at(self, tiles: Poses) -> float | None:
        return self._movers.showed_at(self._small(tiles))

    def _small(self, poses: Poses) -> Poses:
        scale = self.steadier.small_scale
        return Poses(poses.centres * scale, poses.bases * scale)


def _differ(one: Photo, other: Photo) -> bool:
    if one.shape != other.shape:
        return True
    return bool(np.count_nonzero(cv2.absdiff(one, other) > CHANGE) >= STIR)
