"""Turns a stream of frames into changes for the turn engine. Every camera and video goes through here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from scorer.messages import Message
from scorer.tiles import HAND_SIZE, Board, Cell
from vision.geometry.poses import NO_POSES, Poses
from vision.locate.difference import Difference, compare
from vision.locate.photo import why_unseen
from vision.locate.register import hands_in, moved, opening, register
from vision.read.advice import TOO_DARK
from vision.read.model import Model
from vision.read.reading import Group, Photo, Reading, poses_of
from vision.turns.changes import Landed, Lifted, Observed, Reread, Seen
from vision.turns.known import Known
from vision.watch.board import WatchedBoard
from vision.watch.movers import Movers
from vision.watch.steadier import Steadier
from vision.watch.view import View, ViewState

# Seconds between two surveys, which are readings of the whole frame.
SOONEST = 0.45
SEEKING = 1.5  # while the board is not in sight, and the picture has changed
OPENING = 5.0  # while so few tiles lie there that they may be somebody's hand
ROUTINE = 25.0

CALM = 0.15  # seconds without a movement, which is more than one frame
BLIND = 10.0  # seconds without seeing or deciding, after which the table is told why
LONG_HIDDEN = 6.0  # seconds; after that, the arm that is seen last need not be the one that laid the tiles
SAME_MOMENT = 0.8  # seconds between tiles that one arm uncovers
JUMPED = 0.4  # tile widths by which the board must have moved for all that is known of its place to be void
MOST_HELD = 10 * HAND_SIZE  # places remembered at which players' tiles were seen
MIRROR_GAIN = 3  # more known tiles that a mirrored picture must show, unless it shows them where they were
CHANGE = 22  # grey levels by which a pixel of the small frame has changed
STIR = 18  # changed channels of its pixels that make a movement; six pixels, or a fingertip
MIDDLE = 0.2  # share of the frame's width and height that is left out at each side, where people sit

COVERED = Message("Something covers the board. Scoring goes on when it is clear again.")
UNDECIDED = Message("Something beside the board may be a tile. Straighten it, or move it away.")
CLEAR_THE_TABLE = Message("The last game's tiles are still there. Clear the table, and lay the first tiles.")


@dataclass(frozen=True, slots=True)
class Sight:
    """The last frame in which something was read. It may show a hidden hand."""

    frame: Photo
    reading: Reading  # from the last survey
    board: Group  # the tiles of the board, by cell
    mirrored: bool = False  # the camera gives the mirror image of this frame


class Watcher:
    def __init__(self, model: Model, seen_at: float = 0, leftover: Board | None = None) -> None:
        """`seen_at` is when the board was last in sight, if ever. `leftover` is the last game's board."""
        self.view = View()
        self._leftover = leftover or {}
        self._leftover_lies = False
        self.sight: Sight | None = None
        self.trouble: Message | None = None  # why it has not been able to follow the game for a while
        self.lost_since: float | None = None  # when the game's board was last found
        self.stirred_at = -math.inf  # when something last moved near the board
        self._model = model
        self._steadier: Steadier | None = None
        self._movers = Movers()
        self._board: WatchedBoard | None = None
        self._hands = NO_POSES  # in steady pixels
        self._mirrored = False
        self._told: dict[Cell, object] = {}
        self._surveyed_at = -math.inf
        self._seen_at = seen_at
        self._middle = self._surveyed_middle = np.empty(0, np.uint8)
        self._unsettled = True  # something has happened that calls for a survey
        self._strikes = 0  # surveys in a row by which the opening is not what it was taken for

    def see(self, frame: Photo, now: float, known: Known) -> list[Observed]:
        """Takes the next frame. `now` is in seconds, on a clock that never goes back."""
        frame = cv2.flip(frame, 1) if self._mirrored else frame
        self._follow_camera(frame, now)
        self._follow_pad(known)
        if self._board and not known.lying and not self._board.arriving(known):
            self._board, self._unsettled = None, True
        if self._board:
            self._board.take(frame, now, known)
        withdrawn: list[Observed] = []
        if self._survey_is_due(now, known):
            frame, withdrawn = self._survey(frame, now, known)
        elif self._board and self.lost_since is None:
            self._board.read_changed(frame, now, known)
        changes = withdrawn or list(self._changes(frame, now, known))
        self._note_trouble(now, known)
        self.view = self._view(known)
        return changes

    def _follow_camera(self, frame: Photo, now: float) -> None:
        if self._steadier is None or self._steadier.size != frame.shape[1::-1]:
            self._start_afresh(frame)
            self._middle = self._surveyed_middle = np.empty(0, np.uint8)
        assert self._steadier
        small = self._steadier.take(frame)
        self._movers.take(small, now)
        height, width = small.shape[:2]
        top, left = round(MIDDLE * height), round(MIDDLE * width)
        middle = small[top : height - top, left : width - left]
        if _differ(middle, self._middle):
            self.stirred_at = now
        self._middle = middle

    def _start_afresh(self, frame: Photo) -> None:
        self._steadier, self._movers, self._board, self._hands = Steadier(frame), Movers(), None, NO_POSES
        self._unsettled = True

    def _follow_pad(self, known: Known) -> None:
        """Tiles that were entered by hand may lie anywhere on the cells that the watcher has."""
        if self._board and any(
            cell not in self._board.sightings and cell not in self._told for cell in known.scored
        ):
            self._unsettled = True
            if (
                self._told.keys().isdisjoint(known.scored)
                or not self._board.sightings.keys() & known.scored.keys()
            ):
                self._board = None
        self._told = dict(known.scored)

    def _survey_is_due(self, now: float, known: Known) -> bool:
        waited, board = now - self._surveyed_at, self._board
        if waited < SOONEST:
            return False
        if self._unsettled:
            return waited >= SEEKING or self.stirred_at < now
        if board is None or self.lost_since is not None or board.hidden_since is not None:
            changed = _differ(self._middle, self._surveyed_middle)
            hand_passing = (
                board is not None and self.lost_since is None and now - (board.hidden_since or 0) < SEEKING
            )
            calm = self.stirred_at < now - CALM and waited >= (SOONEST if board is None else SEEKING)
            return not hand_passing and (
                waited >= (2 * SEEKING if changed else OPENING) or (changed and calm)
            )
        period = OPENING if len(known.lying) <= HAND_SIZE else ROUTINE
        return board.wants_survey(now, known) or waited >= (
            period if board.stirred_at < now - SOONEST else 2 * period
        )

    def _survey(self, frame: Photo, now: float, known: Known) -> tuple[Photo, list[Observed]]:
        """Reads the whole frame. Returns it, the right way round, and an opening that is no longer there."""
        self._surveyed_at, self._surveyed_middle, self._unsettled = now, self._middle, False
        frame, difference = self._compare(frame, known)
        assert self._steadier
        if len(known.lying) <= HAND_SIZE:
            self._hands = (self._steadier.steady(hands_in(difference.reading)) + self._hands)[:MOST_HELD]
        self._leftover_lies = not known.lying and bool(
            self._leftover and register(self._leftover, difference.reading, None, NO_POSES)
        )
        if self._leftover_lies:
            self._board, self.sight = None, Sight(frame, difference.reading, {}, self._mirrored)
            return frame, []
        if self._was_no_opening(difference, known):
            self._board, self._unsettled = None, True
            return frame, [Lifted(tuple(sorted(known.lying)), round(now, 2))]
        if not difference.legible:
            self.lost_since = (
                self._seen_at
                if known.lying
                and (
                    self._board is None
                    or self._board.hidden_since is not None
                    or self._board.wants_survey(now, known)
                )
                else None
            )
            self._board = self._board if known.lying else None
            self.sight = Sight(frame, difference.reading, difference.seen, self._mirrored)
            return frame, []
        if (
            self._board
            and moved(
                known.lying or {cell: one.tile for cell, one in difference.seen.items()},
                difference.seen,
                self._board.plane(),
            )
            > JUMPED
        ):
            self._board = None
            if known.lying:
                self._start_afresh(frame)
        self._board = self._board or WatchedBoard(
            difference.seen, self._steadier, self._model, self._seen_at, now
        )
        self._board.surveyed(difference, frame, now, known)
        self.lost_since, self._unsettled = None, False
        self.sight = Sight(frame, difference.reading, difference.seen, self._mirrored)
        return frame, []

    def _compare(self, frame: Photo, known: Known) -> tuple[Photo, Difference]:
        """A front camera, or a setting of any camera, can mirror the picture from one frame to the next."""
        assert self._steadier
        plane, hands = self._board.plane() if self._board else None, self._steadier.place(self._hands)
        expected = dict(known.unscored)
        if self._board and not known.lying:
            expected = {cell: self._board.sightings[cell].tile for cell in self._board.arriving(known)}
        plain = compare(frame, self._model, known.scored, expected, plane, hands)
        lying = known.lying
        whole = plain.legible and (not plain.bare or moved(lying, plain.seen, plane) <= JUMPED)
        if whole or not lying or not plain.reading.board:
            return frame, plain
        flipped = cv2.flip(frame, 1)
        mirror = compare(flipped, self._model, known.scored, expected, plane, hands)
        gain = len(mirror.seen.keys() & lying.keys()) - len(plain.seen.keys() & lying.keys())
        if mirror.legible and gain >= (1 if moved(lying, mirror.seen, plane) <= JUMPED else MIRROR_GAIN):
            self._mirrored, self._board = not self._mirrored, None
            self._start_afresh(flipped)
            return flipped, mirror
        return frame, plain

    def _was_no_opening(self, difference: Difference, known: Known) -> bool:
        """Whether the few tiles that were taken for the opening have gone, or the real one lies elsewhere."""
        assert self._steadier
        lying, board = known.lying, self._board
        struck = False
        if lying and len(lying) <= HAND_SIZE and lying.keys() <= known.open.keys() and board:
            best = opening(difference.reading, self._steadier.place(self._hands))
            here = board.poses(list(lying))
            elsewhere = bool(best) and here.distances(poses_of(best.values()).centres).min() > 1 + JUMPED
            gone = (
                not difference.seen.keys() & lying.keys()
                or difference.seen.keys() == best.keys() != lying.keys()
            )
            struck = (elsewhere and bool(difference.seen.keys() & lying.keys())) or (
                gone and board.looks_bare(lying)
            )
        self._strikes = self._strikes + 1 if struck else 0
        self._unsettled |= struck
        return self._strikes > 1

    def _changes(self, frame: Photo, now: float, known: Known) -> Iterator[Observed]:
        board = self._board
        if board is None or self.lost_since is not None:
            self._seen_at = self._seen_at if known.lying or board else self._surveyed_at
            return
        self._seen_at = now if board.hidden_since is None else self._seen_at
        tiles, bare = board.findings(
            now, known, lambda cell: self._movers.hand_at(self._small(board, [cell]))
        )
        if not tiles and not bare:
            return
        news, at = known.news(tiles, bare), round(now, 2)
        landed = {seen.cell for seen in news.landed}
        board.ignore(seen.cell for seen in tiles if seen.cell not in landed and seen.cell not in known.lying)
        if not any(news):
            return
        if news.lifted:
            yield Lifted(news.lifted, at)
        if news.reread:
            yield Reread(news.reread)
        yield from (self._landed(together, board, now) for together in _by_moment(news.landed, board))
        board.passed_on(landed, news.lifted)
        self._told |= dict.fromkeys(landed)
        if self.sight:
            cells = sorted((known.lying.keys() - set(news.lifted)) | landed)
            self.sight = Sight(frame, self.sight.reading, board.tiles(cells), self._mirrored)

    def _landed(self, tiles: list[Seen], board: WatchedBoard, now: float) -> Landed:
        times = [board.when(seen.cell) for seen in tiles]
        since, at = min(since for since, _ in times), max(at for _, at in times)
        arm = None
        if at - since < LONG_HIDDEN or len(tiles) <= HAND_SIZE:
            arm = self._movers.arm(self._small(board, [seen.cell for seen in tiles]), at)
        return Landed(tuple(tiles), round(max(0, since), 2), round(at, 2), arm)

    def _small(self, board: WatchedBoard, cells: list[Cell]) -> Poses:
        assert self._steadier
        poses, scale = board.steady_poses(cells), self._steadier.small_scale
        return Poses(poses.centres * scale, poses.bases * scale)

    def _view(self, known: Known) -> View:
        if not known.lying:
            return View(advice=CLEAR_THE_TABLE if self._leftover_lies else None)
        if not self.trouble:
            return View(ViewState.SEEING)
        return View(
            ViewState.PARTLY_HIDDEN if self.lost_since is None else ViewState.LOST, advice=self.trouble
        )

    def _note_trouble(self, now: float, known: Known) -> None:
        board, self.trouble = self._board, None
        if not self.sight:
            return
        if self.lost_since is not None and now - self.lost_since >= BLIND:
            covered = (
                TOO_DARK not in self.sight.reading.advice
                and board
                and board.hidden_since is not None
                and not board.looks_bare(known.lying)
                and not self.sight.reading.board
            )
            self.trouble = COVERED if covered else why_unseen(self.sight.reading)
        elif board and board.hidden_since is not None and now - board.hidden_since >= BLIND:
            self.trouble = COVERED
        elif board and board.undecided(now, known) >= BLIND:
            self.trouble = UNDECIDED


def _by_moment(tiles: tuple[Seen, ...], board: WatchedBoard) -> list[list[Seen]]:
    """The tiles in the order in which they showed, those together that showed at once."""
    moments: list[list[Seen]] = []
    last = -math.inf
    for seen in sorted(tiles, key=lambda seen: board.when(seen.cell)[1]):
        since, at = board.when(seen.cell)
        if at - last > SAME_MOMENT and since > last - SAME_MOMENT:
            moments.append([])
        moments[-1].append(seen)
        last = at
    return moments


def _differ(one: Photo, other: Photo) -> bool:
    if one.shape != other.shape:
        return True
    return bool(np.count_nonzero(cv2.absdiff(one, other) > CHANGE) >= STIR)
