"""Cuts squares out of a photo and straightens them. Training and reading both cut here."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from vision.geometry.poses import Poses, distortion, homogeneous
from vision.read.reading import Photo

PATCH = 32  # pixels across, which is what the network was trained on
SHARP_ENOUGH = 20  # pixels across a tile; patches come from the smallest copy that still has this many
WORKING_SIDE = 1000  # pixels; the whole picture is surveyed in the first halving that is no larger
OUTSIDE = (110, 110, 110)  # BGR of what lies beyond the frame: a grey that is neither tile nor ink

# Fine in the middle and coarse at the rim: the tile fills half the patch, and the rest shows most of
# its neighbours, which is what tells a top from a flank and a tile from a hole.
_even = np.linspace(-1, 1, PATCH)
_steps = 0.8 * _even + 0.55 * _even**3
PATCH_POINTS = np.stack(np.meshgrid(_steps, _steps), axis=-1).reshape(-1, 2)
TONES = np.sqrt(np.arange(256, dtype=np.float32) / 255)  # spreads the darks, where purple on black lives
FACE = slice(PATCH // 4, 3 * PATCH // 4)
FOLDED = (12, PATCH // 2, PATCH // 2)  # the shape that `folded` gives each patch


class Pyramid:
    """A photo and its halvings, made when first needed. Pixel p of one is pixel 2p of the one before."""

    def __init__(self, photo: Photo) -> None:
        self.size = (photo.shape[1], photo.shape[0])
        self._planes: dict[int, Sequence[np.ndarray]] = {}
        self._images = {0: photo}

    def planes(self, level: int) -> Sequence[np.ndarray]:
        """Blue, green and red. OpenCV halves them faster one by one."""
        if not level:
            return cv2.split(self._images[0])  # not kept, as they are as large as the photo
        if level not in self._planes:
            self._planes[level] = (
                cv2.split(cv2.pyrDown(self._images[0]))  # the same, without a copy of a large photo
                if level == 1 < self.working_level
                else [cv2.pyrDown(plane) for plane in self.planes(level - 1)]
            )
        return self._planes[level]

    def image(self, level: int) -> np.ndarray:
        """The copy at that level, in the form that `sample` takes."""
        if level not in self._images:
            self._images[level] = interleaved(self.planes(level))
        return self._images[level]

    @property
    def working_level(self) -> int:
        return self.level_within(WORKING_SIDE)

    @cached_property
    def overview(self) -> np.ndarray:
        """(k, 3): colours from all over the photo, each channel sorted by itself."""
        return np.sort(
            [plane[::16, ::16].ravel() for plane in self.planes(self.working_level)], kind="stable"
        ).T

    @property
    def bright(self) -> np.ndarray:
        """The BGR of the photo's brightest tenth, which a lamp or a glint alone does not fill."""
        return self.overview[len(self.overview) * 9 // 10]

    def level_within(self, side: int) -> int:
        return max(0, math.ceil(math.log2(max(self.size) / side)))

    def sample(self, poses: Poses, points: np.ndarray, sharpness: int = SHARP_ENOUGH) -> np.ndarray:
        """(n, k, 3) uint8: the colour at each of (k, 2) points on each tile."""
        colors = np.empty((len(poses), len(points), 3), np.uint8)
        levels = np.log2(np.maximum(poses.detail / sharpness, 1)).astype(int)
        frames, spots = _frames(poses), homogeneous(points, np.float32)
        for level in set(levels.tolist()):
            chosen = levels == level
            colors[chosen] = _sampled(self.image(level), frames[chosen] * 0.5**level, spots)
        return colors


def interleaved(planes: Sequence[np.ndarray]) -> np.ndarray:
    """With a fourth channel that means nothing, because OpenCV samples four twice as fast as three."""
    return cv2.merge([*planes, planes[0]])


def sample(image: np.ndarray, poses: Poses, points: np.ndarray, scale: float = 1) -> np.ndarray:
    """As `Pyramid.sample`, from one image that is `scale` times the size of the photo."""
    return _sampled(image, _frames(poses) * scale, homogeneous(points, np.float32))


def _frames(poses: Poses) -> np.ndarray:
    """(n, 2, 3): from a homogeneous point on each tile to its pixel."""
    return np.concatenate([poses.bases, poses.centres[..., None]], axis=2, dtype=np.float32)


def _sampled(image: np.ndarray, frames: np.ndarray, spots: np.ndarray) -> np.ndarray:
    found = cv2.remap(
        image, frames[:, 0] @ spots, frames[:, 1] @ spots, cv2.INTER_LINEAR, borderValue=OUTSIDE
    )
    return cv2.cvtColor(found, cv2.COLOR_BGRA2BGR) if found.shape[2:] == (4,) else found


def cut(pyramid: Pyramid, poses: Poses) -> np.ndarray:
    """(n, PATCH, PATCH, 3) uint8."""
    return pyramid.sample(poses, PATCH_POINTS).reshape(-1, PATCH, PATCH, 3)


def pose_facts(poses: Poses, on_grid: bool) -> np.ndarray:
    """(n, 4): what straightening hides (size, foreshortening), and whether the pose is a tile's own."""
    size, along, between = distortion(poses.bases.swapaxes(1, 2)).T
    return np.column_stack([np.minimum(size, 4) - 3.3, 4 * along, 4 * between, np.full(len(poses), on_grid)])


def prepare(patches: np.ndarray, facts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The network's inputs: (n, 3, PATCH, PATCH) of even exposure, and `pose_facts` with the exposure."""
    planes = np.ascontiguousarray(patches.transpose(0, 3, 1, 2))
    tones = cv2.LUT(planes.reshape(len(patches), -1), TONES).reshape(planes.shape)
    face = tones[:, :, FACE, FACE].reshape(len(patches), -1)
    mean = np.einsum("ij->i", face) / face.shape[1]
    face -= mean[:, None]
    spread = np.sqrt(np.einsum("ij,ij->i", face, face) / face.shape[1])
    tones -= mean[:, None, None, None]
    tones *= 1 / (spread + 0.04)[:, None, None, None]
    return tones, np.column_stack([facts, 4 * mean - 2, 10 * spread - 1.5]).astype(np.float32)


def folded(tones: np.ndarray) -> np.ndarray:
    """Each square of four pixels as one pixel of twelve channels, which the network takes in much faster."""
    return tones.reshape(-1, 3, PATCH // 2, 2, PATCH // 2, 2).transpose(0, 1, 3, 5, 2, 4).reshape(-1, *FOLDED)
