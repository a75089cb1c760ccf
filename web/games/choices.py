"""What people choose or say beside a game's events. None of it changes a score, or is a step of undo."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from scorer.game.game import Game
from scorer.game.table import Ending
from scorer.messages import Message, Refusal
from web.games.cache import GameCache
from web.games.history import History
from web.games.profiles import Profile
from web.games.state import GameState
from web.games.store import TURN_TIMES, Store
from web.games.store.stored_game import DamagedGame


class NoteChanged(Refusal):
    def __init__(self, note: str) -> None:
        super().__init__(Message("The note was changed on another page meanwhile. Check it, and save again."))
        self.note = note


class Choices:
    def __init__(
        self, store: Store, lock: AbstractContextManager[object], desk: GameCache, shelf: History
    ) -> None:
        self._store = store
        self._lock = lock
        self._desk = desk
        self._shelf = shelf

    def set_coached(self, game_id: str, coached: bool) -> None:
        with self._desk.locked(game_id) as sheet:
            self._store.switch(game_id, "coach", coached)
            self._desk.show(replace(sheet, coached=coached))

    def set_turn_time(self, game_id: str, seconds: int) -> None:
        if seconds not in TURN_TIMES:
            raise Refusal(Message("The turn timer has no setting of %(seconds)d seconds.", seconds=seconds))
        with self._desk.locked(game_id) as sheet:
            self._store.write_turn_time(game_id, seconds)
            self._desk.show(replace(sheet, turn_time=seconds))

    def set_note(self, game_id: str, note: str, was: str | None = None) -> None:
        """`was` is the note that its writer saw. One that they have not seen is not written over."""
        with self._desk.locked(game_id) as sheet:
            if was is not None and sheet.note not in (was, note):
                raise NoteChanged(sheet.note)
            self._store.write_note(game_id, note)
            self._desk.show(replace(sheet, note=note))

    def count(self, game_id: str, turn_id: int, said: int | None) -> None:
        """Shows a hidden turn's points. The first number that is said for it stays."""
        with self._desk.locked(game_id) as sheet:
            if any(turn.id == turn_id for turn in sheet.hidden):
                self._store.write_count(game_id, turn_id, said)
                self._desk.show(replace(sheet, counted={**sheet.counted, turn_id: said}))

    def profiles(self, names: Sequence[str]) -> tuple[Profile, ...]:
        return self._store.profiles.of(names)

    def change_profile(self, name: str, change: Callable[[Profile], Profile]) -> None:
        with self._lock:
            (old,) = self.profiles([name])
            if (new := change(old)).counts != old.counts:
                self._leave_shown(name)
            self._store.profiles.save(name, new)
            for sheet in self._desk.sheets:
                profiles, counted = self.profiles(sheet.game.players), self._store.counted(sheet.id)
                chosen = replace(sheet, profiles=profiles, counted=counted)
                self._desk.show(self.still_shown(sheet, chosen))

    def awaited(self, before: GameState, game: Game) -> int | None:
        """The id of the turn that has ended the game, if its player has yet to count it."""
        if not (game.over and game.turns) or game.ending is Ending.STOPPED:
            return None
        turn = game.turns[-1]
        if not (turn.verdict and turn.points) or turn.id in before.shown or turn.id in before.counted:
            return None
        (profile,) = self.profiles([game.players[turn.player]])
        return turn.id if profile.counts or turn.id in (one.id for one in before.hidden) else None

    def stop_waiting(self, game_id: str) -> None:
        """Shows the game's last move, should its result wait for that."""
        if (turn_id := self._store.awaited(game_id)) is not None:
            with suppress(DamagedGame):
                self.count(game_id, turn_id, None)

    def still_shown(self, before: GameState, sheet: GameState) -> GameState:
        """Points that the table has seen are not hidden again, by a correction or by a choice."""
        again = [turn.id for turn in sheet.hidden if turn.id in before.shown]
        for turn_id in again:
            self._store.write_count(sheet.id, turn_id, None)
        return replace(sheet, counted={**sheet.counted, **dict.fromkeys(again)}) if again else sheet

    def paused(self, game_id: str) -> bool:
        """Whether the table has paused its camera."""
        return self._store.is_on(game_id, "paused")

    def set_paused(self, game_id: str, paused: bool) -> None:
        self._store.switch(game_id, "paused", paused)

    def _leave_shown(self, name: str) -> None:
        """Keeps the player's last turn on show in each unfinished game, also in those that are not open."""
        unfinished = [one.id for one in self._shelf.summaries(self._shelf.count()) if one.unfinished]
        for saved, game in self._shelf.readable(unfinished, on_damage=lambda _: None):
            own = [turn for turn in game.turns if game.players[turn.player].casefold() == name.casefold()]
            if own:
                self._store.write_count(saved.id, own[-1].id, None)
