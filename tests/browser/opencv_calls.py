"""One call of each function of `cv2` that the phone edition offers. Both editions run this file."""

import cv2
import numpy as np

from vision.read.model import NETWORK_FILE, WEIGHTS
from vision.read.patches import FOLDED

Y, X = np.mgrid[:72, :96].astype(np.float32)
CORNERS = np.array([(20, 12), (70, 15), (50, 40), (15, 55), (80, 58)], np.float32)
MOTION = np.array([[0.99, -0.02, 2.0], [0.02, 0.99, -1.0]])
POLYGON = CORNERS[:3].astype(np.int32)


def spots(dx=0.0, dy=0.0):
    hills = (
        (250 - 30 * number) * np.exp(-((X - x - dx) ** 2 + (Y - y - dy) ** 2) / 20)
        for number, (x, y) in enumerate(CORNERS)
    )
    return sum(hills).round().astype(np.uint8)


GREY, MOVED = spots(), spots(2, 1)
COLOR, MASK = np.dstack([GREY, MOVED, X.astype(np.uint8)]), (GREY > 60).astype(np.uint8)
TARGETS = (CORNERS @ MOTION[:, :2].T + MOTION[:, 2]).astype(np.float32)
ONE_ASTRAY = np.vstack([TARGETS[:-1], TARGETS[-1:] + 9])


def network():
    net = cv2.dnn.readNetFromONNX(np.fromfile(WEIGHTS / NETWORK_FILE, np.uint8))
    net.setInput(np.sin(np.arange(8 * np.prod(FOLDED), dtype=np.float32)).reshape(8, *FOLDED))
    return net.forward()


def written():
    return cv2.putText(0 * GREY, "R dia", (5, 40), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255,), 1, cv2.LINE_AA)


# By name: the call, and by how much a number may differ from the computer's.
CALLS = {
    "absdiff": (lambda: cv2.absdiff(GREY, MOVED), 0),
    "addWeighted": (lambda: cv2.addWeighted(GREY, 0.5, MOVED, 0.25, 3), 1),
    "bitwise_and": (lambda: cv2.bitwise_and(GREY, MOVED), 0),
    "blur": (lambda: cv2.blur(GREY.astype(np.int16), (2, 3)), 1),
    "calcOpticalFlowPyrLK": (
        lambda: cv2.calcOpticalFlowPyrLK(
            GREY,
            MOVED,
            CORNERS,
            CORNERS + 1,
            winSize=(11, 11),
            maxLevel=3,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )[:2],
        0.02,
    ),
    "circle": (lambda: cv2.circle(GREY.copy(), (30, 20), 9, (7,), cv2.FILLED), 0),
    "connectedComponents": (lambda: cv2.connectedComponents(MASK), 0),
    "connectedComponentsWithStats": (lambda: cv2.connectedComponentsWithStats(MASK), 1e-6),
    "convertScaleAbs": (lambda: cv2.convertScaleAbs(GREY, alpha=1.2), 1),
    "copyTo": (lambda: cv2.copyTo(COLOR, MASK, 0 * COLOR), 0),
    "countNonZero": (lambda: cv2.countNonZero(MASK), 0),
    "cvtColor": (lambda: cv2.cvtColor(COLOR[::2, ::-1], cv2.COLOR_BGR2GRAY), 1),
    "dnn": (network, 1e-3),
    "estimateAffinePartial2D": (
        lambda: cv2.estimateAffinePartial2D(CORNERS, ONE_ASTRAY, ransacReprojThreshold=1),
        1e-3,
    ),
    "fillConvexPoly": (lambda: cv2.fillConvexPoly(0 * GREY, POLYGON, (1,)), 0),
    "findContours": (lambda: cv2.findContours(MASK, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0], 0),
    "flip": (lambda: cv2.flip(COLOR, 1), 0),
    "GaussianBlur": (lambda: cv2.GaussianBlur(COLOR, (3, 3), 0.7), 1),
    "getTextSize": (lambda: cv2.getTextSize("R dia", cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)[0], 6),
    "goodFeaturesToTrack": (lambda: cv2.goodFeaturesToTrack(GREY, 4, 0.02, 12), 1),
    "imencode": (lambda: cv2.imencode(".jpg", COLOR, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].ravel()[:10], 0),
    "invertAffineTransform": (lambda: cv2.invertAffineTransform(MOTION), 1e-9),
    "LUT": (lambda: cv2.LUT(COLOR, np.arange(256, dtype=np.float32) / 4), 0),
    "max": (lambda: cv2.max(GREY, MOVED), 0),
    "mean": (lambda: cv2.mean(COLOR), 1e-6),
    "merge": (lambda: cv2.merge([GREY, MOVED, MASK]), 0),
    "min": (lambda: cv2.min(COLOR, COLOR[::-1]), 0),
    "morphologyEx": (lambda: cv2.morphologyEx(GREY, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), 0),
    "phaseCorrelate": (lambda: cv2.phaseCorrelate(GREY.astype("f"), spots(7, -4).astype("f"))[0], 0.2),
    "polylines": (lambda: cv2.polylines(COLOR.copy(), [POLYGON], True, (1, 2, 3), 2), 0),
    "putText": (lambda: np.argwhere(written() > 127).mean(axis=0), 2),
    "pyrDown": (lambda: cv2.pyrDown(COLOR), 0),
    "rectangle": (lambda: cv2.rectangle(COLOR.copy(), (3, 4), (20, 9), (1, 2, 3), cv2.FILLED), 0),
    "remap": (lambda: cv2.remap(COLOR, X * 1.25, Y + 0.5, cv2.INTER_LINEAR, borderValue=(9, 8, 7)), 1),
    "resize": (lambda: cv2.resize(COLOR, None, fx=0.5, fy=0.25, interpolation=cv2.INTER_AREA), 1),
    "split": (lambda: cv2.split(COLOR), 0),
    "subtract": (lambda: (cv2.subtract(GREY, MOVED), cv2.subtract(GREY, MOVED, dtype=cv2.CV_16S)), 0),
    "threshold": (lambda: cv2.threshold(GREY, 44, 255, cv2.THRESH_BINARY), 0),
    "warpAffine": (lambda: cv2.warpAffine(GREY, MOTION, (50, 40), borderMode=cv2.BORDER_REPLICATE), 2),
}


def outcome(name):
    """Each part of the result, as the type of its numbers and a list of them."""
    result = CALLS[name][0]()
    parts = result if isinstance(result, tuple | list) else [result]
    return [[str(getattr(part, "dtype", "")), np.asarray(part).tolist()] for part in parts]
