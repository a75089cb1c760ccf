"""Follows the camera's own movement, so that frames can be compared as if it stood still."""

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo, Point

SIDE = 320  # pixels along the copy that is tracked; the small copy for arms is half of it
EDGE = 14  # grey levels across three pixels of that copy, from which a shift shows there
CHANGED = 9  # grey levels by which such a pixel must differ to count
NOISE = 2  # grey levels that mean nothing
SHAKEN = 0.3  # share of the edges that have changed, from which the camera may have moved
CORNERS, LEAST_CORNERS = 70, 8
AGREES = 0.5  # pixels of the copy between a corner and where a movement would put it
STEADY = 0.4  # share of the corners that must agree; if so many have not moved, it was only people
EXPLAINS = 0.65  # a movement must leave at most this share of the picture's change, or it was only somebody's
KEY_LASTS = 20  # frames of movement, after which tracking starts from a newer picture
STILL = np.eye(2, 3)
KERNEL = np.ones((3, 3), np.uint8)


class Steadier:
    """Steady pixels are those of the first frame."""

    def __init__(self, frame: Photo) -> None:
        self.size = (frame.shape[1], frame.shape[0])
        self.moves = 0  # how often `place` has changed
        self._scale = SIDE / max(self.size)
        self._copy_size = (
            2 * max(4, round(self.size[0] * self._scale / 2)),
            2 * max(4, round(self.size[1] * self._scale / 2)),
        )
        self._motion = STILL  # from steady pixels to the frame's, in the copy
        self._key_motion = STILL
        self._corners: np.ndarray | None = None  # of the key picture, found when first needed
        self._tracked = 0
        self._rekey(cv2.cvtColor(self._copy(frame), cv2.COLOR_BGR2GRAY))

    @property
    def small_scale(self) -> float:
        return self._scale / 2

    def take(self, frame: Photo) -> Photo:
        """A small copy of the frame, in steady pixels times `small_scale`."""
        copy = self._copy(frame)
        grey = cv2.cvtColor(copy, cv2.COLOR_BGR2GRAY)
        changed = _above(cv2.absdiff(grey, self._last), CHANGED)
        if cv2.countNonZero(cv2.bitwise_and(changed, self._edges)) > SHAKEN * self._edge_count:
            self._track(grey)
        if self._motion is not STILL:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            copy = cv2.warpAffine(
                copy, self._motion, self._copy_size, flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
        return cv2.resize(copy, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)

    def place(self, steady: Poses) -> Poses:
        """Where these lie in the last frame."""
        return self._mapped(self._motion, steady)

    def steady(self, poses: Poses) -> Poses:
        return self._mapped(cv2.invertAffineTransform(self._motion), poses)

    def steady_pixel(self, pixel: Point) -> np.ndarray:
        back = cv2.invertAffineTransform(self._motion)
        return back[:, :2] @ pixel + back[:, 2] / self._scale

    def _mapped(self, motion: np.ndarray, poses: Poses) -> Poses:
        turn = motion[:, :2]
        return Poses(poses.centres @ turn.T + motion[:, 2] / self._scale, turn @ poses.bases)

    def _copy(self, frame: Photo) -> Photo:
        return cv2.resize(frame, self._copy_size, interpolation=cv2.INTER_LINEAR)

    def _track(self, grey: np.ndarray) -> None:
        if self._corners is None:
            found = cv2.goodFeaturesToTrack(self._key, CORNERS, 0.02, SIDE / 40)
            self._corners = np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2)
        so_far = _after(self._motion, cv2.invertAffineTransform(self._key_motion))
        motion = _movement(self._key, grey, self._corners, so_far, so_far)
        if motion is None:  # a knock takes the picture further than corners can be followed
            shift, _ = cv2.phaseCorrelate(self._key.astype(np.float32), grey.astype(np.float32))
            motion = _movement(self._key, grey, self._corners, so_far, np.column_stack([np.eye(2), shift]))
        self._tracked += 1
        if motion is not None and motion is not so_far:
            self._motion, self.moves = _after(motion, self._key_motion), self.moves + 1
        if motion is None or self._tracked >= KEY_LASTS:
            self._rekey(grey)
        else:
            self._compare_with(grey)

    def _rekey(self, grey: np.ndarray) -> None:
        self._key, self._key_motion, self._tracked = grey, self._motion, 0
        self._corners = None
        self._compare_with(grey)

    def _compare_with(self, grey: np.ndarray) -> None:
        self._last = grey
        self._edges = _above(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, KERNEL), EDGE)
        self._edge_count = max(cv2.countNonZero(self._edges), CORNERS)


def _movement(
    key: np.ndarray, grey: np.ndarray, corners: np.ndarray, so_far: np.ndarray, guess: np.ndarray
) -> np.ndarray | None:
    """From the key to this picture: `so_far` itself if the camera has not moved, None if that is unclear."""
    if len(corners) < LEAST_CORNERS:
        return None
    expected = (corners @ so_far[:, :2].T + so_far[:, 2]).astype(np.float32)
    key = cv2.convertScaleAbs(key, alpha=(cv2.mean(grey)[0] + 1) / (cv2.mean(key)[0] + 1))
    found, status, _ = cv2.calcOpticalFlowPyrLK(
        key,
        grey,
        corners,
        (corners @ guess[:, :2].T + guess[:, 2]).astype(np.float32),
        winSize=(11, 11),
        maxLevel=3,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    enough = max(LEAST_CORNERS, STEADY * len(corners))
    tracked = status.ravel() > 0
    if np.sum(tracked & (np.linalg.norm(found - expected, axis=1) < AGREES / 2)) >= enough:
        return so_far
    if tracked.sum() < enough:
        return None
    motion, agreeing = cv2.estimateAffinePartial2D(
        corners[tracked], found[tracked], ransacReprojThreshold=2 * AGREES
    )
    if motion is None or agreeing.sum() < enough:
        return None
    shifts = corners @ motion[:, :2].T + motion[:, 2] - expected
    if np.abs(shifts).max() < AGREES / 2:
        return so_far
    return motion if _change(key, grey, motion) < EXPLAINS * _change(key, grey, so_far) else so_far


def _change(key: np.ndarray, grey: np.ndarray, motion: np.ndarray) -> float:
    """How much fine detail differs after a movement, with a cap so that one arm cannot outweigh a table."""
    moved = cv2.warpAffine(key, motion, key.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    apart = cv2.subtract(cv2.blur(moved, (2, 2)), cv2.blur(grey, (2, 2)), dtype=cv2.CV_16S)
    detail = cv2.convertScaleAbs(cv2.subtract(apart, cv2.blur(apart, (7, 7))))
    return float(np.mean(np.clip(detail, NOISE, 2 * CHANGED))) - NOISE


def _above(levels: np.ndarray, least: int) -> np.ndarray:
    return cv2.threshold(levels, least, 255, cv2.THRESH_BINARY)[1]


def _after(second: np.ndarray, first: np.ndarray) -> np.ndarray:
    return second @ np.vstack([first, (0, 0, 1)])
