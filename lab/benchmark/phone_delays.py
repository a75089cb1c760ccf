"""How soon the phone edition's page shows a turn's points, by the clock of the film that its camera plays."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playwright.sync_api import Page

from lab.benchmark.browser import CAMERA_RATE
from lab.benchmark.phone_tab import app_in
from scorer.formats.public_json import Json

LATE = 4  # seconds
# The camera's frames are counted, because a busy computer plays the film too slowly.
NOTE_MOVES = """(line) => {
  window.shownMoves = [];
  new MutationObserver(() => {
    const frames = document.querySelector("#lens").srcObject?.getVideoTracks()[0].stats.totalFrames;
    if (frames) shownMoves.push([frames, document.querySelectorAll("#board .tile").length, line.textContent]);
  }).observe(line, { childList: true, characterData: true, subtree: true });
}"""


class ShownMove(NamedTuple):
    second: float
    tiles: int  # on the whole board
    line: str  # such as "Ann: 4 so far."


def note_moves(page: Page) -> None:
    app_in(page).locator("#move").evaluate(NOTE_MOVES)


def shown_moves(page: Page) -> list[ShownMove]:
    noted = app_in(page).locator("#move").evaluate("() => shownMoves")
    return [ShownMove(frames / CAMERA_RATE, tiles, line) for frames, tiles, line in noted]


def delays(turns: Sequence[Json], shown: Sequence[ShownMove]) -> Iterator[float]:
    """From each turn's `at`, until the page had its tiles and named its points. Infinite if it never did."""
    tiles = 0
    for turn in filter(lambda turn: turn["tiles"], turns):
        tiles += len(turn["tiles"])
        points = re.compile(rf": {turn['points']}\b")
        seconds = (move.second for move in shown if move.tiles == tiles and points.search(move.line))
        yield next(seconds, math.inf) - turn["at"]


def describe_delays(seconds: Sequence[float]) -> str:
    usual, late = statistics.median(seconds), sum(delay > LATE for delay in seconds)
    return f"median {usual:.1f} s, at worst {max(seconds):.1f}; {late} of {len(seconds)} later than {LATE} s"
