"""The one place where games change: it checks the version, saves, and tells the open pages."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

from scorer.formats.archive import MOST_EVENTS, SavedGame
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.standings import Result, results
from scorer.messages import Message, Refusal
from scorer.tiles import Variant
from web.games.evidence import within_budget
from web.games.hub import Hub
from web.games.notices import Call
from web.games.store import Store

GAMES_IN_MEMORY = 16


class NoSuchGame(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such game. It may have been deleted."))


class Stale(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("The game has changed on another page. Look at it again, then retry."))


@dataclass(frozen=True, slots=True)
class Sheet:
    """All that a game's pages show."""

    id: str
    game: Game
    call: Call | None
    coached: bool

    @property
    def stamp(self) -> str:
        """Differs whenever the pages must be drawn again."""
        return f"{self.game.version}-{self.call.id if self.call else ''}-{self.coached:d}"


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    started: datetime
    variant: Variant
    turns: int
    over: bool
    results: tuple[Result, ...]


def utc_now() -> datetime:
    return datetime.now(UTC)


class Games:
    """Safe across threads. A change is on the disk before anyone hears of it."""

    def __init__(self, store: Store, now: Callable[[], datetime] = utc_now) -> None:
        self.hub = Hub()
        self.changes = 0  # to any game, since the server started
        self.playing = False  # whether the game that changed last goes on
        self._store = store
        self._now = now
        self._lock = threading.RLock()
        self._sheets: dict[str, Sheet] = {}  # the least recently used first
        self._summary = lru_cache(maxsize=None)(self._summarize)

    def start(self, players: Sequence[str], variant: Variant, first: int = 0) -> str:
        """The id of a new game."""
        game = Game.new(players, variant, first)
        saved = SavedGame(
            secrets.token_hex(8), self._now().replace(microsecond=0), game.players, variant, first
        )
        self._store.add([saved])
        self.changes, self.playing = self.changes + 1, True
        return saved.id

    def get(self, game_id: str) -> Game:
        return self.sheet(game_id).game

    def sheet(self, game_id: str) -> Sheet:
        with self._lock:
            sheet = self._sheets.pop(game_id, None) or Sheet(
                game_id, self.saved(game_id).play(), None, self._store.coached(game_id)
            )
            self._sheets[game_id] = sheet
            if len(self._sheets) > GAMES_IN_MEMORY:
                del self._sheets[next(iter(self._sheets))]
            return sheet

    def change(
        self,
        game_id: str,
        version: int,
        events: Sequence[Event],
        evidence: bytes | None = None,
        call: Call | None = None,
    ) -> Game:
        """Applies all the events or none, to the version that the caller saw.

        The evidence, a JPEG, is kept with each turn that gains tiles. `call` replaces the open call.
        """
        with self._lock:
            sheet = self.sheet(game_id)
            if version != sheet.game.version:
                raise Stale
            if version + len(events) > MOST_EVENTS:
                raise Refusal(Message("This game has too many entries. Start a new one."))
            game = sheet.game.apply(*events)
            if events:
                photos = (
                    dict.fromkeys(gained_tiles(sheet.game, game), within_budget(evidence)) if evidence else {}
                )
                self._store.append(game_id, version, events, photos)
                self.changes, self.playing = self.changes + 1, not game.over
            self._show(replace(sheet, game=game, call=call))
            return game

    def show(self, game_id: str, call: Call | None) -> None:
        """Replaces the open call, and changes nothing else."""
        with self._lock:
            self._show(replace(self.sheet(game_id), call=call))

    def answer(
        self, game_id: str, call_id: str, choice: int | None, totals: tuple[int, ...] | None = None
    ) -> None:
        """Takes one of the open call's choices; None only closes the call."""
        with self._lock:
            sheet = self.sheet(game_id)
            if sheet.call is None or sheet.call.id != call_id:
                raise Stale
            if choice is None:
                self.change(game_id, sheet.game.version, [])
                return
            if not 0 <= choice < len(sheet.call.choices):
                raise Stale
            taken = sheet.call.choices[choice]
            events = taken.events if totals is None else taken.with_totals(totals).events
            self.change(game_id, sheet.game.version, events, sheet.call.evidence)
        if taken.chosen:
            taken.chosen()

    def set_coached(self, game_id: str, coached: bool) -> None:
        with self._lock:
            sheet = self.sheet(game_id)
            self._store.set_coached(game_id, coached)
            self._show(replace(sheet, coached=coached))

    def delete(self, game_id: str) -> None:
        with self._lock:
            self.saved(game_id)
            self._store.delete(game_id)
            self._sheets.pop(game_id, None)
            self._summary.cache_clear()
            self.hub.publish(game_id, "game", None)

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        return self._store.photo(game_id, turn_id)

    def saved(self, game_id: str) -> SavedGame:
        if saved := self._store.load(game_id):
            return saved
        raise NoSuchGame

    def ids(self) -> list[str]:
        """The newest first."""
        return list(self._store.versions())

    def summaries(self, most: int | None = None) -> list[Summary]:
        """The newest first."""
        return [self._summary(*known) for known in list(self._store.versions().items())[:most]]

    def take_in(self, games: Sequence[SavedGame]) -> int:
        """Adds imported games, all or none, and says how many were new or had gone further."""
        with self._lock:
            news: dict[str, SavedGame] = {}
            for game in games:
                while (known := news.get(game.id) or self._store.load(game.id)) and diverged(known, game):
                    # Both copies were played on. Keep both, under an id that the next import finds again.
                    game = replace(game, id=hashlib.sha256(game.id.encode()).hexdigest()[:16])
                if known is None or len(game.events) > len(known.events):
                    news[game.id] = game
            self._store.add(list(news.values()))
            for game_id in news.keys() & self._sheets.keys():
                del self._sheets[game_id]
                self._show(self.sheet(game_id))
            return len(news)

    def _show(self, sheet: Sheet) -> None:
        self._sheets[sheet.id] = sheet
        self.hub.publish(sheet.id, "game", sheet.stamp)

    def _summarize(self, game_id: str, _version: int) -> Summary:
        saved = self.saved(game_id)
        game = saved.play()
        return Summary(game_id, saved.started, game.variant, len(game.turns), game.over, results(game))


def gained_tiles(before: Game, after: Game) -> list[int]:
    had = {turn.id: len(turn.tiles) for turn in before.turns}
    return [turn.id for turn in after.turns if len(turn.tiles) > had.get(turn.id, 0)]


def diverged(one: SavedGame, other: SavedGame) -> bool:
    """Whether neither is the start of the other."""
    shared = min(len(one.events), len(other.events))
    return replace(one, events=one.events[:shared]) != replace(other, events=other.events[:shared])
