"""Functions of `cv2` that OpenCV's browser build leaves out."""

from collections.abc import Sequence

import numpy as np

from web.phone.opencv.bridge import OUT, Changed, address, call, parts, scalar

IMWRITE_JPEG_QUALITY = 1
MOST_TRIALS = 300  # pairs of points that may propose a movement


def imencode(ext: str, img: np.ndarray, params: Sequence[int] = ()) -> tuple[bool, np.ndarray]:
    if ext != ".jpg":
        raise ValueError(f"The phone edition writes no {ext} files.")
    quality = dict(zip(params[::2], params[1::2], strict=True)).get(IMWRITE_JPEG_QUALITY, 95)
    rgba = call("cvtColor", img, OUT, parts().constant("COLOR_BGR2RGBA"))[1]
    jpeg = parts().jpeg(address(rgba), img.shape[1], img.shape[0], quality)
    return True, np.frombuffer(jpeg.to_bytes(), np.uint8)


def copyTo(src: np.ndarray, mask: np.ndarray, dst: np.ndarray) -> np.ndarray:
    dst[mask > 0] = src[mask > 0]
    return dst


def getTextSize(text: str, fontFace: int, fontScale: float, thickness: int) -> tuple[tuple[int, int], int]:
    """By writing it, so this is the size of the ink, which is a little less than that of the line."""
    line = 2 + round(40 * fontScale)
    sheet = Changed(np.zeros((2 * line, line * (len(text) + 1)), np.uint8))
    written = call("putText", sheet, text, {"x": 0, "y": line}, fontFace, fontScale, scalar(255), thickness)
    rows, columns = np.nonzero(written[1])
    return (int(columns.max(initial=0)) + 1, line - int(rows.min(initial=line))), int(
        rows.max(initial=line)
    ) - line


def goodFeaturesToTrack(
    image: np.ndarray, maxCorners: int, qualityLevel: float, minDistance: float
) -> np.ndarray | None:
    strength = call("cornerMinEigenVal", image, OUT, 3)[1]
    peaks = strength == call("dilate", strength, OUT, np.ones((3, 3), np.uint8))[1]
    peaks &= strength > qualityLevel * strength.max()
    found = np.argwhere(peaks[1:-1, 1:-1]) + 1
    left = found[np.argsort(-strength[tuple(found.T)], kind="stable"), ::-1]
    corners: list[np.ndarray] = []
    while len(left) and len(corners) < maxCorners:
        corners.append(left[0])
        left = left[1:][((left[1:] - left[0]) ** 2).sum(axis=1) >= minDistance**2]
    return np.array(corners, np.float32).reshape(-1, 1, 2) if corners else None


def phaseCorrelate(src1: np.ndarray, src2: np.ndarray) -> tuple[tuple[float, float], float]:
    cross = np.fft.rfft2(src2) * np.fft.rfft2(src1).conj()
    surface = np.fft.fftshift(np.fft.irfft2(cross / (np.abs(cross) + 1e-9), src1.shape))
    y, x = divmod(int(surface.argmax()), surface.shape[1])
    rows, columns = (
        np.arange(max(0, at - 2), min(size, at + 3)) for at, size in zip((y, x), surface.shape, strict=True)
    )
    around = surface[np.ix_(rows, columns)]
    weight = float(around.sum()) + 1e-12
    centre = around.sum(axis=0) @ columns / weight, around.sum(axis=1) @ rows / weight
    return (float(centre[0]) - src1.shape[1] // 2, float(centre[1]) - src1.shape[0] // 2), weight


def estimateAffinePartial2D(
    from_: np.ndarray, to: np.ndarray, *, ransacReprojThreshold: float = 3
) -> tuple[np.ndarray | None, np.ndarray]:
    """With points as complex numbers, turning and scaling is one multiplication."""
    before, after = (np.reshape(points, (-1, 2)).astype(float) @ np.array([1, 1j]) for points in (from_, to))
    one, other = np.triu_indices(len(before), 1)
    apart = np.flatnonzero(before[one] != before[other])
    if not len(apart):
        return None, np.zeros((len(before), 1), np.uint8)
    tried = apart[np.linspace(0, len(apart) - 1, min(len(apart), MOST_TRIALS)).astype(int)]
    one, other = one[tried], other[tried]
    turns = (after[one] - after[other]) / (before[one] - before[other])
    misses = turns[:, None] * (before - before[one, None]) + after[one, None] - after
    votes = np.abs(misses) <= ransacReprojThreshold
    agreeing = votes[votes.sum(axis=1).argmax()]
    start, end = before[agreeing], after[agreeing]
    spread = start - start.mean()
    turn = (spread.conj() * (end - end.mean())).sum() / (np.abs(spread) ** 2).sum()
    shift = end.mean() - turn * start.mean()
    motion = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return motion, agreeing.astype(np.uint8)[:, None]
