"""What `qwirkle serve` prints as it starts."""

import click
import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from cli import serve
from cli.main import main
from tests.web.host.test_feed import camera

URLS = ["https://192.168.178.120:8036", "https://192.168.56.1:8036"]
INVITATION = f"{URLS[0]}/pair?token={'aB3-' * 8}"
HALVES = {"█": (1, 1), "▀": (1, 0), "▄": (0, 1), " ": (0, 0)}


def scanned(lines):
    """What a phone reads off a dark terminal."""
    if "\x1b" in lines[0]:
        stretches = [[one.rpartition("m") for one in line.split("\x1b[")] for line in lines]
        rows = [[code == "7" for code, _, spaces in line for _ in spaces[::2]] for line in stretches]
    else:
        rows = [[HALVES[block][half] for block in line] for line in lines for half in (0, 1)]
    picture = np.kron(np.pad(np.array(rows, np.uint8), 4, constant_values=1) * 255, np.ones((6, 6), np.uint8))
    return cv2.QRCodeDetector().detectAndDecode(picture)[0]


@pytest.mark.parametrize(("charset", "height"), [("utf-8", 19), ("cp437", 19), ("cp1252", 37), ("ascii", 37)])
def test_the_qr_code_can_be_scanned_in_any_code_page(charset, height):
    command = click.command()(lambda: serve.invite(INVITATION, URLS, "123456"))
    *code, scan, others, _ = CliRunner(charset).invoke(command, catch_exceptions=False).stdout.splitlines()
    assert (scanned(code), len(code)) == (INVITATION, height)
    assert f"open {URLS[0]} and type the code 123 456" in scan
    assert others.endswith(f"try: {URLS[1]}")


def test_a_camera_that_fails_is_named_and_the_pad_still_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(serve, "wait_forever", lambda: None)
    with camera("401 Unauthorized") as host:
        words = ["--no-browser", "--port", "0", "--data", str(tmp_path), "--camera", f"http://{host}/video"]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.stderr.startswith(f"{host} wants a login (401)")
    assert (result.exit_code, "The score pad is at" in result.stdout) == (0, True)
