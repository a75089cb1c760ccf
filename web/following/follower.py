"""One game's table: photos and a camera's frames come in, and changes go to the game's engine."""

import threading
from collections.abc import Callable

from scorer.messages import Message, Refusal
from vision.geometry.plane import Plane
from vision.images.evidence import board_picture, tile_picture
from vision.locate.photo import locate, why_unseen
from vision.read.advice import NO_TILES, TOO_DARK
from vision.read.model import load_model
from vision.read.reading import Group, Photo
from vision.turns.changes import Waited, Withdrawn
from vision.turns.outlook import Kind, Prompt
from vision.turns.remarks import swept_away
from vision.watch.watcher import COVERED, Sight, Watcher
from web.following.outcome import Outcome, outcome_of
from web.following.state import BRISK, SLOW, State
from web.games.notices import Glimpse
from web.games.service import Games
from web.games.sheet import Sheet
from web.games.shelf import NoSuchGame

# All in seconds.
BRISK_FOR = 2.0  # after the last movement
LOST_AFTER = 6.0  # without a frame
SWEPT_AFTER = 20.0  # without the board, before the table is asked whether the game is over
AWAY = 15.0  # taken to have passed since the log's last change, unless a move is under way

READY = Message("Ready. Lay the first tiles in the middle of the picture.")


class Follower:
    """It holds only what can be seen again. All that the table has said is in the game's log."""

    def __init__(self, games: Games, game_id: str, clock: Callable[[], float]) -> None:
        self.game_id = game_id
        self.device: str | None = None  # whose frames count
        self.state = State.OFF
        self._games = games
        self._clock = clock
        self._lock = threading.RLock()
        engine = games.sheet(game_id).engine
        self._origin = clock() - engine.now - (0 if engine.outlook.move else AWAY)
        self._seen_at = self._now
        self._watcher: Watcher | None = None
        self._plane: Plane | None = None  # of the board in the last photo
        self._trouble: Prompt | None = None
        self._stopped = False  # a camera has filmed this game, and was turned off

    @property
    def sight(self) -> Sight | None:
        return self._watcher.sight if self._watcher else None

    @property
    def advice(self) -> tuple[Message, ...]:
        if not (sight := self.sight) or self.state is not State.WATCHING:
            return ()
        advice = sight.reading.advice
        if NO_TILES not in advice:
            return advice
        if sight.board:  # they have come since the whole frame was last read
            return ()
        game = self._games.get(self.game_id)
        return advice if game.board or game.unfilled else advice[1:] or (READY,)

    def switch(self, state: State, device: str | None) -> None:
        with self._lock:
            if device != self.device:
                self._watcher = None
            self.state, self.device, self._seen_at = state, device, self._now
            self._stopped = state is State.OFF
            self._announce()
            self._report(None)

    def take_photo(self, photo: Photo) -> tuple[Sheet, Outcome]:
        with self._lock:
            sheet = self._games.caught_up(self.game_id)
            located = locate(photo, load_model(), sheet.engine.known, self._plane)
            if not (change := located.change):
                outcome = Outcome("unsure", why_unseen(located.difference.reading))
                return self._games.show(
                    self.game_id, remark=Prompt(Kind.UNSEEN, "photo", outcome.message)
                ), outcome
            self._plane = located.difference.plane
            after = self._games.tell(self.game_id, [change], _glimpse(photo, located.difference.seen))
            outcome = outcome_of(sheet.game, after.game, after.outlook)
            if outcome.result in ("scored", "unchanged"):
                after = self._games.show(self.game_id, remark=Prompt(Kind.NOTE, "photo", outcome.message))
            return after, outcome

    def take_frame(self, frame: Photo) -> float:
        """Says in how many seconds the next is wanted."""
        with self._lock:
            if self.state is State.LOST:
                self.switch(State.WATCHING, self.device)
            self._seen_at = now = self._now
            advice, engine = self.advice, self._games.caught_up(self.game_id).engine
            self._watcher = watcher = self._watcher or Watcher(load_model(), engine.now)
            try:
                changes = watcher.see(frame, now, engine.known)
                if changes and (sight := watcher.sight):
                    self._games.tell(self.game_id, changes, _glimpse(sight.frame, sight.board))
                self._wait(now)
                self._report(self._trouble_of(watcher, now))
            except NoSuchGame:
                raise
            except Refusal as refusal:  # nothing was saved, so the same tiles must be found again
                self._watcher = None
                self._report(Prompt(Kind.UNSEEN, "camera", refusal.message))
            if self.advice != advice:
                self._announce()
            return BRISK if now - watcher.stirred_at < BRISK_FOR else SLOW

    def check(self) -> None:
        """Notices a lost camera. A move that was seen becomes final without one."""
        with self._lock:
            if self.state is State.WATCHING and self._now - self._seen_at > LOST_AFTER:
                self.switch(State.LOST, self.device)
            if self.state is not State.WATCHING and self._games.sheet(self.game_id).outlook.move:
                self._wait(self._now)
            # Nobody would see undone tiles leave the table, so they must not count when play goes on.
            prompts = self._games.sheet(self.game_id).outlook.prompts if self._stopped else ()
            if any(prompt.kind is Kind.HELD for prompt in prompts):
                self._games.tell(self.game_id, [Withdrawn()])

    @property
    def _now(self) -> float:
        return self._clock() - self._origin

    def _wait(self, now: float) -> None:
        if now >= self._games.sheet(self.game_id).outlook.due:
            self._games.tell(self.game_id, [Waited(round(now, 2))])

    def _trouble_of(self, watcher: Watcher, now: float) -> Prompt | None:
        game = self._games.get(self.game_id)
        if game.over or not watcher.trouble:
            return None
        gone = watcher.lost_since is not None and now - watcher.lost_since >= SWEPT_AFTER
        dark = watcher.sight and TOO_DARK in watcher.sight.reading.advice
        if gone and game.board and not dark and watcher.trouble != COVERED:
            return swept_away()
        return Prompt(Kind.UNSEEN, "camera", watcher.trouble)

    def _report(self, trouble: Prompt | None) -> None:
        """Once for each trouble, so that the table can close it."""
        if trouble != self._trouble:
            self._trouble = trouble
            self._games.show(self.game_id, trouble=trouble)

    def _announce(self) -> None:
        self._games.hub.publish(self.game_id, "camera", self.state)


def _glimpse(photo: Photo, tiles: Group) -> Glimpse:
    doubts = {cell: tile_picture(photo, seen) for cell, seen in tiles.items() if not seen.sure}
    return Glimpse(board_picture(photo, tiles) if tiles else None, doubts)
