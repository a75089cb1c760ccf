"""The browser's processor time while the phone edition films, beside a page that only shows the camera."""

import time
from collections.abc import Callable, Iterator
from itertools import cycle
from typing import NamedTuple

from lab.benchmark.camera import SIZE
from lab.benchmark.phone_tab import Phone
from lab.render.games import play_out, table_for, with_board
from lab.render.scene import shoot
from scorer.formats.public_json import Json, game_json
from vision.read.reading import Photo

STILL_TURNS, STILL_RATE, GRAINS = 20, 10, 7  # frames a second, and how many of them differ in their noise
BARE_PAGE = b"""<!doctype html>
<meta name="viewport" content="width=device-width">
<video muted playsinline autoplay style="width: 100%"></video>
<script type="module">
const video = document.querySelector("video");
video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: 1280 } });
</script>"""


class Load(NamedTuple):
    """Shares of one core, each over all of a browser's processes."""

    own: float
    bare: float

    def __str__(self) -> str:
        return f"{self.own / self.bare:.2f} times the bare page: {self.own:.0%} and {self.bare:.0%} of a core"


def start_meter(phone: Phone, bare: Phone) -> Callable[[], Load]:
    """Returns a function that gives the load from now until it is called."""
    began, own_before, bare_before = time.monotonic(), phone.processor_time(), bare.processor_time()

    def read() -> Load:
        seconds = time.monotonic() - began
        own, plain = phone.processor_time() - own_before, bare.processor_time() - bare_before
        return Load(own / seconds, plain / seconds)

    return read


def still_table(seconds: float) -> tuple[Json, Iterator[tuple[Photo, float]]]:
    """A game that is under way, and a film of its board in which only the camera's noise changes."""
    game = play_out(0, STILL_TURNS)
    scene = with_board(table_for(game.board, SIZE, 0), game.board)
    photos = cycle([shoot(scene, grain).photo for grain in range(GRAINS)])
    frames = ((next(photos), number / STILL_RATE) for number in range(round(seconds * STILL_RATE)))
    return game_json("", game) | {"players": game.players}, frames
