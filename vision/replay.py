"""Scores a finished recording of a game: a run of photos, a video, or the log of a bug report."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scorer.game.events import Event
from scorer.game.game import Game
from scorer.messages import Message, Refusal
from scorer.rules.referee import Reason
from scorer.tiles import Cell, Move
from vision.geometry.plane import Plane
from vision.images.video import video_frames
from vision.locate.photo import locate
from vision.read.model import Model
from vision.read.reading import Photo
from vision.turns.changes import Change, Paced, Photographed, Waited
from vision.turns.engine import Engine
from vision.turns.log import Line
from vision.turns.old_logs import edits_for, upgrade
from vision.turns.prompts import Kind
from vision.turns.questions.situation import STILL_TABLE
from vision.watch.view import ViewState
from vision.watch.watcher import Watcher

Moment = str | float  # a photo's name, or a second of the video


@dataclass(frozen=True, slots=True)
class Problem:
    """A call or a question, as `qwirkle replay` lists it."""

    kind: Literal["illegal", "unsure"]
    message: Message
    at: Moment
    reasons: tuple[Reason, ...] = ()
    notice: bool = False  # it says that the board cannot be seen


class Replay:
    def __init__(self, game: Game, quiet: float | None = None) -> None:
        self.engine = Engine.start(game)
        self.problems: list[Problem] = []
        self.asked_about: set[Cell] = set()  # the tiles that some question has marked
        self._shown: dict[frozenset[Cell], Moment] = {}
        self._open: set[str] = set()  # the problems that still last
        self._blind = False
        self._plane: Plane | None = None
        self._photos = 0
        self.game = game
        if quiet is not None:
            self._tell(Paced(quiet), 0)

    def shown_at(self, move: Move) -> Moment | None:
        """When these tiles first showed as one turn, with its points."""
        return self._shown.get(frozenset(dict(move)))

    def add_photo(self, photo: Photo, name: str, model: Model) -> None:
        located, version = locate(photo, model, self.engine.known_from_pad, self._plane), self.game.version
        if located.change:
            self._note_blindness(None, name)
            self._tell(located.change, name)
        else:
            self._note_blindness(located.refusal, name)
        if self.game.version != version:  # a photo that scores nothing leaves no trace
            self._plane = located.difference.plane

    def add_video(self, path: Path, model: Model) -> Iterator[float]:
        """Yields the share of the video that each frame adds."""
        watcher, now = Watcher(model), 0.0
        for frame, now, share in video_frames(path):
            self.add_frame(frame, now, watcher)
            yield share
        self.end_film(now)

    def add_frame(self, frame: Photo, now: float, watcher: Watcher) -> None:
        at, changes = round(now, 1), watcher.see(frame, now, self.engine.known)
        blind = watcher.view.state in (ViewState.PARTLY_HIDDEN, ViewState.LOST) and not self.game.over
        self._note_blindness(watcher.view.advice if blind else None, at)
        for change in changes:
            self._tell(change, at)
        if now >= self.engine.feedback.due:
            self._tell(Waited(round(now, 2)), at)

    def end_film(self, now: float) -> None:
        """The move that is under way is over. With the bag empty, so is the game."""
        if self.engine.feedback.move:
            self._tell(Waited(round(now + self.engine.quiet, 2)), round(now, 1))
        if self.game.bag == 0 and not self.game.over:
            self._tell(Waited(round(now + STILL_TABLE, 2)), round(now, 1))

    def add_log(self, steps: Iterable[Event | Line]) -> None:
        """What people entered and what the engine was told, in the order in which they came."""
        for step in steps:
            try:
                self._add_step(step)
            except Refusal as refusal:  # it was said of a pad that the engine of that day had written
                message = Message(
                    "An entry of the log does not fit, and is left out. %(why)s", why=refusal.message
                )
                self.problems.append(Problem("unsure", message, round(self.engine.now, 1)))

    def _add_step(self, step: Event | Line) -> None:
        if not isinstance(step, Line):
            self.game = self.game.apply(step)
            return
        self.game = self.game.apply(*edits_for(step, self.game))
        change = upgrade(step, self.engine)
        self._photos += isinstance(change, Photographed)
        self._tell(change, f"photo {self._photos}" if isinstance(change, Photographed) else None)

    def _tell(self, change: Change, at: Moment | None) -> None:
        self.engine = self.engine.take(change, self.game)[0]
        self.game, feedback = self.engine.game, self.engine.feedback
        at = round(self.engine.now, 1) if at is None else at
        for turn in self.game.turns:
            self._shown.setdefault(frozenset(dict(turn.tiles)), at)
        for prompt in feedback.prompts:
            if prompt.kind is Kind.MOVE and prompt.verdict:
                self._shown.setdefault(frozenset(prompt.turn), at)
        problems = [prompt for prompt in feedback.prompts if prompt.kind is Kind.FOUL or prompt.kind.asks]
        for prompt in problems:
            self.asked_about.update(prompt.cells if prompt.kind.asks else ())
            # To ask whether a move goes on out of sight is part of saying that the board cannot be seen.
            if prompt.key not in self._open and not (self._blind and prompt.kind is Kind.UNSEEN):
                reasons = prompt.verdict.reasons if prompt.verdict else ()
                self.problems.append(
                    Problem("unsure" if prompt.kind.asks else "illegal", prompt.message, at, reasons)
                )
        # A camera's call pauses for a moment whenever the move changes, and is still the same one.
        lasting = self._open if feedback.move and not isinstance(change, Photographed) else set()
        self._open = lasting | {prompt.key for prompt in problems}

    def _note_blindness(self, why: Message | None, at: Moment) -> None:
        """A spell in which the board cannot be made out is listed once."""
        if why and not self._blind:
            self.problems.append(Problem("unsure", why, at, notice=True))
        self._blind = why is not None
