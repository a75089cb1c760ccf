"""The parts of the benchmark. Each yields rows of a title and its figures, and imports only what it needs."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from lab.benchmark.reading import Tally

Rows = Iterator[tuple[str, str]]
SCENES = 80  # of each kind; twice as many in any light, where the rare errors are
# The odds and the watcher were tuned on other seeds than these.
GAMES, FILMS, FIRST_FILM = 1000, 12, 900


def accuracy() -> Rows:
    from lab.benchmark.reading import HIGH, LOW, measure, rendered_photos
    from vision.read.model import load_model

    claims = []
    for pieces, cubes in (("tiles", False), ("cubes", True)):
        for kind, harsh, elevations in (
            ("good light", False, HIGH),
            ("any light", True, HIGH),
            ("from low", False, LOW),
        ):
            tally = measure(rendered_photos(SCENES * (1 + harsh), cubes, harsh, elevations), load_model())
            claims += tally.claims
            yield f"rendered {pieces}, {kind}", summary(tally)
    yield from by_confidence(claims)


def by_confidence(claims: list[tuple[float, bool]]) -> Rows:
    from lab.benchmark.reading import calibration

    for low, high, count, claimed, right in calibration(claims):
        if count:
            yield (
                f"  confidence {low} to {high}",
                f"{right} of {count} right: {right / count:.2%}, where it claimed {claimed / count:.2%}",
            )


def speed() -> Rows:
    import cv2

    from lab.benchmark.reading import against_decoding
    from vision.images.photos import load, to_jpeg
    from vision.read.model import load_model

    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    for turns in (8, 99):
        tiles, reading, decoding = against_decoding(turns, load_model())
        yield f"reading {tiles} tiles", f"{reading:.0f} ms, {reading / decoding:.1f} times the JPEG decode"
    cv2.setNumThreads(threads)
    photo = load(Path(__file__).parents[2] / "sample_images" / "board.jpg")
    for title, size in (("12 megapixels", (4000, 3000)), ("50 megapixels", (8160, 6120))):
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "photo.jpg").write_bytes(to_jpeg(cv2.resize(photo, size), 92))
            seconds, megabytes = min(cold_read(path) for _ in range(3))
        yield f"qwirkle read, {title}", f"{seconds:.2f} s from a cold start, {megabytes:.0f} MB"


def pad() -> Rows:
    from lab.benchmark.pad import time_best_moves, time_manual_turn

    for title, timing in (
        ("best moves on 100 tiles", time_best_moves()),
        ("a turn by hand, with 30 pages and a camera", time_manual_turn()),
    ):
        yield title, f"{timing.median:.0f} ms, at worst {timing.worst:.0f} ms"


def review() -> Rows:
    from lab.benchmark.review import review_rows

    yield from review_rows()


def camera() -> Rows:
    import psutil  # noqa: F401  (if it is missing, say so before a minute's work)

    from lab.benchmark.camera import replay_pace, simulate_evening, still_table_share

    yield "replaying a rendered video", f"{replay_pace():.0f} times real time"
    yield "watching a still table", f"{still_table_share():.1%} of one core"
    evening = simulate_evening()
    memory = ", ".join(f"{megabytes:.0f}" for megabytes in evening.megabytes)
    yield (
        "a three-hour evening",
        f"{memory} MB after each hour; {evening.right} of {evening.turns} turns right",
    )


def growth() -> Rows:
    from lab.benchmark.growth import collection_rows, long_game_rows

    yield from long_game_rows()
    yield from collection_rows()


def backup() -> Rows:
    from lab.benchmark.backups import backup_rows
    from lab.benchmark.growth import whole_game

    yield from backup_rows(whole_game())


def turns() -> Rows:
    from lab.benchmark.simulated_games import simulate
    from lab.simulator.habits import USUAL

    for title, factor, count in (
        ("usual", 1, GAMES),
        ("halved", 0.5, GAMES // 4),
        ("doubled", 2, GAMES // 4),
    ):
        with ProcessPoolExecutor() as pool:
            play = partial(simulate, habits=USUAL.scaled(factor))
            mute, helpful = zip(*pool.map(play, range(count), chunksize=10), strict=True)
        yield (
            f"{count} games, {title} habits, no tap",
            f"{sum(one.exact for one in mute)} exact, "
            f"{sum(one.silent for one in mute)} wrong with no question; "
            f"{sum(one.questions for one in mute) / count:.2f} questions a game",
        )
        yield (
            "the same, answered and corrected",
            f"{sum(one.exact for one in helpful)} exact, "
            f"{sum(one.spoiled for one in helpful)} turns spoiled; "
            f"{sum(one.questions for one in helpful) / count:.2f} questions and "
            f"{sum(one.corrections for one in helpful) / count:.2f} corrections a game",
        )


def films() -> Rows:
    from lab.benchmark.films import follow_film

    with ProcessPoolExecutor() as pool:
        seen = list(pool.map(follow_film, range(FIRST_FILM, FIRST_FILM + FILMS)))
    yield (
        "rendered films of whole games, with mishaps",
        f"{sum(one.flawless for one in seen)} of {FILMS} flawless, "
        f"{sum(one.wrong_in_silence for one in seen)} wrong in silence; "
        f"{sum(one.right for one in seen)} of {sum(one.turns for one in seen)} turns right, "
        f"{sum(one.false_calls for one in seen)} false calls, {sum(one.questions for one in seen)} questions",
    )


def strategy() -> Rows:
    from lab.coach.tournament import BENCHMARK_GAMES, BENCHMARK_TABLES, play_games, summarize

    for variant, players in BENCHMARK_TABLES:
        results = list(play_games(variant, players, range(BENCHMARK_GAMES)))
        yield f"coach against greedy, {variant.name}, {players} players", summarize(results)


def phone(inputs: tuple[Path, ...] = (), rendered: bool = True) -> Rows:
    from lab.benchmark.phone import phone_rows

    yield from phone_rows(inputs, rendered)


def in_folder(folder: Path) -> Rows:
    from lab.benchmark.camera import replay_pace
    from lab.benchmark.reading import labelled_photos, measure
    from vision.images.video import VIDEO_SUFFIXES
    from vision.read.model import load_model

    videos = sorted(path for path in folder.iterdir() if path.suffix.lower() in VIDEO_SUFFIXES)
    for video in videos:
        yield video.name, f"{replay_pace(video):.0f} times real time"
    if not videos:
        tally = measure(labelled_photos(folder), load_model())
        yield folder.name, summary(tally)
        yield from by_confidence(tally.claims)


PARTS: dict[str, Callable[[], Rows]] = {
    part.__name__: part
    for part in (accuracy, speed, pad, review, camera, growth, backup, turns, films, strategy, phone)
}


def summary(tally: "Tally") -> str:
    return (
        f"{tally.right} of {tally.tiles} tiles right, {tally.exact} of {tally.pictures} pictures exact, "
        f"{tally.sure_but_wrong} wrong of {tally.sure} sure, {statistics.median(tally.milliseconds):.0f} ms"
    )


def cold_read(photo: Path) -> tuple[float, float]:
    """The seconds and the most megabytes that a new process takes to read the photo."""
    import psutil

    words = [sys.executable, "-c", "from cli.main import main; main()", "read", str(photo)]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(words, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    if process.returncode:
        raise click.ClickException("qwirkle read failed.")
    return time.perf_counter() - start, peak / 1e6
