"""Looks back for the arm that laid a tile: from which side it came, and in what sleeve."""

from collections import deque

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo
from vision.turns.changes import Arm
from vision.watch.background import DIFFERS, LOGS, MOST_COVERED, Backdrop, Ratios
from vision.watch.rays import ArmRay, Rays

# In seconds.
KEPT = 12.0  # of every frame; a tile that is found later than this after it showed gets no arm
LOOK_BACK = 1.2  # before the tile showed

STILL = 0.35  # what a pixel counts that does not move: an earlier tile, or the place where a carton stood
HOLDS = 1.3  # tile widths from a tile's middle, within which a hand may still be holding it
LEAST_HAND = 6.0  # tile areas
MOST_FRAMES = 8  # that are looked at for one arm
SAME_SIDE = 0.7  # cosine between the sides that two frames give for one arm, up to 45 degrees
# The probability that it is not the arm that laid the tile, by the lead of its ray in the best frame.
LEADS, STRAYS = (0.15, 0.3, 0.5), (0.3, 0.05, 0.004)
FAINT_STRAY = 0.05  # at least, for an arm that is just like a shadow
KERNEL = np.ones((3, 3), np.uint8)


class Movers:
    """Keeps the last seconds as small, steady frames. It does its work only when a tile lands."""

    def __init__(self) -> None:
        self._frames: deque[tuple[float, Photo]] = deque()
        self._backdrop = Backdrop()

    def take(self, small: Photo, now: float, blind: bool = False) -> None:
        """`blind` says that the board is out of sight, so that the frame is no sample of the table."""
        self._frames.append((now, small))
        while self._frames[0][0] < now - KEPT:
            self._frames.popleft()
        if not blind or len(self._frames) == 1:
            self._backdrop.take(small, now)

    def arm(self, tiles: Poses, since: float, at: float, middle: np.ndarray) -> Arm | None:
        """The arm that ended at the tiles between two times, and its side as seen from `middle`.

        All is in the small frames' pixels, and the tiles are turned to the board's axes.
        """
        frames = [small for time, small in self._frames if min(since, at - LOOK_BACK) <= time <= at]
        if not frames:
            return None
        frames = frames[:: 1 + len(frames) // MOST_FRAMES]
        ratios = [self._backdrop.compare(small) for small in frames]
        moving = np.where(np.ptp(ratios, axis=0).max(axis=0) > DIFFERS, 1, STILL)
        rays = Rays(tiles, moving.shape)
        # Dark skin on wood is just like a shadow. An arm's shadow comes from its side too, but has no sleeve.
        arms: list[Arm] = []
        for faint in (False, True):
            masks = (_things(ratio, faint) for ratio in ratios)
            if found := [
                (reach, small)
                for small, mask in zip(frames, masks, strict=True)
                if mask.mean() < MOST_COVERED and (reach := rays.reach(mask * moving, middle))
            ]:
                arm = _likeliest_arm(found)
                arms.append(Arm(arm.side, None, max(arm.stray, FAINT_STRAY)) if faint else arm)
                if arm.stray <= FAINT_STRAY:
                    break
        return min(arms, key=lambda arm: arm.stray, default=None)

    def showed_at(self, tiles: Poses) -> float | None:
        """Since when the tiles' places have looked as they do now. None if they have not changed of late."""
        last = self._frames[-1][1]
        x, y = np.clip(tiles.centres.round().astype(int), 0, np.subtract(last.shape[1::-1], 1)).T
        showed_at = None
        for at, small in reversed(self._frames):
            ratios = LOGS[small[y, x]] - LOGS[last[y, x]]
            if np.abs(ratios).max() > 2 * DIFFERS or np.ptp(ratios, axis=1).max() > DIFFERS:
                return showed_at
            showed_at = at
        return None

    def hand_at(self, tile: Poses) -> bool:
        """Whether something as large as a hand, which was not there at rest, is beside the tile now."""
        things = _things(self._backdrop.compare(self._frames[-1][1]), faint=True)
        size, centre = float(tile.sizes[0]), tuple(tile.centres[0].round().astype(int).tolist())
        cv2.circle(things, centre, round(0.8 * size), (0,), cv2.FILLED)  # the tile itself
        _, labels, stats, _ = cv2.connectedComponentsWithStats(things)
        near = cv2.circle(np.zeros_like(things), centre, round(HOLDS * size), (1,), cv2.FILLED)
        areas = stats[np.unique(labels[(near & things) > 0]).astype(int), cv2.CC_STAT_AREA]
        return bool(np.any((areas >= LEAST_HAND * size**2) & (areas < MOST_COVERED * things.size)))


def _likeliest_arm(found: list[tuple[ArmRay, Photo]]) -> Arm:
    """The one that most frames agree on. Those in which it is plainly the only one count most."""
    sides = np.array([reach.side for reach, _ in found])
    weights = np.square([reach.lead for reach, _ in found]) + 1e-6
    alike = (sides[:, None] * sides.conjugate()).real > SAME_SIDE
    own = weights * alike[(alike @ weights).argmax()]
    best, small = found[own.argmax()]
    stray = max(1 - own.sum() / weights.sum(), np.interp(best.lead, LEADS, STRAYS))
    blue, green, red = (int(level) for level in np.median(small[best.upper_arm], axis=0))
    side = np.degrees(np.angle(own @ sides)) % 360
    return Arm(round(float(side), 1), (blue, green, red), round(float(stray), 3))


def _things(ratios: Ratios, faint: bool) -> np.ndarray:
    """Without specks, and without the holes that a sleeve's pattern leaves."""
    closed = cv2.morphologyEx(ratios.things(faint).astype(np.uint8), cv2.MORPH_CLOSE, KERNEL)
    return cv2.morphologyEx(closed, cv2.MORPH_OPEN, KERNEL)
