"""A camera that the server reads itself: a webcam, a network stream or a video file."""

import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2

from scorer.messages import Message, Refusal
from vision.images.video import video_frames
from vision.read.reading import Photo
from web.host.network_camera import SCHEMES, TIMEOUT, NetworkCamera
from web.host.webcam import Webcam

RECONNECT = 1.0  # seconds between attempts
MJPEG = cv2.VideoWriter.fourcc(*"MJPG")

CameraSource = int | str | Path  # a webcam's number, a stream's address, or a video


def parse_source(text: str) -> CameraSource:
    if text.isdecimal() and len(text) < 4:
        return int(text)
    if "://" in text and text.partition("://")[0].lower() in SCHEMES:
        return text
    if not Path(text).is_file():
        message = Message(
            "A camera is a webcam's number, an http or rtsp address, or a video file that exists."
        )
        raise Refusal(message)
    next(video_frames(Path(text)))  # refuses what is no video
    return Path(text)


class Feed:
    """Its thread drains the camera, so that `newest` never gives a frame that has queued up.

    Make it on the main thread: it opens the camera at once, and only there does macOS ask for permission.
    """

    def __init__(self, source: CameraSource, webcam: Callable[[int], Webcam] = Webcam) -> None:
        self.trouble: Message | None = None  # why no frames come; it is tried again all the same
        self._closing = threading.Event()
        self._wanted = threading.Event()
        self._arrived = threading.Event()
        self._frame: Photo | None = None
        if isinstance(source, Path):
            work = partial(self._play, source)
        else:
            camera = webcam(source) if isinstance(source, int) else NetworkCamera(source)
            work = partial(self._follow, camera, self._open(camera))
        self._thread = threading.Thread(target=work, name="feed", daemon=True)
        self._thread.start()

    def newest(self, timeout: float) -> Photo | None:
        """The next frame that the camera takes, or None if it takes none in time."""
        self._arrived.clear()
        self._wanted.set()
        return self._frame if self._arrived.wait(timeout) else None

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2 * TIMEOUT)

    def _open(self, camera: Webcam | NetworkCamera) -> cv2.VideoCapture | None:
        try:
            capture = camera.open()
        except Refusal as refusal:
            self.trouble = refusal.message
            return None
        self.trouble = None
        return capture

    def _follow(self, camera: Webcam | NetworkCamera, capture: cv2.VideoCapture | None) -> None:
        while True:
            if capture is not None:
                try:
                    self._drain(camera, capture)
                finally:
                    capture.release()
                self.trouble = Message("The camera has stopped sending pictures.")
            if self._closing.wait(RECONNECT):
                return
            capture = self._open(camera)

    def _drain(self, camera: Webcam | NetworkCamera, capture: cv2.VideoCapture) -> None:
        # Each frame of an MJPEG stream stands alone, so those that nobody wants need no decoding.
        packed = (
            isinstance(camera, NetworkCamera)
            and capture.get(cv2.CAP_PROP_FOURCC) == MJPEG
            and capture.set(cv2.CAP_PROP_FORMAT, -1)
        )

        def frame() -> Photo | None:
            ok, data = capture.retrieve()
            return None if not ok else cv2.imdecode(data, cv2.IMREAD_COLOR) if packed else data

        while not self._closing.wait(camera.pause) and capture.grab():
            self._offer(frame)

    def _play(self, path: Path) -> None:
        """In real time, from when it is first watched. Its last frame stays, as a table does."""
        while not self._wanted.wait(0.1):
            if self._closing.is_set():
                return
        start, frame = time.monotonic(), None
        try:
            for frame, second, _ in video_frames(path):
                if self._closing.wait(start + second - time.monotonic()):
                    return
                self._offer(frame.view)
        except Refusal as refusal:
            self.trouble = refusal.message
        while frame is not None and not self._closing.wait(0.1):
            self._offer(frame.view)

    def _offer(self, frame: Callable[[], Photo | None]) -> None:
        if self._wanted.is_set() and (photo := frame()) is not None:
            self._frame = photo
            self._wanted.clear()
            self._arrived.set()
