"""`qwirkle read`: the tiles in each photo."""

import json
import time
from collections.abc import Iterable
from pathlib import Path

import click

from cli.errors import complain, printable
from scorer.messages import Message, Refusal
from vision.images.annotate import annotate
from vision.images.photos import list_photos, open_picture, to_jpeg
from vision.read.model import load_model
from vision.read.reader import read
from vision.read.reading import Photo, Reading
from vision.read.reading_json import reading_json


@click.command("read")
@click.argument("photos", nargs=-1, required=True, metavar="PHOTO...")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each photo.")
@click.option(
    "--annotate",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Save each photo here with what was read drawn on it.",
)
def command(photos: tuple[str, ...], as_json: bool, folder: Path | None) -> None:
    """Read the tiles in photos. Each photo is read by itself; a folder stands for the photos in it."""
    model, failed = load_model(), False
    saved: set[str] = set()
    files = [file for name in photos for file in expand_folder(name)]
    for file in files if as_json or len(files) == 1 else with_progress(files):
        try:
            picture = open_picture(file)
            start = time.perf_counter()
            reading = read(picture.photo, model)
            milliseconds = 1000 * (time.perf_counter() - start)
            if folder:
                save(annotate(picture.photo, reading), folder, Path(file).stem, saved)
        except Refusal as refusal:
            complain(file, str(refusal), as_json)
            failed = True
            continue
        if as_json:
            click.echo(
                json.dumps(
                    {"file": file, "ms": round(milliseconds, 1), **reading_json(reading, picture.shrunk)}
                )
            )
        else:
            show(file, reading)
    if failed:
        raise SystemExit(1)


def expand_folder(name: str) -> list[str]:
    """A folder without photos is passed on as it is, to be refused by name."""
    return (Path(name).is_dir() and list(map(str, list_photos(Path(name))))) or [name]


def with_progress(files: list[str]) -> Iterable[str]:
    from cli.progress import progress_bar  # rich is slow to import, and JSON needs none of it

    with progress_bar("Reading") as advance:
        for file in files:
            yield file
            advance(1 / len(files))


def save(drawing: Photo, folder: Path, stem: str, saved: set[str]) -> None:
    """Under a name of its own, so that neither a photo nor an earlier drawing of this run is overwritten."""
    names = (f"{stem}{f'-{number}' * (number > 1)}.read.jpg" for number in range(1, len(saved) + 2))
    name = next(name for name in names if name.casefold() not in saved)
    saved.add(name.casefold())
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(to_jpeg(drawing, quality=90))
    except OSError as error:
        message = Message(
            "The drawing cannot be saved in %(folder)s: %(cause)s.", folder=folder, cause=error.strerror
        )
        raise Refusal(message) from error


def show(file: str, reading: Reading) -> None:
    import rich
    from rich.text import Text

    from cli.terminal import board_picture, tile_text

    doubts = [cell for cell, seen in reading.board.items() if not seen.sure]
    faulty = [cell for fault in reading.faults for cell in fault.cells]
    rich.print(Text.assemble((printable(file), "bold"), f": {len(reading.board)} on the board"))
    if reading.board:
        rich.print(board_picture({cell: seen.tile for cell, seen in reading.board.items()}, doubts or faulty))
    if reading.loose:
        rich.print(
            Text.assemble("Beside it: ", *(tile_text(seen.tile, not seen.sure) for seen in reading.loose))
        )
    if doubts:
        rich.print(Text("The tiles in brackets are doubtful.", style="yellow"))
    for sentence in dict.fromkeys(fault.sentence for fault in reading.faults):
        rich.print(Text(str(sentence), style="red"))
    for message in reading.advice if doubts or not reading.board else ():
        rich.print(Text(str(message), style="yellow"))
    rich.print()
