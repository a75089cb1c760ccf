"""Why a photo cannot be scored, in words that say what to do."""

import numpy as np

from scorer.messages import Message
from scorer.tiles import HAND_SIZE, Board
from vision.geometry.plane import Plane
from vision.locate.difference import Difference
from vision.locate.register import agreeing, by_chance, faulty_cells, in_place, like_a_board
from vision.read.inks import chroma
from vision.read.patches import Pyramid
from vision.read.reading import Group, Reading, may_be_the_board, straight, tiles_of
from vision.turns.known_tiles import Known

NO_COLOR = Message("This photo has too little colour to tell the tiles apart. Take a colour photo.")
NO_OPENING = Message(
    "No opening is in sight. Lay the first tiles in one line, away from all others, and aim at them."
)
ANOTHER_BOARD = Message("That is another board. Take a photo of this game's board.")
ANOTHER_OPENING = Message(
    "That is another board: it does not hold the tiles that were scored as the opening. "
    "If those were the wrong tiles, undo that turn and take the photo again."
)
OPENING_LIES_APART = Message(
    "The tiles that were scored as the opening lie apart from the board. "
    "If those were the wrong tiles, undo that turn and take the photo again."
)
TOO_MANY_NEW = Message(
    "That is another board, or many turns are missing. "
    "If it is this game's board, enter the points of those turns and take the photo again."
)

# On the colour wheel, as `chroma` gives it.
VIVID = 0.33  # from grey; where no ink is further from it, pale inks are read as white
TINTED = 0.12  # between any two colours; a sepia photo has less
GREY = 0.02  # the same, for a photo with no colour at all
WHITE = 0.8  # share of the picture's brightest parts that a white symbol reaches in every channel
MOST_UNSEEN = 2 * HAND_SIZE  # new tiles; more are believed only beside a board that cannot fit by chance


def why_unseen(reading: Reading) -> Message:
    if not reading.board:
        return reading.advice[-1]
    advice = next(iter(reading.advice), Message("Show the whole board, from above and in good light."))
    return Message("This game's board cannot be made out. %(advice)s", advice=advice)


def is_colorless(pyramid: Pyramid, reading: Reading) -> bool:
    """A row of white symbols on a pale table has little colour too, but a colour photo has some."""
    measured = np.array([seen.ink for group in reading.groups for seen in group.values()])
    if not len(measured):
        return False
    table, black = pyramid.overview[len(pyramid.overview) // 2], np.median(measured[:, 3:6], axis=0)
    tones = chroma(np.vstack([measured[:, :3], table, black]))
    spread = np.linalg.norm(tones[:, None] - tones, axis=2).max()
    if len(measured) <= HAND_SIZE and measured[:, :3].min() > WHITE * pyramid.bright.min():
        return bool(spread < GREY)
    return bool(np.linalg.norm(tones[:-1], axis=1).max() < VIVID or spread < TINTED)


def why_refused(difference: Difference, known: Known, last: Plane | None) -> Message | None:
    """None if the photo shows the pad's board, or an opening where the pad has none."""
    reading, board, seen = difference.reading, known.scored, difference.seen
    if not board:
        return None if seen else NO_OPENING if _any_legible(reading) else why_unseen(reading)
    if not difference.legible:
        return (
            _another_board_message(board)
            if not seen and _shows_another(reading, board)
            else why_unseen(reading)
        )
    same, new = agreeing(board, seen), seen.keys() - board.keys()
    different = difference.bare | {cell for cell in seen.keys() - new - same if seen[cell].sure}
    if not new and len(board) <= HAND_SIZE and any(_is_a_board_apart(one, seen) for one in reading.groups):
        return OPENING_LIES_APART
    if in_place(board, {cell: seen[cell] for cell in same}, last):
        return None
    by_luck = len(same) <= by_chance(board) + 1
    laid_anew = different <= known.open.keys() and (not different or straight(different))
    knocked = not by_luck and (len(same) >= 2 * len(different) or not new)
    one_wrong = len(different) == 1 and len(same) >= by_chance(board)
    if different and not knocked and not ((laid_anew or one_wrong) and len(new) <= HAND_SIZE):
        return _another_board_message(board)
    # After turns that were entered as points, the pad's tiles are no longer those of its last turns.
    if by_luck and len(new) > MOST_UNSEEN and same <= known.open.keys():
        return TOO_MANY_NEW
    return None


def _another_board_message(board: Board) -> Message:
    return ANOTHER_OPENING if len(board) <= HAND_SIZE and straight(board) else ANOTHER_BOARD


def _legible(group: Group) -> bool:
    return may_be_the_board(group) and sum(seen.sure for seen in group.values()) > len(group) / 2


def _any_legible(reading: Reading) -> bool:
    """Whether the picture is good enough to say what it does not show."""
    return any(sum(seen.sure for seen in group.values()) > len(group) / 2 for group in reading.groups)


def _shows_another(reading: Reading, board: Board) -> bool:
    """Whether it plainly shows a board or an opening, which is not just a few of the pad's tiles."""
    return any(
        _legible(group)
        and (like_a_board(group) or (len(group) > 1 and not faulty_cells(group)))
        and (len(group) > HAND_SIZE or len(set(tiles_of(group).values()) - set(board.values())) > 1)
        for group in reading.groups
    )


def _is_a_board_apart(group: Group, seen: Group) -> bool:
    apart = {one.pixel for one in group.values()}.isdisjoint(one.pixel for one in seen.values())
    return apart and _legible(group) and like_a_board(group)
