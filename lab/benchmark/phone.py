"""The benchmark's rows for the phone edition. It builds the site, and opens it in Chromium."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Playwright, sync_playwright

from cli.site.building import build
from cli.site.publishing import SERVICE_WORKER, listing_of, write
from lab.benchmark.browser import as_camera, hosting
from lab.benchmark.camera import filmed
from lab.benchmark.phone_battery import BARE_PAGE, still_table
from lab.benchmark.phone_delays import delays, describe_delays
from lab.benchmark.phone_games import (
    SETTLING,
    STILL,
    PhoneRun,
    at_still_table,
    by_camera,
    by_photos,
    write_film,
)
from lab.benchmark.phone_memory import MeasuredPhone
from lab.benchmark.phone_speed import full_read, later_start, rendered_frame
from lab.benchmark.phone_tab import Phone, start_python, visit
from lab.render.games import play_out
from scorer.formats.parsing import decode_json
from scorer.formats.public_json import Json, game_json
from vision.images.photos import list_photos
from vision.images.video import video_frames
from vision.read.reading import Photo

Rows = Iterator[tuple[str, str]]
THINKING, DRAWN_RATE = 3, 5  # seconds after each move of the rendered game, and its frames a second
PHOTO_GAMES = 10  # in one tab
STORED = "device.vault.load().then(() => new Blob(device.vault.blocks).size)"


@dataclass(frozen=True, slots=True)
class Bench:
    playwright: Playwright
    url: str
    scratch: Path

    @contextmanager
    def phone(self, *flags: str) -> Iterator[MeasuredPhone]:
        """One that has been to the site before."""
        with closing(MeasuredPhone(self.playwright, self.scratch / "profile", *flags)) as phone:
            visit(phone.page, self.url)
            yield phone

    @contextmanager
    def cameras(self, film: Path) -> Iterator[tuple[MeasuredPhone, Phone]]:
        """Two browsers whose cameras play the film. The second shows it on a bare page all the while."""
        write({"index.html": BARE_PAGE}, folder := self.scratch / "bare-camera")
        with (
            self.phone(*as_camera(film)) as phone,
            hosting(folder) as host,
            closing(MeasuredPhone(self.playwright, self.scratch / "bare-profile", *as_camera(film))) as bare,
        ):
            phone.load_camera_parts()
            bare.page.goto(host.url)
            bare.page.wait_for_function("document.querySelector('video').currentTime > 0")
            yield phone, bare


def phone_rows(inputs: Sequence[Path], rendered: bool) -> Rows:
    with TemporaryDirectory() as folder:
        size = build(site := Path(folder) / "site")
        yield "phone: download", f"{size / 1e6:.2f} MB, {before_the_pad(site) / 1e6:.1f} before the pad"
        with sync_playwright() as playwright, hosting(site) as host:
            bench = Bench(playwright, host.url, Path(folder))
            with bench.phone():
                pass
            if rendered or any(path.is_file() for path in inputs):
                yield from still_rows(bench)
            if rendered:
                yield from start_rows(bench)
                yield from reading_rows(bench, {f"{turns} turns": rendered_frame(turns) for turns in (8, 99)})
                game = play_out(1, 99)  # not the still table's, which the camera would take for a leftover
                frames = filmed(game, THINKING, DRAWN_RATE)
                truth = game_json("", game) | {"players": game.players}
                yield from film_rows(bench, "a rendered game", truth, frames, slowings=[False])
            for path in inputs:
                yield from rows_of(bench, path)


def before_the_pad(site: Path) -> int:
    names = [one["from"] for one in listing_of(site).values() if one["part"] == "pad"]
    return sum((site / name).stat().st_size for name in [*names, SERVICE_WORKER])


def rows_of(bench: Bench, path: Path) -> Rows:
    if path.is_file():
        frames = ((frame, second) for frame, second, _ in video_frames(path))
        yield from film_rows(bench, path.name, truth_in(path.with_suffix(".json")), frames, [False, True])
    elif (path / "game.json").exists():
        yield from photo_rows(bench, path)
    else:
        yield from reading_rows(bench, {photo.name: photo.read_bytes() for photo in list_photos(path)})


def truth_in(path: Path) -> Json:
    if not path.is_file():
        raise click.ClickException(
            f"{path} is missing. It has to name the players, the variant and the turns."
        )
    truth: Json = decode_json(path.read_bytes())
    return truth


def start_rows(bench: Bench) -> Rows:
    with bench.phone() as phone:
        own, bare = later_start(phone.page, bench.url, bench.scratch / "packages")
    yield "phone: a later start", f"{own:.2f} s, {own / bare:.2f} times bare Pyodide"


def reading_rows(bench: Bench, pictures: dict[str, bytes]) -> Rows:
    with bench.phone() as phone:
        start_python(phone.page, bench.url)
        for name, jpeg in pictures.items():
            tiles, there, here = full_read(phone.page, jpeg)
            figures = f"{tiles} tiles in {1000 * there:.0f} ms, {there / here:.1f} times the native read"
            yield f"phone: reading {name}", figures


def still_rows(bench: Bench) -> Rows:
    truth, frames = still_table(SETTLING + STILL + 30)
    write_film(frames, film := bench.scratch / "film.mjpeg")
    with bench.cameras(film) as (phone, bare):
        yield "phone: processor time at a still table", str(at_still_table(phone, bare, truth))


def photo_rows(bench: Bench, folder: Path) -> Rows:
    truth, kept = truth_in(folder / "game.json"), []
    with bench.phone() as phone:
        phone.load_camera_parts()
        for _ in range(PHOTO_GAMES):
            played = by_photos(phone, truth, list_photos(folder))
            kept.append(phone.collect_garbage())
        stored = phone.page.evaluate(STORED)
    yield from game_rows(f"{folder.name}, the last of {PHOTO_GAMES} games", truth, played)
    yield kept_row(kept)
    yield "  the stored games", f"{stored / 1e6:.1f} MB, which the tab holds twice"


def film_rows(
    bench: Bench, name: str, truth: Json, frames: Iterable[tuple[Photo, float]], slowings: Sequence[bool]
) -> Rows:
    seconds = write_film(frames, film := bench.scratch / "film.mjpeg")
    kept = []
    with bench.cameras(film) as (phone, bare):
        for slowed in slowings:
            played, load, shown = by_camera(phone, bare, truth, seconds, slowed)
            kept.append(phone.collect_garbage())
            yield from game_rows(f"{name}{', at half speed' if slowed else ''}", truth, played)
            if all("at" in turn for turn in truth["turns"]):
                yield "  points show", describe_delays(list(delays(truth["turns"], shown)))
            if not slowed:
                yield "  processor time", str(load)
    yield kept_row(kept)


def game_rows(name: str, truth: Json, played: PhoneRun) -> Rows:
    yield f"phone: {name}", played.against(truth)
    yield "  the page's longest task", f"{played.stall:.0f} ms" if played.stall else "under 50 ms"
    yield "  memory", played.memory


def kept_row(megabytes: Sequence[float]) -> tuple[str, str]:
    """The same game again in the same tab: a high-water mark stays where it is, and a leak goes on."""
    kept = ", ".join(f"{one:.0f}" for one in megabytes)
    return "  without garbage", f"{kept} MB after {'each game in one tab' if megabytes[1:] else 'the game'}"
