"""The server's own cameras. Webcams are mocked; network cameras are small servers on loopback."""

import os
import socket
import socketserver
import threading
import time
from contextlib import closing, contextmanager
from functools import partial

import cv2
import numpy as np
import pytest

from scorer.messages import Refusal
from tests.vision.images.videos import write_video
from vision.images.video import has_ffmpeg
from web.host.feed import Feed, parse_source
from web.host.webcam import Webcam

FRAME = np.full((48, 64, 3), 200, np.uint8)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Computer:
    """Its webcams answer each grab at once, as DirectShow does."""

    def __init__(self, folder, plugged=(), busy=(), system="win32"):
        self.plugged, self.busy = set(plugged), set(busy)
        self.opened, self.grabs = [], []
        self.webcam = partial(Webcam, connect=partial(Capture, self), system=system, devices=folder)


class Capture:
    def __init__(self, computer, number):
        self.computer, self.number = computer, number
        computer.opened.append((number, threading.current_thread()))

    def isOpened(self):
        return self.number in self.computer.plugged

    def grab(self):
        self.computer.grabs.append(time.monotonic())
        return self.isOpened() and self.number not in self.computer.busy

    def retrieve(self):
        return True, FRAME

    def set(self, *setting):
        return True

    def release(self):
        self.number = None


def test_a_webcam_is_opened_once_by_the_thread_that_starts_it(tmp_path):
    computer = Computer(tmp_path, plugged=[0, 1])
    with closing(Feed(1, computer.webcam)) as feed:
        assert (feed.newest(30) is FRAME, feed.trouble) == (True, None)
    assert computer.opened == [(1, threading.main_thread())]


def test_grabs_that_return_at_once_are_paced(tmp_path):
    computer = Computer(tmp_path, plugged=[0])
    with closing(Feed(0, computer.webcam)):
        wait_until(lambda: len(computer.grabs) > 20)
    # A slow computer only widens the gaps.
    assert computer.grabs[20] - computer.grabs[0] > 10 * Webcam.pause


WEBCAMS = {
    "a wrong number": ({"plugged": [0, 2]}, "no webcam 1. Other webcams here: --camera 0, --camera 2."),
    "in use": ({"plugged": [1], "busy": [1]}, "Webcam 1 gives no picture. Is another program using it?"),
    "refused by macOS": ({"system": "darwin"}, "use the camera in the system's privacy settings."),
    "none on Linux": ({"system": "linux"}, "There is no webcam 1."),
}


@pytest.mark.parametrize(("state", "cause"), WEBCAMS.values(), ids=WEBCAMS)
def test_a_webcam_that_fails_names_the_cause_at_once(tmp_path, state, cause):
    with closing(Feed(1, Computer(tmp_path, **state).webcam)) as feed:
        assert str(feed.trouble).endswith(cause)


@pytest.mark.parametrize(("allowed", "cause"), [(True, "another program"), (False, "group “video”")])
def test_linux_tells_a_busy_webcam_from_a_forbidden_one(tmp_path, monkeypatch, allowed, cause):
    (tmp_path / "video0").touch()
    monkeypatch.setattr(os, "access", lambda *_: allowed)  # no mode would keep root out
    with pytest.raises(Refusal, match=cause):
        Computer(tmp_path, system="linux").webcam(0).open()


def test_a_webcam_is_found_when_plugged_in_and_missed_when_pulled(tmp_path):
    computer = Computer(tmp_path, plugged=[0])
    with closing(Feed(1, computer.webcam)) as feed:
        wait_until(lambda: [number for number, _ in computer.opened].count(1) > 1)
        computer.plugged.add(1)
        assert (feed.newest(30) is FRAME, feed.trouble) == (True, None)
        computer.plugged.remove(1)
        wait_until(lambda: feed.trouble)
    assert [number for number, _ in computer.opened].count(0) == 1


@contextmanager
def camera(answer):
    """Gives every request the same answer, in the request's own protocol."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            protocol = self.rfile.readline().split()[-1]
            while self.rfile.readline().strip():
                pass
            self.wfile.write(protocol + f" {answer}\r\nCSeq: 1\r\nContent-Length: 0\r\n\r\n".encode())

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


STREAMS = {
    "no login": ("http://", "401 Unauthorized", "wants a login (401). Give it as http://NAME:PASSWORD@"),
    "no login for RTSP": ("RTSP://", "401 Unauthorized", "Give it as rtsp://NAME:PASSWORD@"),
    "a wrong password": ("http://ann:secret@", "401 Unauthorized", "refuses access (401)"),
    "forbidden": ("rtsp://ann:secret@", "403 Forbidden", "refuses access (403)"),
    "a wrong path": ("http://", "404 Not Found", "no video at this address (404)"),
    "the camera's own page": ("http://", "200 OK\r\nContent-Type: text/html", "shows a web page"),
    "another service": ("http://", "hello there", "does not speak http"),
    "nothing in it": ("http://", "200 OK", "no video that can be played" if has_ffmpeg() else "no FFmpeg"),
}


@pytest.mark.parametrize(("start", "answer", "cause"), STREAMS.values(), ids=STREAMS)
def test_a_stream_that_fails_names_the_cause_but_not_the_password(start, answer, cause):
    with camera(answer) as host, closing(Feed(parse_source(f"{start}{host}/video?key=secret"))) as feed:
        assert cause in str(feed.trouble)
        assert "secret" not in str(feed.trouble)


def test_a_refused_connection_is_named():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))  # ours, but nobody listens
        host = f"127.0.0.1:{held.getsockname()[1]}"
        with closing(Feed(f"http://{host}/video")) as feed:
            assert str(feed.trouble).startswith((f"{host} refuses the connection", f"{host} does not answer"))


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (socket.gaierror, "No device is called 127.0.0.1"),
        (TimeoutError, "does not answer"),
        (ConnectionRefusedError, "refuses the connection"),
    ],
)
def test_a_host_out_of_reach_is_named(monkeypatch, error, cause):
    def fail(*_):
        raise error

    unopened = cv2.VideoCapture()
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: unopened)
    monkeypatch.setattr(socket, "create_connection", fail)
    with closing(Feed("rtsp://127.0.0.1/video")) as feed:
        assert cause in str(feed.trouble)


@pytest.mark.parametrize("url", ["http://", "http://[::1/video", "rtsp://127.0.0.1:video", "http://a..b/"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(Refusal, match="needs a host"):
        Feed(parse_source(url))


def test_a_video_that_ends_early_says_so_and_keeps_its_last_frame(tmp_path):
    path = write_video(tmp_path / "game.avi", [FRAME] * 3)
    path.write_bytes(path.read_bytes()[:-20])
    with closing(Feed(parse_source(str(path)))) as feed:
        wait_until(lambda: feed.newest(30) is not None and feed.trouble)
        assert ("ends early" in str(feed.trouble), feed.newest(30).shape) == (True, FRAME.shape)
