"""Measures the reader on labelled pictures: rendered ones, or a folder of photos."""

import math
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from lab.render.games import play_out, table_for, with_board
from lab.render.labels import Label, Labels, labels_of, parse_labels
from lab.render.layouts import TABLE_SHARES, light_for
from lab.render.scene import shoot
from lab.render.sheen import random_sheen
from scorer.formats.parsing import decode_json
from scorer.messages import Message, Refusal
from scorer.tiles import CLASSIC, CUBES
from vision.images.photos import list_photos, open_picture, to_jpeg
from vision.locate.register import turned
from vision.read.model import Model
from vision.read.reader import read
from vision.read.reading import Photo, Reading

SAME_TILE = 0.45  # tile widths between a label and the sighting that it is compared with
UNSEEN = 1_000_003  # a seed that training does not use
BANDS = (0, 0.5, 0.7, 0.9, 0.99, 0.999, math.inf)  # of confidence
HIGH, LOW = (35, 90), (20, 35)  # degrees above the table
WIDE_LENS = 1  # widths of the frame; a low camera stands near the board


@dataclass(slots=True)
class Tally:
    pictures: int = 0
    exact: int = 0  # pictures whose whole board is right, with nothing invented
    tiles: int = 0
    right: int = 0
    sure: int = 0
    sure_but_wrong: int = 0  # misread or invented
    milliseconds: list[float] = field(default_factory=list)
    # The confidence of each sighting, and whether it was right.
    claims: list[tuple[float, bool]] = field(default_factory=list)


def measure(pictures: Iterable[tuple[Photo, Labels]], model: Model) -> Tally:
    tally = Tally()
    for photo, labels in pictures:
        start = time.perf_counter()
        reading = read(photo, model)
        tally.milliseconds.append(1000 * (time.perf_counter() - start))
        mark(reading, labels, tally)
    return tally


def mark(reading: Reading, labels: Labels, tally: Tally) -> None:
    left = [*reading.board.items(), *((None, seen) for seen in reading.loose)]
    offsets: Counter[tuple[int, int, int]] = Counter()
    flawless = True
    for label in labels.tiles:
        found = min(left, key=lambda pair: math.dist(pair[1].pixel, label.pixel), default=None)
        cell, seen = None, None
        if found and math.dist(found[1].pixel, label.pixel) < SAME_TILE * label.pitch:
            left.remove(found)
            cell, seen = found
        if label.tile is None:
            continue
        right, sure = bool(seen and seen.tile == label.tile), bool(seen and seen.sure)
        tally.tiles, tally.right = tally.tiles + 1, tally.right + right
        tally.sure, tally.sure_but_wrong = tally.sure + sure, tally.sure_but_wrong + (sure and not right)
        tally.claims += [(seen.confidence, right)] if seen else []
        flawless &= right if labels.strewn else not (cell and not label.cell)
        if right and cell and label.cell:
            offsets.update(_offsets(label, cell))
    invented = [seen for cell, seen in left if cell or (seen.sure and not labels.others)]
    tally.claims += [(seen.confidence, False) for cell, seen in left if cell or not labels.others]
    tally.sure += sum(seen.sure for seen in invented)
    tally.sure_but_wrong += sum(seen.sure for seen in invented)
    on_board = sum(bool(label.tile and label.cell) for label in labels.tiles)
    tally.pictures += 1
    tally.exact += flawless and not invented and max(offsets.values(), default=0) == on_board


def calibration(claims: list[tuple[float, bool]]) -> Iterator[tuple[float, float, int, float, int]]:
    """For each band of confidence: its ends, its sightings, how many should be right, and how many are."""
    for low, high in pairwise(BANDS):
        band = [(confidence, right) for confidence, right in claims if low < confidence <= high]
        yield low, min(high, 1), len(band), sum(one for one, _ in band), sum(right for _, right in band)


def labelled_photos(folder: Path) -> Iterator[tuple[Photo, Labels]]:
    """Each photo that has a JSON file of the same name beside it."""
    paths = [path for path in list_photos(folder) if path.with_suffix(".json").is_file()]
    if not paths:
        raise Refusal(Message("No photo in %(folder)s has a JSON file of labels beside it.", folder=folder))
    for path in paths:
        try:
            picture = open_picture(path)
            labels = parse_labels(decode_json(path.with_suffix(".json").read_bytes()), picture.shrunk)
        except Refusal as refusal:
            raise Refusal(Message("%(file)s: %(cause)s", file=path.name, cause=refusal.message)) from refusal
        yield picture.photo, labels


def rendered_photos(
    count: int, cubes: bool, harsh: bool, elevations: tuple[int, int] = HIGH
) -> Iterator[tuple[Photo, Labels]]:
    """Positions from played games, on every kind of table, from any side."""
    for number in range(count):
        rng = np.random.default_rng([UNSEEN, number, cubes, harsh])
        seed = int(rng.integers(2**31))
        board = play_out(seed, int(rng.integers(3, 40)), variant=CUBES if cubes else CLASSIC).board
        scene = with_board(table_for(board, (1280, 960), seed, cubes, margin=3.5), board)
        view = replace(scene.view, elevation=rng.uniform(*elevations), azimuth=rng.uniform(0, 360))
        view = replace(view, focal=WIDE_LENS) if elevations == LOW else view
        scene = replace(scene, view=view, table=list(TABLE_SHARES)[number % len(TABLE_SHARES)])
        shot = shoot(replace(scene, light=light_for(view, rng), sheen=random_sheen(rng)) if harsh else scene)
        yield shot.photo, labels_of(shot)


def against_decoding(turns: int, model: Model, repeats: int = 25) -> tuple[int, float, float]:
    """The tiles in a 1280 x 960 frame, and the milliseconds to read it and to decode its JPEG."""
    board, whole = (play_out(UNSEEN, count).board for count in (turns, 99))
    jpeg = np.frombuffer(
        to_jpeg(shoot(with_board(table_for(whole, (1280, 960), UNSEEN), board)).photo, 90), np.uint8
    )
    reading, decoding = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        photo = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
        decoded = time.perf_counter()
        read(photo, model)
        reading.append(time.perf_counter() - decoded)
        decoding.append(decoded - start)
    return len(board), 1000 * statistics.median(reading), 1000 * statistics.median(decoding)


def _offsets(label: Label, cell: tuple[int, int]) -> Iterator[tuple[int, int, int]]:
    assert label.cell
    for quarters in range(4):
        x, y = turned(cell, quarters)
        yield quarters, label.cell[0] - x, label.cell[1] - y
