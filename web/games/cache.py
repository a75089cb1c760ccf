"""The games that are open in memory."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from web.games.state import GameState

GAMES_IN_MEMORY = 16


class GameCache:
    """Call `get` without the lock, and all other methods with it."""

    def __init__(self, lock: AbstractContextManager[object], load: Callable[[str], GameState]) -> None:
        self._lock = lock
        self._load = load
        self._states: dict[str, GameState] = {}  # the least recently used first
        self._loading: dict[str, object] = {}  # for each game, a token that is void once the game changes

    @property
    def states(self) -> list[GameState]:
        return list(self._states.values())

    def get(self, game_id: str) -> GameState:
        """Loading a game plays its log again. That takes time, so it is done without the lock."""
        while True:
            with self._lock:
                if state := self._states.get(game_id):
                    return self.put(state)
                token = self._loading.setdefault(game_id, object())
            try:
                state = self._load(game_id)
            except Exception:
                self._loading.pop(game_id, None)
                raise
            with self._lock:
                if self._loading.get(game_id) is token:
                    return self.put(state)

    def find(self, game_id: str) -> GameState | None:
        return self._states.get(game_id)

    def is_current(self, state: GameState) -> bool:
        return self._states.get(state.id) is state

    def put(self, state: GameState) -> GameState:
        self.drop(state.id)
        self._states[state.id] = state
        if len(self._states) > GAMES_IN_MEMORY:
            del self._states[next(iter(self._states))]
        return state

    def drop(self, game_id: str) -> None:
        """For a game that has changed on the disk, or is gone from it."""
        self._states.pop(game_id, None)
        self._loading.pop(game_id, None)

    def restart_loading(self) -> None:
        """For a change on the disk that may bear on any game."""
        self._loading.clear()
