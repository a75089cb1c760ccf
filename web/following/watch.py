"""One game under a camera: frames go to its tracker, and the tracker's findings to the game."""

import threading
from collections.abc import Callable
from enum import StrEnum

from scorer.game.game import Game
from scorer.messages import Message, Refusal
from vision.live.tracker import Status, Tracker, Update
from vision.live.turns import Turns
from vision.read.model import load_model
from vision.read.reading import Photo
from web.following.prompts import call_for
from web.games.notices import Call
from web.games.service import Games, Stale

# Seconds between frames. An arm stays in sight for about a second, so the slow pace still catches it.
BRISK, SLOW = 0.12, 0.4
BRISK_FOR = 2.0  # after the last movement
LOST_AFTER = 6.0


class State(StrEnum):
    OFF = "off"
    WATCHING = "watching"
    PAUSED = "paused"
    LOST = "lost"


class Watch:
    def __init__(self, games: Games, game_id: str, clock: Callable[[], float]) -> None:
        self.game_id = game_id
        self.device: str | None = None  # whose frames count
        self.state = State.OFF
        self.tracker = Tracker(games.get(game_id), load_model())
        self._games = games
        self._clock = clock
        self._lock = threading.RLock()
        self._seen_at = clock()
        self._shown: tuple[Status, int] | None = None

    def switch(self, state: State, device: str | None) -> None:
        with self._lock:
            self.state, self.device, self._seen_at = state, device, self._clock()
            self._announce()
            if state is State.OFF and self._shown:
                self._games.show(self.game_id, None)
                self._shown = None

    def see(self, frame: Photo) -> float:
        """Takes a frame, and says in how many seconds the next is wanted."""
        with self._lock:
            self._seen_at = now = self._clock()
            if self.state is State.LOST:
                self.switch(State.WATCHING, self.device)
            advice = self.advice
            try:
                self._step(lambda game: self.tracker.see(frame, now, game))
            except Stale:
                return BRISK  # a page wrote first; the tracker starts from that game at the next frame
            except Refusal as refusal:
                self._games.show(self.game_id, Call(refusal.message))
            if self.advice != advice:
                self._announce()
            return BRISK if now - self.tracker.stirred_at < BRISK_FOR else SLOW

    def check(self) -> None:
        with self._lock:
            if self.state is State.WATCHING and self._clock() - self._seen_at > LOST_AFTER:
                self.switch(State.LOST, self.device)

    def overrule(self, action: Callable[[Turns], None]) -> None:
        with self._lock:
            self._shown = None
            self._step(lambda game: self.tracker.overrule(game, action))

    def answer(self, number: int) -> None:
        with self._lock:
            self._shown = None
            self._step(lambda game: self.tracker.answer(game, number))

    @property
    def advice(self) -> tuple[Message, ...]:
        reading = self.tracker.status.reading
        return reading.advice if reading and self.state is State.WATCHING else ()

    def _step(self, step: Callable[[Game], Update]) -> None:
        game = self._games.get(self.game_id)
        update = step(game)
        after, status = game.apply(*update.events), self.tracker.status
        if update.events or (status, after.version) != self._shown:
            call = call_for(after, status, self.overrule, self.answer)
            self._games.change(self.game_id, game.version, update.events, update.evidence, call)
            self._shown = status, after.version

    def _announce(self) -> None:
        self._games.hub.publish(self.game_id, "camera", self.state)
