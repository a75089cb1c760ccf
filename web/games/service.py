"""The one place where anything changes: it saves each change, and then tells the open pages."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVarTuple

from scorer.formats.exports import SavedGame
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.house_rules import PLAIN, HouseRules
from scorer.game.paper import on_paper, paper_events
from scorer.game.rematch import rematch_lineup
from scorer.messages import Message, Refusal
from scorer.tiles import Variant
from vision.turns.changes import Change
from web.games.cache import GameCache
from web.games.commands import apply_events
from web.games.errors import NoSuchGame
from web.games.event_stream import Hub
from web.games.history import History
from web.games.last_board import LAST_BOARD, LastBoard, pack_last_board
from web.games.notices import digest
from web.games.paper import PaperGame
from web.games.persistence import load_state, save_new_game, save_write
from web.games.profiles import Profile
from web.games.state import GameState, Pictures, TurnStart
from web.games.store import Store
from web.games.store.profiles import ProfileRow
from web.games.transfer.importing import ImportReport, import_contents
from web.games.transfer.uploads import Read, open_upload
from web.games.view import GameView
from web.games.writes import Write, check_write, plan_write

Arguments = TypeVarTuple("Arguments")


def utc_now() -> datetime:
    return datetime.now(UTC)


class Games:
    """Safe across threads. The lock is held only to save, and never while the engine thinks.

    An `action` is the id of a request. One that has had its effect has none again.
    """

    def __init__(self, store: Store, now: Callable[[], datetime] = utc_now, hub: Hub | None = None) -> None:
        self.history = History(store)
        self.statistics = store.statistics
        self.hub = hub or Hub()
        self.changes = 0  # to any game, since the server started
        self.playing = False  # whether the game that changed last goes on
        self._store = store
        self._now = now
        self._lock = threading.RLock()
        self._cache = GameCache(self._lock, self._load)

    # Reading an open game

    def state(self, game_id: str) -> GameState:
        return self._cache.get(game_id)

    def get(self, game_id: str) -> Game:
        return self.state(game_id).game

    def view(self, game_id: str) -> GameView:
        return GameView(self.state(game_id))

    def current(self) -> str | None:
        """The game that was last started or made current here, whatever the clock said. It may be over."""
        return self.history.current()

    def seconds_since(self, start: TurnStart) -> float:
        return (self._now() - start.at).total_seconds()

    # Changing one game

    def update(
        self,
        game_id: str,
        command: Callable[[GameState, *Arguments], Write | None],
        *arguments: *Arguments,
        action: str | None = None,
    ) -> GameState:
        """Saves what the command makes of the game. If the game changes meanwhile, the command runs again."""
        while True:
            state = self.state(game_id)
            done = action and self._store.games.has_action(game_id, action)
            if done or (write := command(state, *arguments)) is None:
                return self.state(game_id)
            with self._lock:
                if self._cache.is_current(state):
                    return self._save(state, write, action)

    def change(self, game_id: str, version: int, events: Sequence[Event], action: str | None = None) -> Game:
        """Applies all of a person's events or none, to the version that they saw."""
        return self.update(game_id, apply_events, version, events, action=action).game

    def tell(
        self,
        game_id: str,
        changes: Sequence[Change],
        pictures: Pictures | None = None,
        action: str | None = None,
    ) -> GameState:
        """Tells the game's engine what was seen or said, and saves whatever it writes."""
        return self.update(game_id, plan_write, (), changes, pictures, action=action)

    # Adding and removing games

    def start(
        self,
        players: Sequence[str],
        variant: Variant,
        first: int = 0,
        action: str | None = None,
        rules: HouseRules = PLAIN,
    ) -> str:
        """Gives the id of the new game, which is now the current one."""
        names, started = Game.new(players, variant, first, rules).players, self._now().replace(microsecond=0)
        saved = SavedGame(secrets.token_hex(8), started, names, variant, first, rules=rules)
        with self._lock:
            if known := self._store.games.started_by(action):
                return known
            last = self._store.games.current()
            if last and (turn_id := self._store.counts.awaited(last)) is not None:
                self._show_turn(last, turn_id)  # or the last game would never count in History
            save_new_game(self._store, saved, action)
            self.changes, self.playing = self.changes + 1, True
            self.hub.publish(None, "table", saved.id)
        return saved.id

    def add_paper(self, paper: PaperGame, action: str | None = None) -> str:
        """Gives the id of the new game, which is not made current."""
        started, events = paper.started(self._now()), paper_events(paper.totals)
        rules = HouseRules(pairs=paper.pairs)
        saved = SavedGame(
            secrets.token_hex(8), started, paper.players, paper.variant, 0, events, rules, paper.note
        )
        action = action and f"paper {action}"
        with self._lock:
            if known := self._store.games.started_by(action):
                return known
            save_new_game(self._store, saved, action)
        return saved.id

    def rematch(self, game_id: str) -> str:
        """Starts one new game for each ending, however many pages ask."""
        while (game := self.get(game_id)).over:
            players, first, rules = lineup = rematch_lineup(game)
            action = f"rematch of {game_id} {digest(game.record[-1].id, lineup)}"
            game_id = self.start(players, game.variant, first, action, rules)
        self.make_current(game_id)
        return game_id

    def make_current(self, game_id: str) -> None:
        if on_paper(self.get(game_id)):
            raise Refusal(Message("This game was played on paper, so the table cannot play on in it."))
        with self._lock:
            self._store.games.make_current(game_id)
            self.hub.publish(None, "table", game_id)

    def delete(self, game_id: str) -> None:
        with self._lock:
            if not self._store.delete_game(game_id):
                raise NoSuchGame
            self._close(game_id)
            self.hub.publish(None, "table", None)

    def keep_last_board(self, game_id: str, board: LastBoard) -> None:
        """It takes the place of an earlier one."""
        with self._lock:
            if not self.view(game_id).finished_game:
                raise Refusal(Message("There is a picture once the game has a result."))
            if self.history.usage().full:
                raise Refusal(Message("There is no room for more photos. Remove old ones in History."))
            self._store.photos.save(game_id, {LAST_BOARD: pack_last_board(board)})

    def delete_last_board(self, game_id: str) -> None:
        self._store.photos.delete(self.state(game_id).id, LAST_BOARD)

    def delete_old_photos(self, kept_games: int) -> int:
        return self._store.photos.delete_old(kept_games)

    def import_file(self, read: Read, size: int = 0) -> ImportReport:
        """Imports a backup or an export: all of it, or nothing."""
        with open_upload(self._store, read, size) as contents, self._lock:
            current = self._store.games.current()
            report, changed = import_contents(self._store, contents)
            for game_id in changed:
                self._close(game_id)
            self._reload_profiles()
            if self._store.games.current() != current:
                self.hub.publish(None, "table", self._store.games.current())
        return report

    # Changing a player's profile

    def change_profile(self, name: str, change: Callable[[Profile], Profile]) -> None:
        with self._lock:
            (old,) = self._store.profiles.read([name])
            if (new := change(old)).counts != old.counts:  # the choice holds from the player's next turn on
                for game_id, turn_id in self.history.last_turns(name):
                    self._show_turn(game_id, turn_id)
            self._store.profiles.save(ProfileRow.of(name, new))
            self._reload_profiles()

    def use_other_profile(self, name: str, number: int) -> None:
        """Takes up a profile that an import has brought. The one that was in use is kept among the others."""
        profiles = self._store.profiles
        with self._lock:
            if other := profiles.others(name).get(number):
                profiles.add_other(ProfileRow.of(name, *profiles.read([name])))
                self.change_profile(name, lambda _: other)

    def _load(self, game_id: str) -> GameState:
        return load_state(self._store, self.history.load(game_id), self._now())

    def _save(self, before: GameState, write: Write, action: str | None = None) -> GameState:
        check_write(before, write)
        state = save_write(self._store, before, write, action, self._now())
        if write.events:
            self.changes, self.playing = self.changes + 1, not state.game.over
        if _timed_turn(state) != _timed_turn(before):
            state = replace(state, turn_start=TurnStart(self._now(), exact=True))
        self.hub.publish(state.id, "game", GameView(state).stamp)
        return self._cache.put(state)

    def _close(self, game_id: str) -> None:
        self._cache.drop(game_id)
        self.hub.publish(game_id, "game", None)

    def _show_turn(self, game_id: str, turn_id: int) -> None:
        """Shows a turn's points without a count. A game that is not open is not loaded for that."""
        if state := self._cache.find(game_id):
            self._save(
                state, Write(replace(state, counted={**state.counted, turn_id: state.counted.get(turn_id)}))
            )
        else:
            self._store.counts.save(game_id, {turn_id: None})
            self._cache.drop(game_id)

    def _reload_profiles(self) -> None:
        self._cache.restart_loading()
        for state in self._cache.states:
            if (profiles := self._store.profiles.read(state.game.players)) != state.profiles:
                self._save(state, Write(replace(state, profiles=profiles)))


def _timed_turn(state: GameState) -> tuple[int, bool, int]:
    """The timer starts anew when this changes. Giving the turn to another player does not change it."""
    return len(state.game.turns), state.game.over, state.turn_time
