"""Scores a finished recording of a game: a run of photos, or a video."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import cv2

from scorer.game.game import Game
from scorer.messages import Message, Refusal
from scorer.rules.referee import Reason, Verdict
from scorer.tiles import Cell, Move
from vision.follow import Memory, follow
from vision.live import overrules
from vision.live.tracker import Tracker
from vision.live.turns import QUIET
from vision.questions import Question
from vision.read.model import Model
from vision.read.reading import Photo

Moment = str | float  # a photo's name, or a second of the video

VIDEO_SUFFIXES = {".avi", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".webm"}
FRAME_PERIOD = 0.095  # seconds; more than ten frames a second tell the tracker nothing new


@dataclass(frozen=True, slots=True)
class Problem:
    kind: Literal["illegal", "unsure"]
    message: Message
    at: Moment
    reasons: tuple[Reason, ...] = ()


@dataclass(slots=True)
class Replay:
    game: Game
    model: Model
    problems: list[Problem] = field(default_factory=list)
    _shown: dict[frozenset[Cell], Moment] = field(default_factory=dict)
    _memory: Memory = field(default_factory=Memory)
    _open: object = None  # the problem that still lasts

    def shown_at(self, move: Move) -> Moment | None:
        return self._shown.get(frozenset(dict(move)))

    def add_photo(self, photo: Photo, name: str) -> None:
        outcome = follow(self.game, photo, self.model, self._memory)
        self.game, self._memory = self.game.apply(*outcome.events), outcome.memory
        self._note(name, outcome.verdict, outcome.question, about=outcome.move)

    def add_video(self, path: Path, quiet: float = QUIET) -> Iterator[float]:
        """Yields the share of the video that each frame adds."""
        tracker, now, pending = Tracker(self.game, self.model, quiet), 0.0, None
        for frame, now, share in video_frames(path):
            self.game = self.game.apply(*tracker.see(frame, now, self.game).events)
            status = tracker.status
            if status.move != pending and status.verdict and status.verdict.legal:
                pending = status.move
                self._shown[frozenset(dict(pending))] = round(now, 1)
            # A foul that is laid or taken back tile by tile is one problem.
            if status.verdict or status.question or not status.move:
                self._note(round(now, 1), status.verdict, status.question, about=len(self.game.turns))
            yield share
        self.game = self.game.apply(*tracker.overrule(self.game, overrules.finish).events)
        self._note(round(now, 1), None, None, about=None)

    def _note(self, at: Moment, verdict: Verdict | None, question: Question | None, about: object) -> None:
        for turn in self.game.turns[-8:]:
            self._shown.setdefault(frozenset(dict(turn.tiles)), at)
        problem = None
        if question:
            problem = Problem("unsure", question.message, at)
        elif verdict and not verdict.legal:
            problem = Problem("illegal", verdict.faults[0].sentence, at, verdict.reasons)
        lasting = problem and (problem.kind, question and question.kind, about)
        if problem and lasting != self._open:
            self.problems.append(problem)
        self._open = lasting


def video_frames(path: Path) -> Iterator[tuple[Photo, float, float]]:
    """Each frame worth seeing, its second, and the share of the video since the one before."""
    if not path.is_file():
        raise Refusal(Message("There is no such file."))
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
    try:
        count, rate = capture.get(cv2.CAP_PROP_FRAME_COUNT), capture.get(cv2.CAP_PROP_FPS) or 30
        now, last, passed = -1 / rate, -float("inf"), 0
        while capture.grab():
            # Phones record at a varying rate, and bare streams carry no times.
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            now, passed = stamp if stamp > now else now + 1 / rate, passed + 1
            if now - last >= FRAME_PERIOD and (frame := capture.retrieve()[1]) is not None:
                yield frame, now, passed / count if count > 0 else 0
                last, passed = now, 0
        if last < 0:
            raise Refusal(Message("This file is not a video that can be played."))
    finally:
        capture.release()
