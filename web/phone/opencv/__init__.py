"""Stands in for `cv2` in a browser, where OpenCV has no Python binding.

Each function puts its arguments in the order of OpenCV's own browser build, which does the work. It takes
only the options that the product uses; to use another, add it here.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from web.phone.opencv import dnn as dnn
from web.phone.opencv.bridge import CONTOURS, OUT, Changed, Several, Size, call, constant, scalar
from web.phone.opencv.lacking import IMWRITE_JPEG_QUALITY as IMWRITE_JPEG_QUALITY
from web.phone.opencv.lacking import copyTo as copyTo
from web.phone.opencv.lacking import estimateAffinePartial2D as estimateAffinePartial2D
from web.phone.opencv.lacking import getTextSize as getTextSize
from web.phone.opencv.lacking import goodFeaturesToTrack as goodFeaturesToTrack
from web.phone.opencv.lacking import imencode as imencode
from web.phone.opencv.lacking import phaseCorrelate as phaseCorrelate

Mat = np.ndarray
Pair = Sequence[int]
Color = float | Sequence[float]

INTER_LINEAR, BORDER_CONSTANT, LINE_8 = 1, 0, 8  # needed as defaults, before OpenCV is asked
NO_MASK = np.empty((0, 0), np.uint8)


def __getattr__(name: str) -> int:
    if (value := None if name.startswith("_") else constant(name)) is None:
        raise AttributeError(f"The phone edition has no cv2.{name}. Add it to web/phone/opencv.")
    return value


def addWeighted(src1: Mat, alpha: float, src2: Mat, beta: float, gamma: float) -> Mat:
    return call("addWeighted", src1, alpha, src2, beta, gamma, OUT)[1]


def absdiff(src1: Mat, src2: Mat) -> Mat:
    return call("absdiff", src1, src2, OUT)[1]


def bitwise_and(src1: Mat, src2: Mat) -> Mat:
    return call("bitwise_and", src1, src2, OUT)[1]


def max(src1: Mat, src2: Mat) -> Mat:
    return call("max", src1, src2, OUT)[1]


def min(src1: Mat, src2: Mat) -> Mat:
    return call("min", src1, src2, OUT)[1]


def subtract(src1: Mat, src2: Mat, *, dtype: int = -1) -> Mat:
    return call("subtract", src1, src2, OUT, NO_MASK, dtype)[1]


def convertScaleAbs(src: Mat, *, alpha: float = 1, beta: float = 0) -> Mat:
    return call("convertScaleAbs", src, OUT, alpha, beta)[1]


def countNonZero(src: Mat) -> int:
    return int(np.count_nonzero(src))


def mean(src: Mat) -> tuple[float, ...]:
    return tuple(call("mean", src)[0])


def LUT(src: Mat, lut: Mat) -> Mat:
    return call("LUT", src, lut, OUT)[1]


def split(m: Mat) -> tuple[Mat, ...]:
    return tuple(np.ascontiguousarray(plane) for plane in np.atleast_3d(m).transpose(2, 0, 1))


def merge(mv: Sequence[Mat]) -> Mat:
    return np.dstack(mv)


def flip(src: Mat, flipCode: int) -> Mat:
    return call("flip", src, OUT, flipCode)[1]


def cvtColor(src: Mat, code: int) -> Mat:
    return call("cvtColor", src, OUT, code)[1]


def threshold(src: Mat, thresh: float, maxval: float, type: int) -> tuple[float, Mat]:
    level, mask = call("threshold", src, OUT, thresh, maxval, type)
    return level, mask


def blur(src: Mat, ksize: Pair) -> Mat:
    return call("blur", src, OUT, Size(ksize))[1]


def GaussianBlur(src: Mat, ksize: Pair, sigmaX: float) -> Mat:
    return call("GaussianBlur", src, OUT, Size(ksize), sigmaX)[1]


def morphologyEx(src: Mat, op: int, kernel: Mat) -> Mat:
    return call("morphologyEx", src, OUT, op, kernel)[1]


def pyrDown(src: Mat) -> Mat:
    return call("pyrDown", src, OUT)[1]


def resize(
    src: Mat, dsize: Pair | None, *, fx: float = 0, fy: float = 0, interpolation: int = INTER_LINEAR
) -> Mat:
    return call("resize", src, OUT, Size(dsize or (0, 0)), fx, fy, interpolation)[1]


def remap(
    src: Mat,
    map1: Mat,
    map2: Mat,
    interpolation: int,
    *,
    borderMode: int = BORDER_CONSTANT,
    borderValue: Color = 0,
) -> Mat:
    return call("remap", src, OUT, map1, map2, interpolation, borderMode, scalar(borderValue))[1]


def warpAffine(
    src: Mat, M: Mat, dsize: Pair, *, flags: int = INTER_LINEAR, borderMode: int = BORDER_CONSTANT
) -> Mat:
    return call("warpAffine", src, OUT, M, Size(dsize), flags, borderMode)[1]


def invertAffineTransform(M: Mat) -> Mat:
    return call("invertAffineTransform", M, OUT)[1]


def findContours(image: Mat, mode: int, method: int) -> tuple[list[Mat], Mat | None]:
    _, (points, ends), hierarchy = call("findContours", image, CONTOURS, OUT, mode, method)
    return [points[start:end] for start, end in zip([0, *ends], ends, strict=False)], hierarchy


def connectedComponents(image: Mat) -> tuple[int, Mat]:
    count, labels = call("connectedComponents", image, OUT)
    return count, labels


def connectedComponentsWithStats(image: Mat) -> tuple[int, Mat, Mat, Mat]:
    count, labels, stats, centroids = call("connectedComponentsWithStats", image, OUT, OUT, OUT)
    return count, labels, stats, centroids


def calcOpticalFlowPyrLK(
    prevImg: Mat, nextImg: Mat, prevPts: Mat, nextPts: Mat, *, winSize: Pair, maxLevel: int, flags: int = 0
) -> tuple[Mat, Mat, Mat]:
    criteria = {"type": 3, "maxCount": 30, "epsilon": 0.01}  # OpenCV's default
    points = prevPts.reshape(-1, 1, 2), Changed(nextPts.reshape(-1, 1, 2))
    _, found, status, error = call(
        "calcOpticalFlowPyrLK", prevImg, nextImg, *points, OUT, OUT, Size(winSize), maxLevel, criteria, flags
    )
    return found.reshape(prevPts.shape), status.reshape(-1, 1), error.reshape(-1, 1)


def circle(img: Mat, center: Pair, radius: int, color: Color, thickness: int = 1) -> Mat:
    return _draw("circle", img, _point(center), radius, scalar(color), thickness)


def rectangle(img: Mat, pt1: Pair, pt2: Pair, color: Color, thickness: int = 1) -> Mat:
    return _draw("rectangle", img, _point(pt1), _point(pt2), scalar(color), thickness)


def fillConvexPoly(img: Mat, points: Mat, color: Color) -> Mat:
    return _draw("fillConvexPoly", img, points, scalar(color))


def polylines(
    img: Mat, pts: Sequence[Mat], isClosed: bool, color: Color, thickness: int = 1, lineType: int = LINE_8
) -> Mat:
    return _draw("polylines", img, Several(pts), isClosed, scalar(color), thickness, lineType)


def putText(
    img: Mat,
    text: str,
    org: Pair,
    fontFace: int,
    fontScale: float,
    color: Color,
    thickness: int = 1,
    lineType: int = LINE_8,
) -> Mat:
    return _draw("putText", img, text, _point(org), fontFace, fontScale, scalar(color), thickness, lineType)


def _draw(name: str, img: Mat, *arguments: Any) -> Mat:
    img[...] = call(name, Changed(img), *arguments)[1]
    return img


def _point(point: Pair) -> dict[str, int]:
    return {"x": int(point[0]), "y": int(point[1])}
