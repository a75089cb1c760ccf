"""A camera that the server reads itself: a webcam, a network stream or a video file."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import cv2

from scorer.messages import Message, Refusal
from vision.images.video import video_frames
from vision.read.reading import Photo

SCHEMES = ("http", "https", "rtsp", "rtsps")
PATIENCE = 4000  # milliseconds for a stream to open, and for each frame
RECONNECT = 1.0  # seconds between attempts
WEBCAM_SIZE = (1280, 720)  # asked for; most webcams would give 640 x 480 otherwise
MJPEG = cv2.VideoWriter.fourcc(*"MJPG")


def parse_source(text: str) -> int | str | Path:
    if text.isdecimal() and len(text) < 4:
        return int(text)
    if "://" in text and urlsplit(text).scheme in SCHEMES:
        return text
    if not Path(text).is_file():
        message = Message(
            "A camera is a webcam's number, an http or rtsp address, or a video file that exists."
        )
        raise Refusal(message)
    next(video_frames(Path(text)))  # refuses what is no video
    return Path(text)


class Feed:
    """Its thread drains the camera without pause, so that `newest` never gives a frame that has queued up."""

    def __init__(self, source: int | str | Path) -> None:
        self._source = source
        self._closing = threading.Event()
        self._wanted = threading.Event()
        self._arrived = threading.Event()
        self._frame: Photo | None = None
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)
        self._thread.start()

    def newest(self, timeout: float) -> Photo | None:
        """The next frame that the camera takes, or None if it takes none in time."""
        self._arrived.clear()
        self._wanted.set()
        return self._frame if self._arrived.wait(timeout) else None

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * PATIENCE / 1000)

    def _run(self) -> None:
        if isinstance(self._source, Path):
            self._play(self._source)
            return
        while not self._closing.is_set():
            capture = _opened(self._source)
            try:
                self._drain(capture)
            finally:
                capture.release()
            self._closing.wait(RECONNECT)

    def _drain(self, capture: cv2.VideoCapture) -> None:
        # Each frame of an MJPEG stream stands alone, so those that nobody wants need no decoding.
        packed = (
            isinstance(self._source, str)
            and capture.get(cv2.CAP_PROP_FOURCC) == MJPEG
            and capture.set(cv2.CAP_PROP_FORMAT, -1)
        )

        def frame() -> Photo | None:
            ok, data = capture.retrieve()
            return None if not ok else cv2.imdecode(data, cv2.IMREAD_COLOR) if packed else data

        while not self._closing.is_set() and capture.grab():
            self._offer(frame)

    def _play(self, path: Path) -> None:
        """In real time, from when it is first watched. Its last frame stays, as a table does."""
        while not self._wanted.wait(0.1):
            if self._closing.is_set():
                return
        start = time.monotonic()
        for frame, second, _ in video_frames(path):
            if self._closing.wait(start + second - time.monotonic()):
                return
            self._offer(frame.view)
        while not self._closing.wait(0.1):
            self._offer(frame.view)

    def _offer(self, frame: Callable[[], Photo | None]) -> None:
        if self._wanted.is_set() and (photo := frame()) is not None:
            self._frame = photo
            self._wanted.clear()
            self._arrived.set()


def _opened(source: int | str) -> cv2.VideoCapture:
    if isinstance(source, str):
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, PATIENCE, cv2.CAP_PROP_READ_TIMEOUT_MSEC, PATIENCE]
        return cv2.VideoCapture(source, cv2.CAP_FFMPEG, limits)
    capture = cv2.VideoCapture(source)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WEBCAM_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WEBCAM_SIZE[1])
    return capture
