"""Turns a stream of frames into a game's events. Every camera and video goes through here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import compress

from scorer.game.events import Delete, Event
from scorer.game.game import Game
from scorer.messages import Message, Refusal
from scorer.rules.referee import Reason, Verdict
from scorer.tiles import Cell, Move
from vision import questions
from vision.doubts import as_read, doubtful
from vision.follow import interpret
from vision.geometry.plane import Plane
from vision.images.evidence import board_picture
from vision.live import overrules
from vision.live.motion import Watcher
from vision.live.turns import QUIET, Turns
from vision.locate.difference import Difference, compare
from vision.locate.register import PLAUSIBLE
from vision.questions import Question
from vision.read.model import Model
from vision.read.reading import Group, Photo, Reading, Sighting, poses_of

# All in seconds.
REST = 0.25  # of stillness before a frame is read
BUSY_PERIOD = 1.5  # between readings while something keeps moving
RETRY, RETRIES = 0.6, 2  # a doubtful tile is read again before anyone is asked
GAP_GRACE = 5.0  # people may lay the far tile of a move before the near one
SWEPT = 20.0  # without the board, before the table is asked whether the game is over

CLEAR, WELL_CLEAR = 1.0, 2.5  # tile widths from an arm: to count a tile as laid, and to call a foul on it
TURNED = 0.4  # radians; when the picture turns by more, the arms come from other sides
UNFINISHED = {Reason.GAP, Reason.NOT_CONNECTED}


@dataclass(frozen=True, slots=True)
class Status:
    """What the table should be shown."""

    move: Move = ()  # lies there, and is not yet a turn
    player: int = 0  # whose move that is
    verdict: Verdict | None = None  # on the move, once it is beyond doubt; an illegal one is a call
    question: Question | None = None
    note: Message | None = None  # what the arms let the tracker conclude
    joinable: bool = False  # the move could as well belong to the last turn
    divisible: bool = False  # the tiles that landed last could as well be a turn of their own
    frame: Photo | None = field(default=None, compare=False)  # the last that was read; it may show a hand
    reading: Reading | None = field(default=None, compare=False)
    board: Group = field(default_factory=dict, compare=False)  # the part of it that is the board, by cell


@dataclass(frozen=True, slots=True)
class Update:
    events: tuple[Event, ...] = ()  # to apply to the game that was passed in, all or none
    evidence: bytes | None = None  # JPEG of the board alone, for the last turn among the events


class Tracker:
    """One game's tracker. Each call takes the game as it now stands, so turns by hand may come between."""

    def __init__(self, game: Game, model: Model, quiet: float = QUIET) -> None:
        self.status = Status(player=game.next)
        self._model = model
        self._turns = Turns(game, quiet)
        self._watcher: Watcher | None = None
        self._plane: Plane | None = None
        self._now = self._read_at = self._due_at = self._found_at = -math.inf
        self._retries = 0
        self._last: tuple[Photo, Difference] | None = None  # the latest reading that held the board
        self._missing: frozenset[Cell] = frozenset()
        self._kept: frozenset[Cell] = frozenset()
        self._asked_about_sweep = False

    @property
    def quiet(self) -> float:
        return self._turns.quiet

    @quiet.setter
    def quiet(self, seconds: float) -> None:
        self._turns.quiet = seconds

    @property
    def stirred_at(self) -> float:
        """When something last moved in the picture."""
        return self._watcher.stirred_at if self._watcher else self._now

    def see(self, frame: Photo, now: float, game: Game) -> Update:
        """Takes the next frame. `now` is in seconds, on any clock that never goes back."""
        self._now = now
        self._adopt(game)
        if self._watcher is None or self._watcher.size != frame.shape[:2]:
            self._watcher, self._due_at, self._found_at = Watcher(frame, now), now, now
        watcher = self._watcher
        watcher.see(frame, now)
        stirred = watcher.stirred_at + REST > self._read_at
        if now >= self._due_at or (
            stirred and (now - watcher.stirred_at >= REST or now - self._read_at >= BUSY_PERIOD)
        ):
            self._read(frame, now, watcher)
        self._wait(now, watcher)
        return self._update()

    def overrule(self, game: Game, action: Callable[[Turns], None]) -> Update:
        """Does what the table says: one of the functions in `overrules`."""
        self._adopt(game)
        turns = self._turns
        action(turns)
        turns.note, turns.pending = None, replace(turns.pending, at=self._now)
        return self._update(stale=True)

    def answer(self, game: Game, number: int) -> Update:
        """Takes one of the answers that `status.question` offers."""
        self._adopt(game)
        question = self.status.question
        if question is None or not 0 <= number < len(question.answers):
            raise Refusal(Message("That question is no longer open."))
        answer = question.answers[number]
        if answer.cell is not None:
            overrules.tell(self._turns, answer.cell, answer.tile)
        elif question.kind == "missing":
            self._turns.apply(*answer.events)
            self._kept |= frozenset() if answer.events else self._missing
            self._missing, self._asked_about_sweep = frozenset(), True
        else:
            self._turns.finish(events=answer.events)
        return self._update(stale=True)

    def _adopt(self, game: Game) -> None:
        turns = self._turns
        changed = game.version != turns.game.version or game.record != turns.game.record
        if changed and game.board != turns.game.board:
            turns.keep({}, turns.pending.at)
            self._last, self._missing, self._due_at = None, frozenset(), -math.inf
        turns.game, turns.events, turns.evidence = game, [], None
        if changed:
            turns.pending = replace(turns.pending, skipped=False)
            self._judge()

    def _update(self, stale: bool = False) -> Update:
        events = tuple(self._turns.events)
        if any(isinstance(event, Delete) for event in events):
            self._due_at = self._now  # some of that turn's tiles may still lie there
        if stale or events:
            self._judge()
        return Update(events, self._turns.evidence)

    def _read(self, frame: Photo, now: float, watcher: Watcher) -> None:
        turns, at_rest = self._turns, now - watcher.stirred_at >= REST
        self._read_at, self._due_at = now, math.inf
        difference = compare(frame, self._model, turns.game.board, turns.tiles, self._plane).without(
            turns.dismissed
        )
        self.status = replace(self.status, frame=frame, reading=difference.reading, board=difference.seen)
        if not difference.legible or difference.plane is None:
            if not turns.game.board and at_rest and not watcher.has_arms:
                turns.keep({}, now)  # an opening that was taken back leaves nothing to register to
                self._judge()
            return
        if self._plane and difference.plane.turned_from(self._plane, min(difference.seen)) > TURNED:
            turns.forget_seats()
        self._plane, self._last = difference.plane, (frame, difference)
        self._found_at, self._asked_about_sweep = now, False

        changes = [*difference.new, *difference.empty]
        calm = set(compress(changes, watcher.calm(self._plane.poses(changes), CLEAR, now - REST)))
        before = turns.tiles
        self._take(difference, calm, now, watcher)
        if turns.tiles and turns.tiles != before:
            turns.pending = replace(turns.pending, evidence=board_picture(frame, difference.seen))
            self._retries = 0
        if len(calm) < len(changes):
            self._due_at = now + BUSY_PERIOD
        elif at_rest:
            watcher.forget_sides()
        if not doubtful(turns.game.board, turns.pending.tiles, turns.told):
            self._retries = 0
        elif at_rest and self._retries <= RETRIES:
            self._retries += 1
            self._due_at = now + RETRY if self._retries <= RETRIES else self._due_at
        self._judge(calling=self._undisturbed(watcher, WELL_CLEAR))

    def _take(self, difference: Difference, calm: set[Cell], now: float, watcher: Watcher) -> None:
        """Takes over the changes that no arm is near. A tile in a hand is not yet laid."""
        turns, bare = self._turns, difference.bare & calm
        new = {cell: seen for cell, seen in difference.new.items() if cell in calm}
        if turns.game.over:
            # Clearing the table must not touch the result. Only a plain further move is worth a question.
            further = not bare and turns.game.judge(tuple(as_read(new, {}).items())).legal
            turns.keep(new if further else {}, now)
            return
        if (final := turns.last) and not final.settled and not bare.isdisjoint(final.laying.tiles):
            turns.reopen()
        gone = difference.empty & calm
        lying = {
            cell: _better(seen, new.get(cell))
            for cell, seen in turns.pending.tiles.items()
            if cell not in gone
        }
        turns.keep(lying, now)
        added = {cell: seen for cell, seen in new.items() if cell not in lying}
        if added and (question := questions.taken_back(turns.game, self._missing & bare)):
            turns.apply(*question.answers[0].events)  # play has gone on without those tiles
        elif added:
            turns.land(added, watcher.side(poses_of(added.values())), now)
        if calm >= difference.bare:
            self._missing = frozenset(bare & turns.game.board.keys()) - self._kept

    def _wait(self, now: float, watcher: Watcher) -> None:
        """What the mere passing of time settles."""
        turns, status = self._turns, self.status
        waited = now - turns.pending.at
        if status.verdict and status.verdict.legal and waited >= turns.quiet:
            if self._read_at < turns.pending.at + turns.quiet:
                self._due_at = now  # nothing is scored from one frame alone
            elif self._found_at >= self._read_at and self._undisturbed(
                watcher, WELL_CLEAR if waited < 2 * turns.quiet else CLEAR
            ):
                turns.finish()
        elif status.move and not status.verdict and not status.question and waited >= GAP_GRACE:
            self._judge(calling=self._undisturbed(watcher, CLEAR), overdue=True)
        turns.settle(now)
        lost = self._read_at > self._found_at and now - self._found_at >= SWEPT
        if lost and turns.game.board and not turns.game.over and not self._asked_about_sweep:
            self.status = replace(self.status, question=questions.swept_away())

    def _undisturbed(self, watcher: Watcher, reach: float) -> bool:
        pending = self._turns.tiles
        return not self._plane or bool(
            watcher.calm(self._plane.poses(pending), reach, self._now - REST).all()
        )

    def _judge(self, calling: bool = True, overdue: bool = False) -> None:
        """Brings the status up to date. Fouls and questions wait for `calling`: the move may not be whole."""
        turns, old = self._turns, self.status
        move = tuple(turns.tiles.items())
        verdict, question = None, None if turns.game.over else questions.taken_back(turns.game, self._missing)
        if move and self._last and not question:
            frame, difference = self._last
            # While the move may grow anyway, it does not matter that a finger hides the next cell.
            ending = calling and self._now - turns.pending.at >= turns.quiet
            blind = difference.blind if ending else frozenset()
            difference = replace(difference, new=turns.pending.tiles, blind=blind)
            outcome = interpret(turns.game, frame, difference, turns.told)
            standing = old.move == move and bool(old.verdict or old.question)
            reasons = set(turns.game.judge(move).reasons)
            early = (reasons and reasons <= UNFINISHED) or 0 < self._retries <= RETRIES
            if outcome.result == "scored":
                verdict = outcome.verdict or Verdict((), ())  # a turn entered as points scores nothing more
            elif standing or (calling and (overdue or not early)):
                verdict, question = outcome.verdict, outcome.question
        self.status = replace(
            old,
            move=move,
            player=turns.player,
            verdict=verdict,
            question=question,
            note=turns.note,
            joinable=turns.joinable,
            divisible=turns.divisible,
        )


def _better(old: Sighting, new: Sighting | None) -> Sighting:
    """A tile that was read surely stays so, until a reading rules it out."""
    return old if new is None or (old.sure and not new.sure and new.chance(old.tile) > PLAUSIBLE) else new
