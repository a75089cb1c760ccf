"""Turns a stream of frames into a game's events. Every camera and video goes through here."""

from dataclasses import dataclass, field, replace

from scorer.events import Event
from scorer.game import Game
from scorer.messages import Message, Refusal
from scorer.rules import Reason, Verdict
from scorer.tiles import Cell, Move, Tile
from vision import questions
from vision.difference import Difference, compare
from vision.doubts import doubtful
from vision.evidence import board_picture
from vision.follow import interpret
from vision.live.motion import Watcher
from vision.live.turns import QUIET, Turns, no_tiles
from vision.model import Model
from vision.questions import Question
from vision.reading import Group, Photo, Reading, Sighting, poses_of
from vision.register import PLAUSIBLE, Plane

# All in seconds.
REST = 0.25  # of stillness before a frame is read
BUSY_PERIOD = 1.5  # between readings while something keeps moving
RETRY, RETRIES = 0.6, 2  # a doubtful tile is read again before anyone is asked
GAP_GRACE = 5.0  # people may lay the far tile of a move before the near one
SWEPT = 20.0  # without the board, before the table is asked whether the game is over

CLEAR, WELL_CLEAR = 1.0, 2.5  # tile widths from an arm: to count a tile as laid, and to call a foul on it
UNFINISHED = {Reason.GAP, Reason.NOT_CONNECTED}


@dataclass(frozen=True, slots=True)
class Status:
    """What the table should be shown."""

    move: Move = ()  # lies there, and is not yet a turn
    player: int = 0  # whose move that is
    verdict: Verdict | None = None  # on the move, once it is beyond doubt; an illegal one is a call
    question: Question | None = None
    note: Message | None = None  # what the arms let the tracker conclude
    reading: Reading | None = field(default=None, compare=False)  # the latest, for aiming; it may hold a hand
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
        self._now = self._read_at = self._due_at = self._found_at = -float("inf")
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

    def finish(self, game: Game) -> Update:
        """Makes a legal pending move final without waiting."""
        self._adopt(game)
        if self.status.verdict and self.status.verdict.legal:
            self._turns.finish()
        return self._update()

    def let_stand(self, game: Game) -> Update:
        self._adopt(game)
        turns = self._turns
        turns.finish(
            events=questions.placing(turns.game, [tuple(turns.tiles.items())]) if turns.tiles else ()
        )
        return self._update()

    def answer(self, game: Game, number: int) -> Update:
        """Takes one of the answers that `status.question` offers."""
        self._adopt(game)
        question = self.status.question
        if question is None or not 0 <= number < len(question.answers):
            raise Refusal(Message("That question is no longer open."))
        answer = question.answers[number]
        if answer.cell is not None:
            return self.tell(game, answer.cell, answer.tile)
        if question.kind == "missing":
            self._turns.apply(*answer.events)
            self._kept |= frozenset() if answer.events else self._missing
            self._missing, self._asked_about_sweep = frozenset(), True
        else:
            self._turns.finish(events=answer.events)
        return self._update(stale=True)

    def tell(self, game: Game, cell: Cell, tile: Tile | None) -> Update:
        """What really lies on a cell of the pending move. None says that it is no tile."""
        self._adopt(game)
        turns = self._turns
        if cell not in turns.pending.tiles:
            raise Refusal(Message("No tile lies there."))
        if tile:
            turns.told[cell] = tile
        else:
            self._kept |= {cell}
            turns.keep({at: seen for at, seen in turns.pending.tiles.items() if at != cell}, turns.pending.at)
        return self._update(stale=True)

    def same_turn(self, game: Game) -> Update:
        """The pending tiles belong to the last turn; with none pending, that turn is not over."""
        self._adopt(game)
        if not self._turns.last:
            raise Refusal(Message("The camera did not see the turn before. Correct that turn on the pad."))
        self._turns.reopen()
        self._turns.pending = replace(self._turns.pending, at=self._now)
        self._turns.note = None
        return self._update(stale=True)

    def new_turn(self, game: Game) -> Update:
        """The tiles that landed last are the next player's."""
        self._adopt(game)
        self._turns.part()
        self._turns.note = None
        return self._update(stale=True)

    def give_to(self, game: Game, player: int) -> Update:
        """The pending move is this player's, and nobody traded before it."""
        self._adopt(game)
        turns = self._turns
        turns.pending = replace(
            turns.pending, player=None if player == game.next else player, skipped=False, side=None
        )
        turns.note = None
        return self._update(stale=True)

    def traded(self, game: Game, player: int) -> Update:
        """This player laid nothing: just before the pending move if it seemed to be theirs, else after it."""
        self._adopt(game)
        turns = self._turns
        if player != game.next and self.status.verdict and self.status.verdict.legal:
            turns.finish()
        turns.apply(replace(no_tiles(turns.game), player=None if player == turns.game.next else player))
        turns.pending, turns.note = replace(turns.pending, player=None, skipped=False), None
        return self._update(stale=True)

    def _adopt(self, game: Game) -> None:
        turns = self._turns
        changed = game.version != turns.game.version or game.record != turns.game.record
        if changed and game.board != turns.game.board:
            turns.keep({}, turns.pending.at)
            self._last, self._missing, self._due_at = None, frozenset(), -float("inf")
        turns.game, turns.events, turns.evidence = game, [], None
        if changed:
            turns.pending = replace(turns.pending, skipped=False)
            self._judge()

    def _update(self, stale: bool = False) -> Update:
        if stale or self._turns.events:
            self._judge()
        return Update(tuple(self._turns.events), self._turns.evidence)

    def _read(self, frame: Photo, now: float, watcher: Watcher) -> None:
        turns = self._turns
        self._read_at, self._due_at = now, float("inf")
        difference = compare(frame, self._model, turns.game.board, turns.tiles, self._plane)
        self.status = replace(self.status, reading=difference.reading, board=difference.seen)
        if not difference.legible or difference.plane is None:
            if not turns.game.board and now - watcher.stirred_at >= REST and not watcher.has_arms:
                turns.keep({}, now)  # an opening that was taken back leaves nothing to register to
                self._judge()
            return
        self._plane, self._found_at, self._asked_about_sweep = difference.plane, now, False
        self._take(frame, difference, now, watcher)
        pending = turns.pending.tiles
        self._last = frame, difference
        if not doubtful(turns.game.board, pending, turns.told) and not difference.blind:
            self._retries = 0
        elif now - watcher.stirred_at >= REST and self._retries <= RETRIES:
            self._retries += 1
            self._due_at = now + RETRY if self._retries <= RETRIES else self._due_at
        self._judge(calling=self._undisturbed(watcher, WELL_CLEAR, now))

    def _take(self, frame: Photo, difference: Difference, now: float, watcher: Watcher) -> None:
        """Takes over the changes that no arm is near. A tile in a hand is not yet laid."""
        turns, plane = self._turns, difference.plane
        assert plane
        cells = [*difference.new, *difference.bare]
        calm = {
            cell
            for cell, still in zip(cells, watcher.calm(plane.poses(cells), CLEAR, now - REST), strict=True)
            if still
        }
        bare = difference.bare & calm
        new = {
            cell: seen
            for cell, seen in difference.new.items()
            if cell in calm and (seen.sure or cell not in self._kept)
        }
        before = turns.tiles
        if (final := turns.last) and not final.settled and not bare.isdisjoint(final.laying.tiles):
            turns.reopen()
        lying = {
            cell: _better(seen, new.get(cell))
            for cell, seen in turns.pending.tiles.items()
            if cell not in bare
        }
        turns.keep(lying, now)
        missing = frozenset(bare & turns.game.board.keys()) - self._kept
        added = {cell: seen for cell, seen in new.items() if cell not in lying}
        if added and self._missing and lying and (question := questions.taken_back(turns.game, missing)):
            turns.apply(*question.answers[0].events)  # play has gone on without those tiles
        if calm >= difference.bare:
            self._missing = frozenset(missing & turns.game.board.keys())
        if added:
            turns.land(added, watcher.side(poses_of(added.values())), now)
            self._retries = 0
        if turns.tiles != before and turns.tiles:
            turns.pending = replace(turns.pending, evidence=board_picture(frame, difference.seen))
        if now - watcher.stirred_at >= REST and calm >= difference.new.keys():
            watcher.forget_sides()

    def _wait(self, now: float, watcher: Watcher) -> None:
        """What the mere passing of time settles."""
        turns, status = self._turns, self.status
        waited = now - turns.pending.at
        if status.verdict and status.verdict.legal and waited >= turns.quiet:
            if self._undisturbed(watcher, WELL_CLEAR, now) and self._found_at >= self._read_at:
                turns.finish()
        elif status.move and not status.verdict and not status.question and waited >= GAP_GRACE:
            self._judge(calling=self._undisturbed(watcher, WELL_CLEAR, now), overdue=True)
        turns.settle(now)
        lost = self._read_at > self._found_at and now - self._found_at >= SWEPT
        if lost and turns.game.board and not turns.game.over and not self._asked_about_sweep:
            self.status = replace(self.status, question=questions.swept_away())

    def _undisturbed(self, watcher: Watcher, reach: float, now: float) -> bool:
        return self._plane is None or bool(
            watcher.calm(self._plane.poses(self._turns.tiles), reach, now - REST).all()
        )

    def _judge(self, calling: bool = True, overdue: bool = False) -> None:
        """Brings the status up to date. Fouls and questions wait until `calling`, as the move may not be whole."""
        turns, old = self._turns, self.status
        move = tuple(turns.tiles.items())
        verdict, question = None, questions.taken_back(turns.game, self._missing)
        if move and self._last and not question:
            frame, difference = self._last
            outcome = interpret(turns.game, frame, replace(difference, new=turns.pending.tiles), turns.told)
            standing = old.move == move and bool(old.verdict or old.question)
            unfinished = (
                set(turns.game.judge(move).reasons) <= UNFINISHED and not turns.game.judge(move).legal
            )
            if outcome.result == "scored":
                verdict = outcome.verdict or Verdict((), ())
            elif standing or (calling and (overdue or not (unfinished or 0 < self._retries <= RETRIES))):
                verdict, question = outcome.verdict, outcome.question
        self.status = replace(
            old, move=move, player=turns.player, verdict=verdict, question=question, note=turns.note
        )


def _better(old: Sighting, new: Sighting | None) -> Sighting:
    """A tile that was read surely stays so, until a reading rules it out."""
    return old if new is None or (old.sure and not new.sure and new.chance(old.tile) > PLAUSIBLE) else new
