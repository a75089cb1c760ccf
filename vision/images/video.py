"""Opens videos."""

from collections.abc import Iterator
from pathlib import Path

import cv2

from scorer.messages import Message, Refusal
from vision.images.containers import begins_like_video, is_cut_short
from vision.read.reading import Photo

VIDEO_SUFFIXES = {
    *(".3g2", ".3gp", ".m4v", ".mov", ".mp4"),
    *(".m2ts", ".mpeg", ".mpg", ".mts", ".ts"),
    *(".264", ".265", ".h264", ".h265", ".hevc", ".mjpeg", ".mjpg"),
    *(".avi", ".flv", ".mkv", ".webm", ".wmv"),
}
FRAME_PERIOD = 0.095  # seconds; more than ten frames a second tell the watcher nothing new
MOST_BAD_FRAMES = 1000  # in a row; OpenCV reports a damaged frame as it reports the end
LONGEST_GLITCH = 1.0  # seconds; a shorter loss hides no more than a passing arm does


class PartlyPlayed(Refusal):
    """Raised after the last frame that could be had, which was at `second`."""

    def __init__(self, message: Message, second: float) -> None:
        super().__init__(message)
        self.second = second


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES or begins_like_video(path)


def video_frames(path: Path) -> Iterator[tuple[Photo, float, float]]:
    """Each frame worth seeing, its second, and the share of the video since the one before."""
    try:  # OpenCV would not say why a file cannot be opened
        if not path.is_file():
            raise Refusal(Message("There is no such file."))
        cut_short = is_cut_short(path)
    except OSError as error:
        raise Refusal(Message("The file cannot be opened: %(cause)s.", cause=error.strerror)) from error
    capture = _open_capture(path)
    losses: list[float] = []  # the second of each bad frame
    try:
        count, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS)
        period = 1 / (rate if rate > 0 else 30)
        now, last, passed = -period, -float("inf"), 0
        while (skipped := _grab(capture)) is not None:
            losses += [max(now, 0)] * skipped
            # Phones record at a varying rate, and bare streams carry no times.
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            now, passed = stamp if stamp > now else now + period, passed + 1
            if now - last >= FRAME_PERIOD and (frame := capture.retrieve()[1]) is not None:
                yield frame, now, passed / count if count > 0 else 0
                last, passed = now, 0
    finally:
        capture.release()
    if last < 0:
        raise Refusal(_why_unplayable(cut_short))
    if cut_short:
        message = Message("The file ends early, at %(time)s. Copy it again.", time=minutes_and_seconds(last))
        raise PartlyPlayed(message, last)
    if len(losses) * period > LONGEST_GLITCH:
        time = minutes_and_seconds(losses[0])
        raise PartlyPlayed(Message("The video is damaged at %(time)s, and a part is lost.", time=time), last)


def minutes_and_seconds(second: float) -> str:
    return "{}:{:02}".format(*divmod(int(second), 60))


def has_ffmpeg() -> bool:
    """Some wheels of OpenCV lack it, and have only the system's own player."""
    return cv2.videoio_registry.hasBackend(cv2.CAP_FFMPEG)


def _open_capture(path: Path) -> cv2.VideoCapture:
    # One decoding thread keeps ahead of the watcher, and more cost a quarter more processor time.
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    return capture if capture.isOpened() else cv2.VideoCapture(str(path.resolve()), cv2.CAP_ANY)


def _grab(capture: cv2.VideoCapture) -> int | None:
    """Goes on to the next good frame, and tells how many bad ones came first. None at the end."""
    return next((skipped for skipped in range(MOST_BAD_FRAMES) if capture.grab()), None)


def _why_unplayable(cut_short: bool) -> Message:
    if cut_short:
        return Message("The file ends early, and none of it can be played. Copy it again.")
    if not has_ffmpeg():
        return Message("This computer's OpenCV has no FFmpeg and cannot play this file. Try an MP4.")
    return Message("This file is not a video that can be played.")
