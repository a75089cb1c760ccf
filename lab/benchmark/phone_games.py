"""Whole games in the phone edition: from photos, and with a film as the camera, in real time."""

import re
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

import click
from playwright.sync_api import Frame, Page

from lab.benchmark.browser import CAMERA_RATE
from lab.benchmark.phone_battery import Load, start_meter
from lab.benchmark.phone_delays import ShownMove, note_moves, shown_moves
from lab.benchmark.phone_tab import Phone, app_in, ask
from scorer.formats.public_json import Json
from vision.images.photos import to_jpeg
from vision.read.reading import Photo

AFTERWARDS = 15  # seconds of the last frame, in which the last move becomes final
LAGGING = 45  # seconds more, while turns are missing: a busy computer plays the film too slowly
SETTLING, STILL = 15, 50  # seconds in which the camera finds a still board, and for which it then watches
FIFTHS = 5
# A timer would find shorter stalls too, but would itself add to the processor time.
STALLS = """() => {
  window.longestStall = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longestStall = Math.max(longestStall, duration);
  }).observe({ type: "longtask" });
}"""


class PhoneRun(NamedTuple):
    game: Json  # as the HTTP interface gives it
    stall: float  # milliseconds of the page's longest task; 0 if none took more than 50
    megabytes: list[tuple[float, float]]  # over time, as `Phone.memory` gives them

    def against(self, truth: Json) -> str:
        true, seen = (
            [(one["player"], one["points"]) for one in game["turns"]] for game in (truth, self.game)
        )
        totals = [
            sum(turn["points"] + turn["bonus"] for turn in truth["turns"] if turn["player"] == name)
            for name in truth["players"]
        ]
        shown = [player["total"] for player in self.game["players"]]
        right = sum(one == other for one, other in zip(true, seen, strict=False))
        return f"{right} of {len(true)} turns right, totals {shown} for {totals}"

    @property
    def memory(self) -> str:
        own, whole = zip(*self.megabytes, strict=True)
        parts = (own[len(own) * part // FIFTHS : len(own) * (part + 1) // FIFTHS] for part in range(FIFTHS))
        course = ", ".join(f"{statistics.median(part):.0f}" for part in parts if part)
        return f"{course} MB in its fifths, at most {max(own):.0f}; {max(whole):.0f} with what it shares"


def ended(phone: Phone, game_id: str, megabytes: list[tuple[float, float]]) -> PhoneRun:
    return PhoneRun(ask(phone.page, f"api/games/{game_id}"), phone.page.evaluate("longestStall"), megabytes)


def write_film(frames: Iterable[tuple[Photo, float]], path: Path) -> float:
    """As the browser's camera plays it. Returns its seconds."""
    written, jpeg = 0, b""
    with path.open("wb") as film:
        for frame, second in frames:
            jpeg, copies = to_jpeg(frame, 90), max(0, round(second * CAMERA_RATE) - written)
            film.write(jpeg * copies)
            written += copies
        for _ in range(AFTERWARDS + LAGGING + 5):  # it would start again at its end
            film.write(jpeg * CAMERA_RATE)
    return written / CAMERA_RATE


def frame_in(page: Page) -> Frame:
    """`app_in` leaves 0.7 MB of Playwright's script in the shell each time that Playwright has attached."""
    return page.main_frame.child_frames[0]


def open_game(page: Page, truth: Json, mode: str) -> str:
    game_id: str = ask(page, "api/games", {"players": truth["players"], "variant": truth["variant"]})["id"]
    page.evaluate("(route) => (location.hash = route)", f"/games/{game_id}#{mode}")
    page.wait_for_url(re.compile(f"#/games/{game_id}$"))  # the shell has followed its frame
    frame_in(page).locator(f"#{mode}-panel").wait_for()
    return game_id


def by_photos(phone: Phone, truth: Json, photos: Sequence[Path]) -> PhoneRun:
    page, megabytes = phone.page, []
    game_id = open_game(page, truth, "photo")
    page.evaluate(STALLS)
    for photo in photos:
        frame_in(page).get_by_label("Take a photo").set_input_files(photo)
        frame_in(page).locator("#saving").wait_for(state="hidden")
        megabytes.append(phone.memory())
    return ended(phone, game_id, megabytes)


def start_camera(page: Page) -> None:
    app_in(page).get_by_role("button", name="Start the camera").click()
    app_in(page).get_by_role("button", name="Play", exact=True).click()


def by_camera(
    phone: Phone, bare: Phone, truth: Json, seconds: float, slowed: bool = False
) -> tuple[PhoneRun, Load, list[ShownMove]]:
    """The load is that during the film itself, without the still frame that follows it."""
    page, megabytes = phone.page, []
    game_id = open_game(page, truth, "camera")
    page.evaluate(STALLS)
    note_moves(page)

    def play_on(condition: Callable[[], bool]) -> None:
        while condition():
            page.wait_for_timeout(1000)
            megabytes.append(phone.memory())

    def lacks_turns() -> bool:
        return len(ask(page, f"api/games/{game_id}")["turns"]) < len(truth["turns"])

    with phone.at_half_speed() if slowed else nullcontext():
        end = time.monotonic() + seconds
        start_camera(page)
        meter = start_meter(phone, bare)
        play_on(lambda: time.monotonic() < end)
        load = meter()
        play_on(lambda: time.monotonic() < end + AFTERWARDS)
        play_on(lambda: time.monotonic() < end + AFTERWARDS + LAGGING and lacks_turns())
    played, shown = ended(phone, game_id, megabytes), shown_moves(page)
    # So that the next game's film starts anew. The button is hidden if the camera counts as lost.
    app_in(page).locator("#camera-panel [data-by-hand]").dispatch_event("click")
    return played, load, shown


def at_still_table(phone: Phone, bare: Phone, truth: Json) -> Load:
    """The turns are on the pad, and the camera shows their board."""
    page = phone.page
    game_id = open_game(page, truth, "camera")
    for version, turn in enumerate(truth["turns"]):
        entry = {"tiles": turn["tiles"]} if turn["tiles"] else {"trade": True}
        ask(page, f"api/games/{game_id}/turns", {"version": version, **entry})
    start_camera(page)
    page.wait_for_timeout(1000 * SETTLING)
    meter = start_meter(phone, bare)
    page.wait_for_timeout(1000 * STILL)
    load, camera = meter(), ask(page, f"app/ui/games/{game_id}/camera")
    if camera["state"] != "watching" or len(camera["tiles"]) != len(truth["board"]):
        raise click.ClickException("The camera did not watch the still table, so its load means nothing.")
    return load
