"""Opens videos."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from scorer.messages import Message, Refusal
from vision.read.reading import Photo

VIDEO_SUFFIXES = {".avi", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".webm"}
FRAME_PERIOD = 0.095  # seconds; more than ten frames a second tell the watcher nothing new


def video_frames(path: Path) -> Iterator[tuple[Photo, float, float]]:
    """Each frame worth seeing, its second, and the share of the video since the one before."""
    if not path.is_file():
        raise Refusal(Message("There is no such file."))
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        count, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS) or 30
        now, last, passed = -1 / rate, -float("inf"), 0
        while capture.grab():
            # Phones record at a varying rate, and bare streams carry no times.
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            now, passed = stamp if stamp > now else now + 1 / rate, passed + 1
            if now - last >= FRAME_PERIOD and (frame := capture.retrieve()[1]) is not None:
                yield frame, now, passed / count if count > 0 else 0
                last, passed = now, 0
        if last < 0:
            raise Refusal(Message("This file is not a video that can be played."))
    finally:
        capture.release()
