"""A photo of a game, as a change for the turn engine."""

from dataclasses import dataclass

from scorer.messages import Message
from scorer.rules.splits import splits
from scorer.tiles import HAND_SIZE
from vision.geometry.plane import Plane
from vision.locate.difference import Difference, compare, seen_on
from vision.read.model import Model
from vision.read.reading import Photo, Reading
from vision.turns.changes import Photographed
from vision.turns.known import Known


@dataclass(frozen=True, slots=True)
class Located:
    change: Photographed | None  # None if the board cannot be made out
    difference: Difference
    refusal: Message | None = None  # why there is no change


def locate(photo: Photo, model: Model, known: Known, last: Plane | None) -> Located:
    """`last` is the board's plane in the photo before, which helps to place a board of a few tiles."""
    # An illegal opening may have been somebody's hand, so the board is then sought afresh.
    opening = not known.scored and not splits({}, known.unscored) and len(known.unscored) <= HAND_SIZE
    difference = compare(photo, model, known.scored, {} if opening else known.unscored, last)
    if not difference.legible or _board_lies_elsewhere(difference, known):
        return Located(None, difference, why_unseen(difference.reading))
    tiles = [seen_on(cell, one) for cell, one in sorted(difference.seen.items())]
    news = known.news(tiles, difference.bare | (known.unscored.keys() - difference.seen.keys()))
    hidden = tuple(sorted(difference.blind - known.denied))
    return Located(Photographed(news.landed + news.reread, news.lifted, hidden), difference)


def _board_lies_elsewhere(difference: Difference, known: Known) -> bool:
    """What was taken for the opening has not grown, and a whole board lies apart from it."""
    unchanged = difference.seen.keys() <= known.lying.keys()
    return unchanged and len(known.lying) <= HAND_SIZE < len(difference.reading.board)


def why_unseen(reading: Reading) -> Message:
    if not reading.board:
        return reading.advice[-1]
    advice = next(iter(reading.advice), Message("Show the whole board, from above and in good light."))
    return Message("This game's board cannot be made out. %(advice)s", advice=advice)
