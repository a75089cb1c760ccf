"""Watches small copies of the frames: what moves, where arms are, and which side they come from."""

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo

SIDE = 160  # pixels along a small frame
CHANGE = 12  # grey levels, after TONES; above a dim webcam's noise at this size
TREMOR = 0.2  # share of an edge's contrast that may change as well, for a table that trembles
STIR = 4  # changed pixels that count as movement
RESTLESS = 0.05  # share of the pixels around a tile; fewer may change by noise
ARM_AREA = 0.006  # share of the frame
UPHEAVAL = 0.4  # share of the frame's border; when more differs, the camera or the light has changed
LEFT_LYING = 4.0  # seconds after which something still is part of the table
TONES = (255 * (np.arange(256) / 255) ** 0.7).astype(np.uint8)
KERNEL = np.ones((3, 3), np.uint8)


class Watcher:
    def __init__(self, frame: Photo, now: float) -> None:
        self.size = frame.shape[:2]
        self._scale = SIDE / max(self.size)
        self._last = self._small(frame)
        self._table = self._last.copy()  # without arms
        self._beneath = self._last.copy()  # the same, before the last thing was left lying on it
        shape = self._last.shape[:2]
        self._moved_at = np.full(shape, now - LEFT_LYING)
        self._arms = np.zeros(shape, bool)
        self._sides = np.full(shape, np.nan)  # of the last arm over each pixel, in radians
        self._border = np.ones(shape, bool)
        self._border[2:-2, 2:-2] = False
        self._upheaval = False
        self.stirred_at = now

    @property
    def has_arms(self) -> bool:
        return bool(self._arms.any())

    def see(self, frame: Photo, now: float) -> None:
        small = self._small(frame)
        moving = _differs(small, _lit_like(self._last, small))
        self._last = small
        if np.count_nonzero(moving) >= STIR:
            self.stirred_at = now
            self._moved_at[moving] = now
        elif not self.has_arms and not self._upheaval:
            # Too slow to see between two frames, such as daylight, or too quick, such as a cut.
            if np.count_nonzero(_differs(small, self._table)) < STIR:
                return
            self.stirred_at = now
        self._find_arms(small, now)

    def calm(self, poses: Poses, reach: float, since: float) -> np.ndarray:
        """For each tile, whether no arm is within `reach` tile widths and nothing there moved `since`."""
        return np.array(
            [
                not self._arms[at].any() and np.mean(self._moved_at[at] > since) < RESTLESS
                for at in self._around(poses, reach)
            ],
            bool,
        )

    def side(self, poses: Poses) -> float | None:
        """Where the arm that was last over these tiles came from, as an angle in the picture."""
        # Skin can match a wooden table so well that only the sleeve shows.
        for reach in (0.8, 3, 8):
            sides = np.concatenate([self._sides[at].ravel() for at in self._around(poses, reach)])
            if len(sides := sides[~np.isnan(sides)]):
                mean = np.exp(1j * sides).mean()
                return float(np.angle(mean)) if abs(mean) > 0.8 else None
        return None

    def forget_sides(self) -> None:
        self._sides[~self._arms] = np.nan

    def _small(self, frame: Photo) -> Photo:
        height, width = (max(8, round(side * self._scale)) for side in self.size)
        rough = cv2.resize(frame, (3 * width, 3 * height), interpolation=cv2.INTER_LINEAR)
        return cv2.LUT(cv2.resize(rough, (width, height), interpolation=cv2.INTER_AREA), TONES)

    def _find_arms(self, small: Photo, now: float) -> None:
        """An arm is what differs from the table and reaches in from the edge of the frame."""
        strange = _differs(small, _lit_like(self._table, small)) & _differs(
            small, _lit_like(self._beneath, small)
        )
        solid = cv2.morphologyEx(strange.astype(np.uint8), cv2.MORPH_CLOSE, KERNEL)
        solid = cv2.morphologyEx(solid, cv2.MORPH_OPEN, KERNEL)
        self._arms[:] = False
        self._upheaval = strange[self._border].mean() > UPHEAVAL and self._moved_at.max() > now - 0.25
        if self._upheaval:
            return
        if strange[self._border].mean() > UPHEAVAL:
            self._table, self._beneath = small.copy(), small.copy()
            return
        _, labels, stats, middles = cv2.connectedComponentsWithStats(solid)
        for label in np.unique(labels[self._border]):
            if label and stats[label, cv2.CC_STAT_AREA] > ARM_AREA * labels.size:
                blob = labels == label
                if np.count_nonzero(self._moved_at[blob] > now - LEFT_LYING) < STIR:
                    self._beneath = self._table.copy()
                else:
                    self._arms |= blob
                    self._sides[blob] = self._direction(blob, middles[label])
        # An arm's fingers and shadow fall outside its blob, and must not be taken for table either.
        busy = cv2.dilate(self._arms.astype(np.uint8), KERNEL, iterations=4).astype(bool)
        still = ~busy & (self._moved_at < now)
        np.copyto(self._table, small, where=still[..., None])

    def _direction(self, blob: np.ndarray, middle: np.ndarray) -> float:
        """Halfway between where the arm enters and where it points back to; each varies with its aim."""
        y, x = np.nonzero(blob & self._border)
        height, width = blob.shape
        entry = complex(x.mean() / width - 0.5, y.mean() / height - 0.5)
        along = complex(x.mean() - middle[0], y.mean() - middle[1])
        return float(np.angle(entry / (abs(entry) + 1e-6) + along / (abs(along) + 1e-6)))

    def _around(self, poses: Poses, reach: float) -> list[tuple[slice, slice]]:
        radii = (reach * poses.sizes * self._scale + 1)[:, None]
        limit = np.array(self._arms.shape[::-1])
        lows = np.clip(poses.centres * self._scale - radii, 0, limit - 1).astype(int)
        highs = np.clip(poses.centres * self._scale + radii + 1, lows + 1, limit).astype(int)
        return [
            (slice(top, bottom), slice(left, right))
            for (left, top), (right, bottom) in zip(lows, highs, strict=True)
        ]


def _differs(one: Photo, other: Photo) -> np.ndarray:
    edges = cv2.morphologyEx(one, cv2.MORPH_GRADIENT, KERNEL)
    blue, green, red = cv2.split(cv2.addWeighted(cv2.absdiff(one, other), 1, edges, -TREMOR, 0))
    return cv2.max(cv2.max(blue, green), red) > CHANGE


def _lit_like(table: Photo, frame: Photo) -> Photo:
    """A camera adjusts its exposure whenever an arm comes in."""
    gains = np.median((frame[::8, ::8] + 4.0) / (table[::8, ::8] + 4.0), axis=(0, 1))
    return cv2.transform(table, np.diag(gains))
