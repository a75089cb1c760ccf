"""Turns a stream of frames into changes for the turn engine. Every camera and video goes through here."""

import math
from dataclasses import dataclass, replace

from scorer.tiles import Board
from vision.geometry.poses import NO_POSES
from vision.read.model import Model
from vision.read.reading import Group, Photo, Reading
from vision.turns.changes import Landed, Lifted, Observed
from vision.turns.known_tiles import Known
from vision.watch import viewing
from vision.watch.frames import Footage
from vision.watch.opening import OpeningSearch
from vision.watch.schedule import expects_tile
from vision.watch.tracker import Tracker, Tracking
from vision.watch.view import View
from vision.watch.visibility import CLEAR_THE_TABLE, board_view, lost_view

SEEKING_FOR = 2.0  # seconds after a movement, in which a board that is not in sight may turn up
VIEW_EVERY = 0.25  # seconds between two judgements of the view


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
        self.sight: Sight | None = None
        self._footage = Footage()
        self._search = OpeningSearch(seen_at, leftover or {})
        self._tracker = Tracker(self._footage, model, self._search, seen_at)
        self._viewing = viewing.Viewing()
        self._viewed_at = -math.inf

    @property
    def view(self) -> View:
        return self._viewing.view

    @property
    def still_for(self) -> float:
        """The seconds since something moved on the board or in the middle of the picture."""
        board, footage = self._tracker.board, self._footage
        moved_at = board.area.thumbnails.moved_at.max(initial=-math.inf) if board else -math.inf
        return footage.now - max(footage.stirred_at, float(moved_at))

    @property
    def is_busy(self) -> bool:
        """Whether a tile may be about to land, so that more frames would show its points sooner."""
        if self._tracker.board and self._tracker.state is Tracking.FOLLOWING:
            return expects_tile(self._tracker.board.area)
        return self.still_for < SEEKING_FOR

    def see(self, frame: Photo, now: float, known: Known) -> list[Observed]:
        """Takes the next frame. `now` is in seconds, on a clock that never goes back."""
        footage, tracker = self._footage, self._tracker
        footage.take(frame, now, blind=tracker.state is Tracking.LOST)
        if survey := tracker.follow(known):
            self.sight = Sight(footage.frame, survey.reading, survey.tiles, footage.mirrored)
        changes = tracker.report(known)
        if changes:
            self._keep_sight(known, changes)
        elif now - self._viewed_at >= VIEW_EVERY:  # it is judged only when the turn engine knows all
            self._viewing, obscured = viewing.step(self._viewing, self._glimpse(known), now)
            self._viewed_at, changes = now, [obscured] if obscured else []
        board = tracker.board if tracker.state is Tracking.FOLLOWING else None
        drew = footage.draw(board.area.steady_tiles if board else NO_POSES)
        return [*changes, drew] if drew else changes

    def _keep_sight(self, known: Known, changes: list[Observed]) -> None:
        cells = set(known.lying)
        for change in changes:
            if isinstance(change, Lifted):
                cells -= set(change.cells)
            elif isinstance(change, Landed):
                cells |= {seen.cell for seen in change.tiles}
        if self.sight:
            tiles = self._tracker.board.tiles(sorted(cells)) if self._tracker.board else {}
            self.sight = replace(self.sight, frame=self._footage.frame, board=tiles)

    def _glimpse(self, known: Known) -> View:
        """The view as this one frame gives it."""
        board, lying = self._tracker.board, known.lying
        if not lying or not self.sight:
            return View(advice=CLEAR_THE_TABLE if self._search.leftover.lies else None)
        if not board or self._tracker.state is not Tracking.FOLLOWING:
            return lost_view(lying, board.area if board else None, self.sight.reading)
        differing = self._tracker.differing.union(known.strayed)
        return replace(board_view(board.area, self.view, self._footage.mirrored), differing=differing)
