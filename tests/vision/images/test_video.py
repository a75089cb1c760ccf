import re
import struct
from pathlib import Path

import cv2
import pytest

from scorer.messages import Refusal
from tests.vision.images.videos import RATE, SECONDS, bare_h264, index_first, write_video
from tests.web.calling import SAMPLE_PHOTOS
from vision.images import video
from vision.images.video import PartlyPlayed, has_ffmpeg, is_video, video_frames

pytestmark = pytest.mark.skipif(not has_ffmpeg(), reason="this OpenCV has no FFmpeg")
WHOLE = pytest.approx([frame / RATE for frame in range(RATE * SECONDS)], abs=0.01)


def seconds(path):
    return [second for _, second, _ in video_frames(path)]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (".ts", "00001.MTS"),
        (".ts", "game.ts"),
        (".ts", "game.tod"),
        (".mp4", "game.3gp"),
        (".mp4", "game"),
        (".avi", "game.jpg"),
        (".mkv", "game.download"),
    ],
)
def test_a_video_plays_whatever_it_is_called(tmp_path, kind, name):
    path = write_video(tmp_path / f"made{kind}").rename(tmp_path / name)
    assert (is_video(path), seconds(path)) == (True, WHOLE)


@pytest.mark.parametrize("name", ["game.h264", "game"])
def test_a_bare_stream_gets_its_times_from_the_rate(tmp_path, name):
    (path := tmp_path / name).write_bytes(bare_h264([16] * 25 + [235] * 25))
    bright = [second for frame, second, _ in video_frames(path) if frame.mean() > 128]
    assert (is_video(path), bright[0]) == (True, pytest.approx(1, abs=0.12))


def test_photos_and_text_are_no_videos(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Game of Sunday\n" * 100)
    assert not any(map(is_video, [notes, Path(__file__).parent / "three-circles.heic", tmp_path]))


@pytest.mark.parametrize("kind", [".mp4", ".avi", ".mkv"])
def test_a_file_that_ends_early_plays_and_then_says_so(tmp_path, kind):
    path = write_video(tmp_path / f"game{kind}")
    data = index_first(path.read_bytes()) if kind == ".mp4" else path.read_bytes()
    path.write_bytes(data[: len(data) * 6 // 10])
    played = []
    with pytest.raises(PartlyPlayed, match=r"ends early, at 0:0[23]\.") as raised:
        played.extend(second for _, second, _ in video_frames(path))
    assert raised.value.second == played[-1]


@pytest.mark.parametrize("name", ["game.mp4", "game.mp4.part"])
def test_a_file_that_ends_before_its_index_says_so(tmp_path, name):
    (path := tmp_path / name).write_bytes(write_video(tmp_path / "made.mp4").read_bytes()[:20_000])
    assert is_video(path)
    with pytest.raises(Refusal, match="ends early, and none of it"):
        seconds(path)


def trimmed_video(path):
    data = bytearray(write_video(path).read_bytes())
    struct.pack_into(">I", data, data.rindex(b"elst") + 12, 2000)  # the milliseconds that are shown
    path.write_bytes(data + b"Made with a camera of some brand")
    return path


def test_a_trimmed_video_with_a_makers_note_after_it_is_whole(tmp_path):
    assert seconds(trimmed_video(tmp_path / "game.mp4"))[-1] == pytest.approx(1.9)


def test_the_decoder_alone_takes_a_trimmed_video_for_cut_off_and_a_photo_for_a_video(tmp_path):
    """Once this fails, `containers.py` may no longer be needed."""
    capture = cv2.VideoCapture(str(trimmed_video(tmp_path / "game.mp4")), cv2.CAP_FFMPEG)
    assert sum(iter(capture.grab, False)) < capture.get(cv2.CAP_PROP_FRAME_COUNT) / 2
    assert cv2.VideoCapture(str(SAMPLE_PHOTOS[0]), cv2.CAP_FFMPEG).grab()


def test_a_video_plays_on_past_damage_and_names_the_place(tmp_path):
    path = write_video(tmp_path / "game.mp4")
    data = bytearray(path.read_bytes())
    frames = [found.start() for found in re.finditer(rb"\0\0\x01\xb6", data)]  # MPEG-4's start code
    start, end = frames[25], frames[45]
    data[start:end] = bytes(end - start)
    path.write_bytes(data)
    with pytest.raises(PartlyPlayed, match="damaged at 0:02") as raised:
        seconds(path)
    assert raised.value.second == pytest.approx(5.9)


def test_without_ffmpeg_another_back_end_plays_or_that_is_named(tmp_path, monkeypatch):
    path, real = write_video(tmp_path / "game.avi"), cv2.VideoCapture
    monkeypatch.setattr(video, "has_ffmpeg", lambda: False)
    monkeypatch.setattr(
        cv2,
        "VideoCapture",
        lambda name, api, *_: real(name, cv2.CAP_OPENCV_MJPEG) if api == cv2.CAP_ANY else real(),
    )
    assert len(seconds(path)) == RATE * SECONDS
    with pytest.raises(Refusal, match="has no FFmpeg"):
        seconds(write_video(tmp_path / "game.mkv"))
