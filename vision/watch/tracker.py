"""Finds the board in the picture, follows it from frame to frame, and finds it again when it is lost."""

from dataclasses import replace
from enum import Enum, auto

from scorer.tiles import HAND_SIZE, Board, Cell
from vision.locate.register import moved
from vision.read.model import Model
from vision.read.reader import read
from vision.read.reading import Group
from vision.turns.changes import Lifted, Observed
from vision.turns.known_tiles import Known
from vision.watch.board import WatchedBoard
from vision.watch.frames import Footage
from vision.watch.jumps import is_false_jump
from vision.watch.occlusion import is_swept, table_in_sight, under_covers
from vision.watch.opening import Opening, OpeningSearch
from vision.watch.reporting import Reporter
from vision.watch.survey import JUMPED, Survey, find_board
from vision.watch.survey_timer import SurveyTimer

STRIKES = 2  # surveys in a row that must find the opening false, or miss a board that seems in sight


class Tracking(Enum):
    SEARCHING = auto()  # for an opening, or for the board that the turn engine knows
    FOLLOWING = auto()
    LOST = auto()  # the cells keep their histories until the board is found again
    MISTAKEN = auto()  # what was taken for the board is none, and the turn engine has yet to hear of it


class Tracker:
    def __init__(self, footage: Footage, model: Model, search: OpeningSearch, seen_at: float) -> None:
        self._footage, self._model, self._search, self._seen_at = footage, model, search, seen_at
        self._timer = SurveyTimer(footage)
        self._scored: Board = {}
        self._search_anew()

    def _search_anew(self) -> None:
        self.state = Tracking.SEARCHING
        self.board: WatchedBoard | None = None
        self._reporter: Reporter | None = None
        self._opening: Opening | None = None  # what this tracker has taken for the first tiles
        self._strikes = self._misses = 0
        self._timer.ask()

    @property
    def differing(self) -> frozenset[Cell]:
        return self._reporter.differing if self._reporter else frozenset()

    def follow(self, known: Known) -> Survey | None:
        """Takes the footage's last frame. Returns the survey, if it has made one."""
        self._follow_pad(known)
        board, footage = self.board, self._footage
        if board and board.area.steadier is not footage.steadier:  # the picture has another size
            self.state, board = Tracking.LOST, None
        if board:
            board.area.take(footage.frame, footage.now, known.lying)
        found = self._opening and self._opening.showed_at is None and len(known.lying) <= HAND_SIZE
        if self._timer.is_due(board, seeking=self.state is Tracking.LOST or bool(found)):
            return self._survey(known)
        if board and (self.state is Tracking.FOLLOWING or table_in_sight(board.area)):
            board.read_changed_cells(known)
        return None

    def report(self, known: Known) -> list[Observed]:
        if self.state is Tracking.MISTAKEN:
            self._search_anew()
            return [Lifted(tuple(sorted(known.lying)), round(self._footage.now, 2))]
        return self._reporter.report(known) if self._reporter and self.state is Tracking.FOLLOWING else []

    def _follow_pad(self, known: Known) -> None:
        """Tiles that were entered by hand may lie anywhere on the cells that the watcher has."""
        if self.board and known.scored != self._scored:
            held = {cell for cell, one in self.board.area.cells.items() if one.tile}
            if known.scored.keys() - held - self._scored.keys():
                self._timer.ask()
                if held.isdisjoint(known.scored):
                    self._search_anew()
        self._scored = known.scored
        if self.board and not (known.scored or known.unscored or self.board.area.unknown):
            self._search_anew()

    def _survey(self, known: Known) -> Survey:
        self._timer.restart()
        board, footage, others = self.board, self._footage, dict(known.unscored)
        if board and not known.lying:
            others = {cell: one.tile for cell, one in board.tiles(board.area.unknown).items()}
        if expected := {**others, **known.scored}:
            last = board.area.plane() if board else None
            survey = find_board(footage, self._model, known.scored, others, last)
            followed = board and board.area.steadier is footage.steadier
            if board and followed and is_false_jump(board.area, footage.hands, known.scored, survey):
                survey = Survey(survey.reading)
        else:
            survey = self._seek_opening()
        self._strikes = self._strikes + 1 if self._seems_mistaken(survey, known) else 0
        self._misses = 0 if survey.tiles else self._misses + 1
        if self._strikes >= STRIKES:
            self.state = Tracking.MISTAKEN
            return Survey(survey.reading)
        if self._strikes:
            self._timer.ask()
        if survey.tiles:
            self.state = Tracking.FOLLOWING
            return replace(survey, tiles=self._add_survey(survey, known, expected))
        if board and not known.lying:
            self._search_anew()
        elif board and not self._stays_in_sight(board):
            self.state = Tracking.LOST
        return survey

    def _seek_opening(self) -> Survey:
        footage = self._footage
        reading = read(footage.frame, self._model)
        footage.hands.note(reading, {}, footage.now)
        self._opening = opening = self._search.choose(reading, footage)
        return Survey(reading, opening.tiles, showed_at=opening.showed_at) if opening else Survey(reading)

    def _seems_mistaken(self, survey: Survey, known: Known) -> bool:
        """Whether tiles that no turn has settled have all gone, or were not the opening."""
        board, lying = self.board, known.lying
        if not board or not lying or board.area.steadier is not self._footage.steadier:
            return False
        if not lying.keys() <= known.open.keys() | known.unscored.keys():
            return False
        if not survey.tiles and is_swept(board.area):
            return True
        if self._opening is None or len(lying) > HAND_SIZE:
            return False
        return self._search.refutes(
            self._opening, lying, board.area.poses_of(list(lying)), survey.reading, self._footage
        )

    def _stays_in_sight(self, board: WatchedBoard) -> bool:
        """Whether a board that the survey has missed can still be followed by its cells."""
        area = board.area
        if self.state is Tracking.LOST or not area.in_sight or board.wants_survey():
            return False
        if not under_covers(area).isdisjoint(area.lying):
            return True
        self._timer.ask()  # one miss may be a blurred frame
        return self._misses < STRIKES

    def _add_survey(self, survey: Survey, known: Known, expected: Board) -> Group:
        board, footage = self.board, self._footage
        landmarks = {cell: one for cell, one in survey.tiles.items() if cell in expected} or survey.tiles
        if board is None:
            since = self._opening.since if self._opening else self._seen_at
            self.board = board = WatchedBoard(landmarks, footage, self._model, since)
        elif board.area.steadier is not footage.steadier:
            board.area.relocate(landmarks, footage.steadier)
        elif moved(expected, survey.tiles, board.area.plane()) > JUMPED:
            footage.start_afresh()
            board.area.relocate(landmarks, footage.steadier)
        tiles = board.add_survey(survey, known)
        footage.hands.note(survey.reading, tiles, footage.now)
        self._reporter = self._reporter or Reporter(board, footage)
        self._reporter.note_loose_tiles(survey.reading, tiles)
        return tiles
