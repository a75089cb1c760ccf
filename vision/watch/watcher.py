"""Turns a stream of frames into changes for the turn engine. Every camera and video goes through here."""

import math
from dataclasses import dataclass, replace

from scorer.tiles import HAND_SIZE, Board, Tile
from vision.geometry.poses import NO_POSES
from vision.locate.register import moved
from vision.read.model import Model
from vision.read.reader import read
from vision.read.reading import Group, Photo, Reading, poses_of
from vision.read.search import near
from vision.turns.changes import Landed, Lifted, Observed
from vision.turns.known import Known
from vision.watch import viewing
from vision.watch.board import WatchedBoard
from vision.watch.cell import CellState
from vision.watch.covers import table_in_sight, under_covers
from vision.watch.footage import Footage
from vision.watch.hands import SAME_PLACE, is_a_hand
from vision.watch.opening import Claim, Opening, OpeningSearch
from vision.watch.reporting import Reporter
from vision.watch.survey import JUMPED, Survey, find_board
from vision.watch.view import View
from vision.watch.visibility import CLEAR_THE_TABLE, board_view, lost_view

# Seconds between two surveys, which are readings of the whole frame.
SOONEST = 0.45
SEEKING = 1.5  # while the board is not in sight, and the picture has changed
OPENING = 5.0  # while so few tiles lie there that they may be somebody's hand
ROUTINE = 25.0

CALM = 0.15  # seconds without a movement, which is more than one frame
VIEW_EVERY = 0.25  # seconds between two judgements of the view
STRIKES = 2  # surveys in a row that must find the opening false, or miss a board that seems in sight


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
        self._model, self._seen_at = model, seen_at
        self._footage: Footage | None = None
        self._search = OpeningSearch(seen_at, leftover or {})
        self._opening: Opening | None = None  # what this watcher took for the first tiles
        self._strikes = self._misses = 0
        self._board: WatchedBoard | None = None
        self._reporter: Reporter | None = None
        self._lost = False  # the last survey did not find the board
        self._scored: Board = {}
        self._surveyed_at = self._viewed_at = -math.inf
        self._survey_soon = True
        self._viewing = viewing.Viewing()

    @property
    def view(self) -> View:
        return self._viewing.view

    @property
    def stirred_at(self) -> float:
        """When something last moved near the board."""
        return self._footage.stirred_at if self._footage else -math.inf

    def see(self, frame: Photo, now: float, known: Known) -> list[Observed]:
        """Takes the next frame. `now` is in seconds, on a clock that never goes back."""
        self._footage = footage = self._footage or Footage(frame, now)
        footage.take(frame, now)
        lying = known.lying
        self._follow_pad(known)
        board = self._board
        if board and board.area.steadier is not footage.steadier:  # the picture has another size
            self._lost = self._survey_soon = True
            board = None
        if board:
            board.area.take(footage.frame, now, lying)
        changes: list[Observed] = []
        if self._survey_is_due(footage, board, lying):
            changes = self._survey(footage, known)
        elif board and (not self._lost or table_in_sight(board.area)):
            board.read_changed_cells(known)
        if self._reporter and not self._lost and not changes:
            changes = self._reporter.report(known)
            self._keep_sight(footage, lying, changes)
        if changes:  # the view is of the board that the turn engine knows, so it waits for the next frame
            self._viewed_at = -math.inf
        elif now - self._viewed_at >= VIEW_EVERY:
            self._viewing, obscured = viewing.step(self._viewing, self._glimpse(footage, known), now)
            self._viewed_at, changes = now, [obscured] if obscured else []
        if drew := footage.draw(
            self._board.area.steady_tiles if self._board and not self._lost else NO_POSES
        ):
            changes.append(drew)
        return changes

    def _follow_pad(self, known: Known) -> None:
        """Tiles that were entered by hand may lie anywhere on the cells that the watcher has."""
        if self._board and known.scored != self._scored:
            held = {cell for cell, one in self._board.area.cells.items() if one.tile}
            if known.scored.keys() - held - self._scored.keys():
                self._survey_soon = True
                if held.isdisjoint(known.scored):
                    self._drop_board()
        self._scored = known.scored
        if self._board and not (known.scored or known.unscored or self._board.area.unknown):
            self._drop_board()

    def _drop_board(self) -> None:
        self._board = self._reporter = self._opening = None
        self._strikes, self._survey_soon = 0, True

    def _survey_is_due(self, footage: Footage, board: WatchedBoard | None, lying: Board) -> bool:
        now, waited = footage.now, footage.now - self._surveyed_at
        if waited < SOONEST:
            return False
        if self._survey_soon:
            return waited >= SEEKING or footage.stirred_at < now

        def picture_is_new(least: float) -> bool:
            changed, calm = footage.changed_since_mark(), footage.stirred_at < now - CALM
            return waited >= (2 * SEEKING if changed else OPENING) or (changed and calm and waited >= least)

        if board is None or self._lost:
            return picture_is_new(SEEKING if board else SOONEST)
        if (hidden_since := board.area.mostly_hidden_since) is not None:
            if now - hidden_since >= SEEKING and picture_is_new(SEEKING):
                return True
            if not board.area.in_sight:
                return False
        young = len(lying) <= HAND_SIZE
        if young and self._opening and self._opening.showed_at is None and picture_is_new(SEEKING):
            return True
        period = OPENING if young else ROUTINE
        calm = board.area.thumbnails.moved_at.max() < now - SOONEST
        return waited >= (period if calm else 2 * period) or board.wants_survey()

    def _survey(self, footage: Footage, known: Known) -> list[Observed]:
        """Reads the whole frame. Returns the lifting of first tiles that have proved to be no board."""
        self._surveyed_at, self._survey_soon = footage.now, False
        footage.mark()
        board, lying, others = self._board, known.lying, dict(known.unscored)
        if board and not lying:
            others = {cell: one.tile for cell, one in board.tiles(board.area.unknown).items()}
        if not lying and not others:
            survey = self._seek_opening(footage)
        else:
            survey = find_board(
                footage, self._model, known.scored, others, board.area.plane() if board else None
            )
            if self._was_no_opening(survey, footage, known):
                self._drop_board()
                return [Lifted(tuple(sorted(lying)), round(footage.now, 2))]
        tiles = self._add_survey(survey, footage, known, {**others, **lying}) if survey.tiles else {}
        self._misses = 0 if survey.tiles else self._misses + 1
        if not survey.tiles:
            self._lost = bool(lying) and not self._stays_in_sight(footage)
            if board and not lying:
                self._drop_board()
        self.sight = Sight(footage.frame, survey.reading, tiles, footage.mirrored)
        return []

    def _seek_opening(self, footage: Footage) -> Survey:
        reading = read(footage.frame, self._model)
        footage.hands.note(reading, {}, footage.now)
        self._opening = opening = self._search.choose(reading, footage)
        return Survey(reading, opening.tiles, showed_at=opening.showed_at) if opening else Survey(reading)

    def _stays_in_sight(self, footage: Footage) -> bool:
        """Whether a board that the survey has missed can still be followed by its cells."""
        board = self._board
        if self._lost or not board or board.area.steadier is not footage.steadier or not board.area.in_sight:
            return False
        covered = not under_covers(board.area).isdisjoint(board.area.lying)
        self._survey_soon |= not covered  # one miss may be a blurred frame
        return not board.wants_survey() and (covered or self._misses < STRIKES)

    def _add_survey(self, survey: Survey, footage: Footage, known: Known, expected: Board) -> Group:
        board = self._board
        landmarks = {cell: one for cell, one in survey.tiles.items() if cell in expected} or survey.tiles
        if board is None:
            since = self._opening.since if self._opening else self._seen_at
            self._board = board = WatchedBoard(landmarks, footage, self._model, since)
            self._reporter = Reporter(board, footage)
        elif board.area.steadier is not footage.steadier:
            board.area.relocate(landmarks, footage.steadier)
        elif moved(expected, survey.tiles, board.area.plane()) > JUMPED:
            footage.start_afresh()
            board.area.relocate(landmarks, footage.steadier)
        tiles = board.add_survey(survey, known)
        footage.hands.note(survey.reading, tiles, footage.now)
        assert self._reporter
        self._reporter.loose = _loose(survey.reading, tiles, board, footage)
        self._lost = False
        return tiles

    def _was_no_opening(self, survey: Survey, footage: Footage, known: Known) -> bool:
        """Whether the first tiles have gone, or are somebody's hand, or the real opening lies elsewhere."""
        lying, board = known.lying, self._board
        struck, unsettled = False, lying.keys() <= known.open.keys() | known.unscored.keys()
        if board and lying and unsettled and board.area.steadier is footage.steadier:
            struck = self._is_swept(board, survey) or (
                len(lying) <= HAND_SIZE and self._is_outranked(board, survey, footage)
            )
        self._strikes = self._strikes + 1 if struck else 0
        self._survey_soon |= struck
        return self._strikes >= STRIKES

    def _is_swept(self, board: WatchedBoard, survey: Survey) -> bool:
        area = board.area
        bare = area.by_state[CellState.BLANK] | area.by_state[CellState.EMPTY]
        return not survey.tiles and area.lying.keys() <= bare and table_in_sight(area)

    def _is_outranked(self, board: WatchedBoard, survey: Survey, footage: Footage) -> bool:
        ours, here = self._opening, board.area.poses_of(list(board.area.lying))
        if ours is None or ours.claim is Claim.BOARD:
            return False
        reading = survey.reading
        if any(
            near(poses_of(group.values()), here, SAME_PLACE).any() and is_a_hand(group, reading)
            for group in reading.groups
        ):
            footage.hands.note(reading, {}, footage.now)
            return True
        best = self._search.choose(reading, footage)
        return bool(
            best and not near(poses_of(best.tiles.values()), here, 1 + JUMPED).any() and best.outranks(ours)
        )

    def _keep_sight(self, footage: Footage, lying: Board, changes: list[Observed]) -> None:
        if changes and self.sight and self._board:
            cells = set(lying)
            for change in changes:
                cells -= set(change.cells) if isinstance(change, Lifted) else set()
                cells |= {seen.cell for seen in change.tiles} if isinstance(change, Landed) else set()
            self.sight = replace(self.sight, frame=footage.frame, board=self._board.tiles(sorted(cells)))

    def _glimpse(self, footage: Footage, known: Known) -> View:
        board, lying = self._board, known.lying
        if not lying or not self.sight:
            return View(advice=CLEAR_THE_TABLE if self._search.leftover.lies else None)
        if self._lost or not board or not self._reporter:
            return lost_view(lying, board.area if board else None, self.sight.reading)
        differing = self._reporter.differing | known.strayed.keys()
        return replace(board_view(board.area, self.view, footage.mirrored), differing=frozenset(differing))


def _loose(
    reading: Reading, tiles: Group, board: WatchedBoard, footage: Footage
) -> list[tuple[tuple[float, float], Tile]]:
    """The tiles that lie neither on the board nor in a hand, with their places in cells."""
    every = [one for group in reading.groups for one in group.values()]
    poses = poses_of(every)
    apart = ~near(poses, poses_of(tiles.values()) + footage.hands.poses, SAME_PLACE / 2)
    if not apart.any():
        return []
    places = board.area.plane().cells(poses.centres).tolist()
    return [((x, y), one.tile) for (x, y), one, loose in zip(places, every, apart, strict=True) if loose]
