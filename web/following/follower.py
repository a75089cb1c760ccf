"""One game's table: photos and a camera's frames come in, and changes go to the game's engine."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from scorer.messages import Message, Refusal
from vision.read.advice import NO_TILES, TOO_DARK
from vision.read.model import Model, load_model
from vision.read.reading import Photo
from vision.turns.changes import Obscured, Waited, Withdrawn
from vision.watch.view import View, ViewState
from vision.watch.watcher import Sight, Watcher
from web.following.frame_rate import BRISK, RESTING, SLOW, FrameRate
from web.following.outcome import PhotoOutcome
from web.following.photos import PhotoScorer, crop_pictures
from web.games import commands
from web.games.camera_status import READY, CameraState, CameraStatus
from web.games.errors import NoSuchGame
from web.games.service import Games
from web.games.state import GameState

# All in seconds.
REST_AFTER = 5.0  # without a movement; by then the watcher has decided about every tile
LOST_AFTER = 6.0  # without a frame, not counting the time in which the program was too busy to take one
SWEPT_AFTER = 10.0  # after the watcher has lost the board, before the table is asked whether the game is over
DARK_AFTER = 3.0  # seconds; many cameras start with a few black frames
VIEW_LAGS = 10.0  # for which a view still says that it sees a board that it has lost
AWAY = 15.0  # taken to have passed since the log's last change, unless a move is under way


@dataclass(eq=False)
class Recording:
    """A camera's frames from one start, pause or loss to the next."""

    watcher: Watcher | None = None
    lost_since: float | None = None  # when the watcher began to say that the board is lost
    dark_since: float | None = None


class Follower:
    """It holds only what can be seen again. All that the table has said is in the game's log."""

    def __init__(
        self, games: Games, game_id: str, clock: Callable[[], float], model: Callable[[], Model] = load_model
    ) -> None:
        self.game_id = game_id
        self.device: str | None = None  # whose frames count
        self.state = CameraState.OFF
        self.sight: Sight | None = None
        self._games = games
        self._clock = clock
        self._model = model
        self._photos = PhotoScorer(games, game_id, model)
        self._lock = threading.RLock()  # for the state and the status; never held while a picture is read
        self._reading_frame = threading.Lock()  # only this game's next frame waits for it
        engine = games.state(game_id).engine
        self._origin = clock() - engine.now - (0 if engine.feedback.move else AWAY)
        self._frame_at = self._now
        self._busy = 0.0  # seconds since then in which no frame could have been taken
        self._board_seen_at = engine.now
        self._recording = Recording()
        self._stopped = False  # a camera has filmed this game, and was turned off

    def switch(self, state: CameraState, device: str | None) -> None:
        """Unless a camera simply watches on, a new watcher has to find what was laid meanwhile."""
        with self._lock:
            if (state, device) == (self.state, self.device) and state is not CameraState.OFF:
                return
            self.sight = self.sight if device == self.device else None
            self.state, self.device, self._frame_at, self._busy = state, device, self._now, 0
            self._recording, self._stopped = Recording(), state is CameraState.OFF
            self._games.update(self.game_id, commands.set_camera_status, CameraStatus(state))
            self._games.hub.publish(self.game_id, "camera", state)

    def take_photo(self, photo: Photo) -> tuple[GameState, PhotoOutcome]:
        return self._photos.take(photo)

    def take_frame(self, frame: Photo) -> FrameRate:
        """Says when the next is wanted."""
        with self._reading_frame:
            with self._lock:
                if self.state is CameraState.LOST:
                    self.switch(CameraState.WATCHING, self.device)
                if self.state is not CameraState.WATCHING:
                    return RESTING
                recording, now = self._recording, self._now
            watcher = recording.watcher = recording.watcher or self._new_watcher()
            try:
                self._watch(watcher, frame, now)
                status = self._status(recording, watcher, now)
            except NoSuchGame:
                raise
            except Refusal as refusal:  # nothing was saved, so the same tiles must be found again
                recording.watcher = None
                status = CameraStatus(CameraState.WATCHING, View(ViewState.LOST, advice=refusal.message))
            except Exception:  # the watcher must not count tiles as told that never reached the engine
                recording.watcher = None
                raise
            with self._lock:
                if recording is self._recording:
                    self.sight, self._frame_at, self._busy = watcher.sight or self.sight, self._now, 0
                    self._games.update(self.game_id, commands.set_camera_status, status)
            return self._pace(watcher, now)

    def check(self, cause: Message | None = None, late: float = 0) -> None:
        """Notices a lost camera, perhaps with its cause. A move that was seen becomes final without one."""
        with self._lock:
            unseen = self._now - self._frame_at
            self._busy = min(unseen, self._busy + late)
            if (
                self.state is CameraState.WATCHING
                and unseen > LOST_AFTER
                and not self._reading_frame.locked()
            ):
                self._recording = Recording()  # whatever the cause, a move may have gone unseen
                if unseen - self._busy > LOST_AFTER:
                    self.switch(CameraState.LOST, self.device)
            if self.state is not CameraState.WATCHING:
                self._games.update(
                    self.game_id,
                    commands.set_camera_status,
                    CameraStatus(self.state, tips=(cause,) if cause else ()),
                )
        if self.state is not CameraState.WATCHING and self._games.state(self.game_id).feedback.move:
            self._wait(self._now)
        # Nobody would see undone tiles leave the table, so they must not count when play goes on.
        if self._stopped and self._games.state(self.game_id).engine.has_undone_tiles:
            self._games.tell(self.game_id, [Withdrawn()])

    @property
    def _now(self) -> float:
        return self._clock() - self._origin

    def _new_watcher(self) -> Watcher:
        game = self._games.get(self.game_id)
        leftover = {} if game.board else self._games.history.board_before(self.game_id)
        return Watcher(self._model(), self._board_seen_at, leftover=leftover)

    def _watch(self, watcher: Watcher, frame: Photo, now: float) -> None:
        known = self._games.update(self.game_id, commands.catch_up_engine).engine.known
        if known.lying and not watcher.sight:  # what an earlier watcher could not see, this one may
            self._games.tell(self.game_id, [Obscured((), round(now, 2))])
        if changes := watcher.see(frame, now, known):
            sight = watcher.sight
            self._games.tell(
                self.game_id, changes, crop_pictures(sight.frame, sight.board) if sight else None
            )
        self._wait(now)
        if watcher.view.state is ViewState.SEEING:
            self._board_seen_at = max(self._board_seen_at, now - VIEW_LAGS)

    def _wait(self, now: float) -> None:
        if now >= self._games.state(self.game_id).feedback.due:
            self._games.tell(self.game_id, [Waited(round(now, 2))])

    def _pace(self, watcher: Watcher, now: float) -> FrameRate:
        if watcher.is_busy:
            return BRISK
        due_in = self._games.state(self.game_id).feedback.due - now
        return RESTING if watcher.still_for >= REST_AFTER and due_in > RESTING.rest else SLOW

    def _status(self, recording: Recording, watcher: Watcher, now: float) -> CameraStatus:
        view, tips = watcher.view, self._tips(watcher)
        dark = bool(watcher.sight and TOO_DARK in watcher.sight.reading.advice)
        if view.state is not ViewState.LOST or view.hidden or dark:
            recording.lost_since = None
        elif recording.lost_since is None:
            recording.lost_since = now
        swept = recording.lost_since is not None and now - recording.lost_since >= SWEPT_AFTER
        if not dark or recording.dark_since is None:
            recording.dark_since = now if dark else None
        too_dark = recording.dark_since is not None and now - recording.dark_since >= DARK_AFTER
        return CameraStatus(CameraState.WATCHING, view, tips, too_dark, swept)

    def _tips(self, watcher: Watcher) -> tuple[Message, ...]:
        sight = watcher.sight
        advice = sight.reading.advice if sight else ()
        if not sight or NO_TILES not in advice:
            return advice
        if sight.board or watcher.view.state is ViewState.SEEING:  # they came, or were hidden for a moment
            return ()
        game = self._games.get(self.game_id)
        return advice if game.board or game.unfilled else advice[1:] or (READY,)
