"""Measures blur, and takes away the model's confidence where there is more than it was trained on."""

import numpy as np

from vision.geometry.poses import Poses
from vision.read.patches import Pyramid

# In tile widths, as `measure_blur` measures them. Training goes up to SOFT. At HOPELESS, a clover
# and a circle look the same.
SOFT, HOPELESS = 0.08, 0.12
MOST_DOUBT = 0.8  # share of a shape's odds that is spread evenly; below 1, so the likeliest shape still leads
ENOUGH_TILES = 20  # at most this many are measured, which saves time

_steps = np.linspace(-0.5, 0.5, 25)
CROSS = np.vstack([np.column_stack([_steps, 0 * _steps]), np.column_stack([0 * _steps, _steps])])


def measure_blur(pyramid: Pyramid, poses: Poses) -> float:
    """In tile widths, the spread of the blur that would give the steepest edge on a typical tile."""
    cuts = (
        pyramid.sample(poses[:: 1 + len(poses) // ENOUGH_TILES], CROSS)
        .max(axis=2)
        .reshape(-1, 2, len(_steps))
        .astype(float)
    )
    steepest = np.abs(np.diff(cuts)).max(axis=(1, 2)) * (len(_steps) - 1)
    return float(np.median(np.ptp(cuts, axis=(1, 2)) / (steepest + 1)) / np.sqrt(2 * np.pi))


def doubt_blurred_shapes(shapes: np.ndarray, blur: float) -> np.ndarray:
    """The (n, 6) probabilities of the shapes, moved toward an even guess as the blur grows."""
    doubt = np.interp(blur, (SOFT, HOPELESS), (0, MOST_DOUBT))
    return (1 - doubt) * shapes + doubt * shapes.mean(axis=1, keepdims=True)
