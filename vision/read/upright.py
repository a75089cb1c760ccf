"""Reads a photo that may be on its side or upside down.

The model tells the top of a cube from its front only in a picture that is the right way up. There, fronts
lie below their tops, tiles grow toward the bottom, and they are wider than high.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from vision.geometry.poses import distortion
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.reader import read_searched
from vision.read.reading import Group, Photo, Reading, may_stand, poses_of
from vision.read.search import SAME_CELL, TileSearch, near, search
from vision.read.surroundings import SAME_INK, tints

# In tile widths, from the middle of a top to that of its flank.
FLANK_NEAREST, FLANK_FURTHEST, FLANK_BELOW = 0.4, 1.3, 0.3
NARROW = 0.3  # summed squares of the tiles' heights in the frame; with less, their sizes show no trend
# The weights of the signs in a score, fitted to pictures of cubes.
FLANKS_WEIGHT, GROWTH_WEIGHT, TALLNESS_WEIGHT, DOUBT_WEIGHT = 2.4, 6, 28, 6
PLAINLY_UPRIGHT = 4  # a score that a turned picture hardly ever reaches
SUSPECT = -0.7  # one that a clean picture of flat tiles stays above
SOME_SIGN = 1  # the least that must speak for turning a picture; fewer doubts alone may be luck
ANY_FLANK = 0.15  # summed probability; with less, the picture shows no cubes


class UprightSigns(NamedTuple):
    """The evidence that a picture is the right way up."""

    geometry: float  # above 0 if flanks, sizes and foreshortening speak for it
    doubt: float  # of the tiles that were found; a flank that passes for a tile is a doubtful one
    flanks: float  # how many blobs are the flanks of cubes

    @property
    def score(self) -> float:
        return self.geometry - DOUBT_WEIGHT * self.doubt


@dataclass(frozen=True, slots=True)
class UprightReading:
    """A photo after `quarters` turns to the left, and what was read in it."""

    quarters: int
    pyramid: Pyramid
    reading: Reading
    signs: UprightSigns

    @property
    def to_photo(self) -> np.ndarray:
        """3 x 3, from its homogeneous pixels to those of the photo as it was given."""
        right, bottom = np.subtract(self.pyramid.size, 1)
        rows = (
            ((1, 0, 0), (0, 1, 0)),
            ((0, -1, bottom), (1, 0, 0)),
            ((-1, 0, right), (0, -1, bottom)),
            ((0, 1, 0), (-1, 0, right)),
        )
        return np.array([*rows[self.quarters], (0, 0, 1)], float)

    def in_photo(self, group: Group) -> Group:
        """The sightings, where they lie in the photo as it was given."""
        if not self.quarters:
            return group
        turn, shift = self.to_photo[:2, :2], self.to_photo[:2, 2]
        return {
            cell: replace(seen, pixel=tuple((turn @ seen.pixel + shift).tolist()), basis=turn @ seen.basis)
            for cell, seen in group.items()
        }

    @property
    def reading_in_photo(self) -> Reading:
        width, height = self.reading.size
        size = (height, width) if self.quarters % 2 else (width, height)
        return replace(self.reading, groups=tuple(map(self.in_photo, self.reading.groups)), size=size)


def read_upright(photo: Photo, model: Model) -> UprightReading:
    """An ordinary photo is read once. Only one that gives cause for doubt is read the other ways up too."""
    given = best = _read_turned(photo, model, 0)
    if given.signs.flanks < ANY_FLANK and given.signs.score > SUSPECT:
        return given
    for quarters in (2, 1, 3):
        if best.signs.score > PLAINLY_UPRIGHT:
            break
        turned = _read_turned(photo, model, quarters)
        if turned.signs.geometry > SOME_SIGN and turned.signs.score > best.signs.score:
            best = turned
    return best


def _read_turned(photo: Photo, model: Model, quarters: int) -> UprightReading:
    pyramid = Pyramid(np.ascontiguousarray(np.rot90(photo, quarters)))
    searched = search(pyramid, model)
    reading = read_searched(pyramid, model, searched)
    return UprightReading(quarters, pyramid, reading, _signs(searched, reading))


def _signs(searched: TileSearch, reading: Reading) -> UprightSigns:
    blobs = searched.finds + searched.rejected
    lying = [seen for group in reading.groups if not may_stand(group) for seen in group.values()]
    rows = [seen for group in reading.groups if len(group) > 1 for seen in group.values()]
    flank = blobs.on_edge * ~near(blobs.poses, poses_of(lying + rows), SAME_CELL)
    if not lying:
        return UprightSigns(0, 0, float(flank.sum()))
    tops = poses_of(lying)
    offsets = (blobs.poses.centres - tops.centres[:, None]) / tops.sizes[:, None, None]
    apart = np.linalg.norm(offsets, axis=2)
    top_tints = tints(np.array([seen.ink[:3] for seen in lying]))
    same_ink = np.linalg.norm(top_tints[:, None] - tints(searched.inks[:, :3]), axis=2) < SAME_INK
    paired = same_ink & (apart > FLANK_NEAREST) & (apart < FLANK_FURTHEST)
    below = (paired & (offsets[..., 1] > FLANK_BELOW)).any(axis=0)
    balance = flank @ np.where(below, 1, -1 * paired.any(axis=0))

    sizes, wideness, _ = distortion(tops.bases).T
    heights = (tops.centres[:, 1] - tops.centres[:, 1].mean()) / max(reading.size)
    growth = heights @ sizes / (heights @ heights + NARROW)
    geometry = (
        FLANKS_WEIGHT * np.sign(balance) * np.sqrt(abs(balance))
        + GROWTH_WEIGHT * np.clip(growth, -1, 1)
        + TALLNESS_WEIGHT * min(np.median(wideness), 0)
    )
    doubt = sum(max(0, 1 - seen.presence) for group in reading.groups for seen in group.values())
    return UprightSigns(float(geometry), float(np.sqrt(doubt)), float(flank @ paired.any(axis=0)))
