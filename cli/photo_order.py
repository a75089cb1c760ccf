"""Puts the photos of `qwirkle replay` in order, and warns if the order seems to be wrong."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scorer.messages import Message
from vision.images.exif import read_time_taken
from vision.images.order import order_in_doubt, order_photos
from vision.images.photos import load
from vision.read.model import Model
from vision.read.reader import read
from vision.replay import Problem, Replay
from vision.turns.prompts import Kind


class PhotoSeries:
    def __init__(self, files: Sequence[str]) -> None:
        order = order_photos(
            [(Path(file).name, read_time_taken(Path(file))) for file in files], as_given=True
        )
        self.files = [files[place] for place in order.places]
        self._order_in_doubt = not order.known

    def play(self, file: str, replay: Replay, model: Model) -> None:
        photo, name = load(file), Path(file).name
        before, listed, asking = (
            _tiles_that_stay(replay),
            len(replay.problems),
            replay.engine.feedback.question,
        )
        replay.add_photo(photo, name, model)
        # A photo that added tiles needs no second reading.
        if (
            self._order_in_doubt
            and _tiles_that_stay(replay) <= before
            and 0 < len(read(photo, model).board) < before
        ):
            self._order_in_doubt = False  # once is enough
            _add_doubt(replay.problems, name, asked=bool(asking or replay.problems[listed:]))


def _tiles_that_stay(replay: Replay) -> int:
    """A foul is meant to be taken back, and an opening that is in question may be none."""
    photo = replay.engine.evidence.photo
    foul = any(prompt.kind is Kind.FOUL for prompt in replay.engine.feedback.prompts)
    return len(replay.game.board if foul or (photo and photo.openings) else replay.engine.known.lying)


def _add_doubt(problems: list[Problem], name: str, asked: bool) -> None:
    """As part of the question about these tiles, if there is one: a problem is listed once."""
    if asked and (last := problems[-1]).kind == "unsure":
        message = Message("%(question)s %(doubt)s", question=last.message, doubt=order_in_doubt(name))
        problems[-1] = replace(last, message=message)
    else:
        problems.append(Problem("unsure", order_in_doubt(name), name))
