"""Sees an arm reach to the bag, which ends a turn.

Nobody says where the bag is. It is a quiet place away from the board, on which a hand stops soon after
most turns, and to which arms come from different seats. It takes some turns to find. A bag that is
outside the picture, or is passed round, has no such place, and then no draw is reported. So a draw that
is reported is evidence, and a missing one is none.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry.poses import Poses
from vision.read.reading import Photo
from vision.turns.changes import Arm, Drew
from vision.watch.background import MOST_COVERED, Backdrop

# In seconds.
LOOK_EVERY, LOOKS = 0.29, 3  # a hand that shows in one place in so many looks has stopped there
LONGEST_LOOK = 1.0  # that one look stands for, when frames come late
SAME_TURN = 4.5  # between two tiles; this only serves to find the bag, so it may often be wrong
SOON = 8.0  # after a turn's last tile, in which its player draws
BUSY = 3.5  # of an average turn for which a place is covered; hands rest there, or sort their tiles
SAME_VISIT = 1.5  # for which a hand may be lost from sight, and still has not left
SAME_DRAW = 8.0  # in which a player may go back to the bag for more, with no tile laid in between

# In tile widths.
CLEAR_OF_BOARD = 3.5  # from the bag to the nearest tile; a finger that points comes nearer
CLEAR_OF_BUSY = 4.0  # from the bag to a busy place
SAME_PLACE = 3.0  # between two hands in one bag
HAND = 1.0  # from the middle of a hand to its edge

LEAST_TURNS, MOST_TURNS = 3, 10  # from which the bag's place is worked out
REGULAR = 0.45  # share of turns with a stop soon after, less the share with a stop at another time
IN_BAG = 0.4  # share of the bag's middle that a hand covers
OTHER_SEAT = 45  # degrees between the sides of two arms
LEAST_STRAY = 0.1  # probability that an arm on its way to the bag seems to come from a neighbour's seat
MOST_ARMS = 10  # that are remembered for one place

SHRINK = 2  # pixels of the small frame for each pixel of a look


class Foreground(NamedTuple):
    """What is not the table at rest, as two masks."""

    covered: np.ndarray
    stopped: np.ndarray  # covered in the looks before, too
    seconds: float  # that it stands for


@dataclass(slots=True)
class Traffic:
    """Where hands were from one turn's first tile to the next turn's, for each pixel of a look."""

    soon: np.ndarray  # one stopped there soon after the last tile
    otherwise: np.ndarray  # one stopped there at another time
    seconds: np.ndarray  # for which it was covered

    @classmethod
    def none(cls, shape: tuple[int, ...]) -> "Traffic":
        return cls(np.zeros(shape, bool), np.zeros(shape, bool), np.zeros(shape, np.float32))


class BagWatcher:
    """Make a new one with each new `Movers`, since both remember steady pixels."""

    def __init__(self, find_arm: Callable[[Poses, float, float, np.ndarray], Arm | None]) -> None:
        self._find_arm = find_arm
        self._looker = Looker()
        self._turns: deque[Traffic] = deque(maxlen=MOST_TURNS + 1)  # the last one is under way
        self._tiles, self._landed_at = 0, -inf  # the most that the board has had, and since when
        self._place: Poses | None = None  # that may be the bag, as if a tile lay there
        self._arms: deque[tuple[np.ndarray, Arm]] = deque(maxlen=MOST_ARMS)  # each with the place it went to
        self._hand_at = -inf  # when one was last seen in that place
        self._last = Drew(-inf)  # the last reach to that place, reported or not

    def take(self, small: Photo, now: float, tiles: Poses) -> Drew | None:
        """A draw, once for each reach, while the hand is still in the bag.

        `tiles` are all of the board's, scored or not, in `small`'s pixels and turned to the board's axes.
        The same value will do until the board changes. It is empty while the board is not in sight.
        """
        look = self._looker.take(small, now)
        if look is None or not len(tiles):
            return None
        if len(tiles) > self._tiles:
            self._note_landing(look, now, tiles)
        self._note_traffic(look, now)
        if self._place is None or not _covers(look.stopped, self._place):
            return None
        arrived, self._hand_at = now - self._hand_at > SAME_VISIT, now
        return self._note_reach(self._place, now, tiles) if arrived else None

    def _note_landing(self, look: Foreground, now: float, tiles: Poses) -> None:
        if now - self._landed_at > SAME_TURN:
            self._turns.append(Traffic.none(look.covered.shape))
            if not self._is_in_use(tiles):
                self._place = likeliest_place(list(self._turns)[:-1], tiles)
        else:
            turn = self._turns[-1]
            turn.soon, turn.otherwise = np.zeros_like(turn.soon), turn.otherwise | turn.soon
        self._tiles, self._landed_at = len(tiles), now

    def _note_traffic(self, look: Foreground, now: float) -> None:
        turn = self._turns[-1]
        stops = turn.soon if now - self._landed_at <= SOON else turn.otherwise
        stops |= look.stopped
        turn.seconds += look.covered * np.float32(look.seconds)

    def _note_reach(self, place: Poses, now: float, tiles: Poses) -> Drew | None:
        arm = self._find_arm(place, now, now, tiles.centres.mean(axis=0))
        arm = arm and arm._replace(stray=max(arm.stray, LEAST_STRAY))
        last, self._last = self._last, Drew(round(now, 2), arm)
        other_player = arm and last.arm and _other_seat(arm, last.arm)
        if last.at > max(self._landed_at, now - SAME_DRAW) and not other_player:
            return None
        if arm:
            self._arms.append((place.centres, arm))
        return self._last if self._is_shared(place) else None

    def _is_in_use(self, tiles: Poses) -> bool:
        """Whether the bag has been found, and is still where it was."""
        place, turns = self._place, list(self._turns)[-1 - LEAST_TURNS : -1]
        return (
            place is not None
            and self._is_shared(place)
            and tiles.distances(place.centres).min() > CLEAR_OF_BOARD
            and any(_covers(turn.soon, place) for turn in turns)
            and not _covers(_busy(turns), place)
        )

    def _is_shared(self, place: Poses) -> bool:
        """One odd side may be an error, so two arms must have come from elsewhere than two others."""
        arms = [arm for where, arm in self._arms if place.distances(where).item() <= SAME_PLACE]
        return sum(sum(_other_seat(arm, other) for other in arms) >= 2 for arm in arms) >= 4


def likeliest_place(turns: Sequence[Traffic], tiles: Poses) -> Poses | None:
    """The quiet place on which hands stop most regularly after a turn, if they do so anywhere."""
    if len(turns) < LEAST_TURNS:
        return None
    regular = np.mean([_widened(turn.soon, 1) - _widened(turn.otherwise, 1) for turn in turns], axis=0)
    busy = _busy(turns)
    size = float(tiles.sizes.mean()) / SHRINK
    board = np.zeros(busy.shape, np.uint8)
    for centre in (tiles.centres / SHRINK).astype(int).tolist():
        cv2.circle(board, centre, round(CLEAR_OF_BOARD * size), (1,), cv2.FILLED)
    regular = cv2.blur(regular, (3, 3)) * (board + _widened(busy, round(CLEAR_OF_BUSY * size)) == 0)
    height, width = regular.shape
    y, x = divmod(int(regular.argmax()), width)
    at_edge = min(x, y, width - 1 - x, height - 1 - y) < HAND * size  # the arms meet somewhere beyond it
    if regular[y, x] < REGULAR or at_edge:
        return None
    return Poses((np.array([[x, y]]) + 0.5) * SHRINK, tiles.bases[:1])


def _busy(turns: Sequence[Traffic]) -> np.ndarray:
    return np.mean([turn.seconds for turn in turns], axis=0) > BUSY


def _widened(mask: np.ndarray, pixels: int) -> np.ndarray:
    return cv2.morphologyEx(
        mask.astype(np.float32), cv2.MORPH_DILATE, np.ones((2 * pixels + 1,) * 2, np.uint8)
    )


def _covers(mask: np.ndarray, place: Poses) -> bool:
    (x, y), reach = (place.centres[0] / SHRINK).astype(int), round(HAND * place.sizes[0] / SHRINK)
    middle = mask[max(0, y - reach) : y + reach + 1, max(0, x - reach) : x + reach + 1]
    return bool(np.count_nonzero(middle) >= IN_BAG * middle.size)


def _other_seat(one: Arm, other: Arm) -> bool:
    return abs((one.side - other.side + 180) % 360 - 180) >= OTHER_SEAT


class Looker:
    """Compares a few frames a second with the table at rest."""

    def __init__(self) -> None:
        self._backdrop = Backdrop()
        self._masks: deque[np.ndarray] = deque(maxlen=LOOKS)
        self._looked_at = -inf

    def take(self, small: Photo, now: float) -> Foreground | None:
        """None for the frames between two looks, and while most of the picture has changed."""
        if now - self._looked_at < LOOK_EVERY:
            return None
        seconds, self._looked_at = min(now - self._looked_at, LONGEST_LOOK), now
        shrunk = cv2.resize(small, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)
        self._backdrop.take(shrunk, now)
        covered = self._backdrop.compare(shrunk).things()
        if np.count_nonzero(covered) > MOST_COVERED * covered.size:
            self._masks.append(np.zeros_like(covered))
            return None
        self._masks.append(covered)
        return Foreground(covered, np.logical_and.reduce(self._masks), seconds)
