"""What the picture does while somebody moves the camera."""

from dataclasses import replace
from math import sin

import cv2
import numpy as np

from lab.render.viewpoint import Viewpoint
from vision.read.reading import Photo

PULL_TIME = 2.0  # seconds that it takes to move the camera back
SHAKE = 1.5  # degrees by which it turns in the hand meanwhile
LIFT_TIME = 0.8  # seconds that it takes to pick the phone up, and again to put it down
HELD_ZOOM = 4.0  # times as large as things are, close before a phone in the hand
HELD_BLUR = 1 / 16  # in widths of the frame: nothing is in focus
HELD_TURN = 25  # degrees by which it swings


def pulled_back(picture: Photo, near: Viewpoint, far: Viewpoint, elapsed: float) -> Photo:
    """`picture` is the one from `far`, where the camera arrives when `PULL_TIME` has elapsed."""
    share = elapsed / PULL_TIME
    if share >= 1:
        return picture
    way = share**2 * (3 - 2 * share)
    x, y = np.add(near.target, way * np.subtract(far.target, near.target))
    view = replace(
        far,
        scale=near.scale + way * (far.scale - near.scale),
        target=(x, y),
        azimuth=near.azimuth + way * (far.azimuth - near.azimuth),
        roll=far.roll + SHAKE * sin(4 * np.pi * share),
    )
    to_view = view.matrix[:, [0, 1, 3]] @ np.linalg.inv(far.matrix[:, [0, 1, 3]])
    return cv2.blur(cv2.warpPerspective(picture, to_view, far.size, borderMode=cv2.BORDER_REPLICATE), (3, 3))


def in_hand(picture: Photo, time: float, at: float, until: float) -> Photo:
    """`picture` is the one from the phone's stand. It is held from `at` to `until`, and swings about."""
    away = min(1, (min(time - at, until - time) + LIFT_TIME) / LIFT_TIME)
    if away <= 0:
        return picture
    height, width = picture.shape[:2]
    shrink = 1 + away * HELD_BLUR * width / 4
    small = cv2.resize(picture, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    pivot = (0.15 + 0.1 * sin(0.9 * time)) * small.shape[1], (0.8 + 0.1 * sin(1.3 * time)) * small.shape[0]
    swing = cv2.getRotationMatrix2D(pivot, away * HELD_TURN * sin(0.7 * time), 1 + away * (HELD_ZOOM - 1))
    small = cv2.warpAffine(small, swing, small.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(cv2.blur(small, (5, 5)), (width, height))
