"""The one place where games change: it checks the version, saves, and tells the open pages."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from scorer.formats.archive import SavedGame
from scorer.formats.journal import MOST_EVENTS
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.standings import Result, results
from scorer.messages import Message, Refusal
from scorer.tiles import Variant
from vision.turns.changes import Change, Closed, Edited, Observed
from vision.turns.history import recalled
from vision.turns.log import MOST_CHANGES, Logged
from vision.turns.outlook import Answer, Prompt
from web.games.evidence import within_budget
from web.games.hub import Hub
from web.games.notices import Glimpse, SoFar
from web.games.sheet import Sheet, writing
from web.games.store import Store

GAMES_IN_MEMORY = 16


class NoSuchGame(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such game. It may have been deleted."))


class Stale(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("The game has changed on another page. Look at it again, then retry."))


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
            sheet = self._sheets.pop(game_id, None) or self._opened(game_id)
            self._sheets[game_id] = sheet
            if len(self._sheets) > GAMES_IN_MEMORY:
                del self._sheets[next(iter(self._sheets))]
            return sheet

    def caught_up(self, game_id: str) -> Sheet:
        """The sheet, once its engine knows all that is on the pad."""
        with self._lock:
            sheet = self.sheet(game_id)
            return self._write(sheet, (), [Edited()]) if sheet.lags else sheet

    def change(self, game_id: str, version: int, events: Sequence[Event]) -> Game:
        """Applies all of a person's events or none, to the version that they saw."""
        with self._lock:
            sheet = self.sheet(game_id)
            if version != sheet.game.version:
                raise Stale
            return self._write(sheet, events, ()).game

    def tell(self, game_id: str, changes: Sequence[Change], glimpse: Glimpse | None = None) -> Sheet:
        """Tells the game's engine what was seen or said, and saves whatever it writes."""
        with self._lock:
            sheet = self.sheet(game_id)
            return self._write(replace(sheet, glimpse=glimpse or sheet.glimpse), (), changes)

    def show(self, game_id: str, **prompts: Prompt | None) -> Sheet:
        """Sets the sheet's `remark` or `trouble`, which are not saved."""
        with self._lock:
            fields: dict[str, Any] = prompts
            return self._show(replace(self.sheet(game_id), **fields))

    def answer(self, game_id: str, notice_id: str, choice: int | None, so_far: SoFar | None = None) -> None:
        """Takes one of an open notice's answers. None only closes it."""
        with self._lock:
            sheet = self.sheet(game_id)
            prompt = next((one.prompt for one in sheet.notices if one.id == notice_id), None)
            if prompt is None or (choice is not None and not 0 <= choice < len(prompt.answers)):
                raise Stale
            closing = (Closed(prompt.key),) if prompt in sheet.outlook.prompts else ()
            taken = Answer(prompt.message, said=closing) if choice is None else prompt.answers[choice]
            sheet = replace(
                sheet,
                remark=None if prompt is sheet.remark else sheet.remark,
                trouble=None if prompt == sheet.trouble else sheet.trouble,
            )
            events = so_far.filling(taken) if so_far else taken.events
            self._write(sheet, events, taken.said)

    def set_coached(self, game_id: str, coached: bool) -> None:
        with self._lock:
            sheet = self.sheet(game_id)
            self._store.switch(game_id, "coach", coached)
            self._show(replace(sheet, coached=coached))

    def paused(self, game_id: str) -> bool:
        """Whether the table has paused its camera."""
        return self._store.is_on(game_id, "paused")

    def set_paused(self, game_id: str, paused: bool) -> None:
        self._store.switch(game_id, "paused", paused)

    def logged(self, game_id: str) -> tuple[SavedGame, list[Logged]]:
        with self._lock:
            return self.saved(game_id), self._store.log(game_id)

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

    def _opened(self, game_id: str) -> Sheet:
        saved, log = self.logged(game_id)
        return Sheet(
            game_id, saved.play(), recalled(saved, log), len(log), self._store.is_on(game_id, "coach")
        )

    def _write(self, before: Sheet, entered: Sequence[Event], told: Sequence[Change]) -> Sheet:
        sheet, events, log = writing(before, entered, told)
        if sheet.game.version > MOST_EVENTS or sheet.logged > MOST_CHANGES:
            raise Refusal(Message("This game has too many entries. Start a new one."))
        if events or log:
            seen = before.outlook.move or any(isinstance(change, Observed) for change in told)
            gained, picture = gained_tiles(before.game, sheet.game) if seen else [], sheet.glimpse.board
            photos = dict.fromkeys(gained, within_budget(picture)) if gained and picture else {}
            self._store.append(sheet.id, before.game.version, events, log, photos)
        if events:
            self.changes, self.playing = self.changes + 1, not sheet.game.over
        return self._show(sheet)

    def _show(self, sheet: Sheet) -> Sheet:
        self._sheets[sheet.id] = sheet
        self.hub.publish(sheet.id, "game", sheet.stamp)
        return sheet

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
