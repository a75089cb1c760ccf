"""The one place where games change: it checks the version, saves, and tells the open pages."""

import secrets
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from scorer.formats.archive import SavedGame
from scorer.formats.journal import MOST_EVENTS, MOST_SAVED_EVENTS
from scorer.game.events import Event, Play, Rename
from scorer.game.game import Game
from scorer.game.house import PLAIN, HouseRules
from scorer.game.paper import on_paper, paper_events
from scorer.game.standings import outcome
from scorer.messages import Message, Refusal
from scorer.names import tidy
from scorer.tiles import Variant
from vision.turns.changes import Change, Closed, Edited, Observed, Waited, Whose
from vision.turns.log import MOST_CHANGES, Logged
from vision.turns.outlook import Answer, Prompt
from web.games.choices import Choices
from web.games.desk import Desk
from web.games.hub import Hub
from web.games.intents import AlreadyThere, Begun, meant_for
from web.games.notices import Glimpse, SoFar
from web.games.paper import Paper
from web.games.profiles import Profile
from web.games.sheet import Sheet, Stale, writing
from web.games.shelf import NoSuchGame, Shelf
from web.games.store import Store
from web.games.summaries import Summary


def utc_now() -> datetime:
    return datetime.now(UTC)


class Games:
    """Safe across threads. A change is on the disk before anyone hears of it."""

    def __init__(self, store: Store, now: Callable[[], datetime] = utc_now, hub: Hub | None = None) -> None:
        self.hub = hub or Hub()
        self.changes = 0  # to any game, since the server started
        self.playing = False  # whether the game that changed last goes on
        self._store = store
        self._now = now
        self._lock = threading.RLock()
        self._desk = Desk(store, self.hub, lambda game_id: self.shelf.played(game_id))
        self.shelf: Shelf = Shelf(store, self._lock, self._desk.reopen)
        self.choices = Choices(store, self._lock, self._desk)

    def start(
        self,
        players: Sequence[str],
        variant: Variant,
        first: int = 0,
        action: str | None = None,
        rules: HouseRules = PLAIN,
    ) -> str:
        """The id of a new game, which is now the current one; or of the one that this action has started."""
        game = Game.new(players, variant, first, rules)
        saved = SavedGame(
            secrets.token_hex(8),
            self._now().replace(microsecond=0),
            game.players,
            variant,
            first,
            rules=rules,
        )
        with self._lock:
            if action and (known := self._store.started_by(action)):
                return known
            self._store.profiles.welcome(saved.players)
            self._store.start(saved, outcome(game), action)
            self.changes, self.playing = self.changes + 1, True
            self.hub.publish(None, "table", saved.id)
        return saved.id

    def add_paper(self, paper: Paper, action: str | None = None) -> str:
        """The id of a new game, which is not made current; or of the one that this action has added."""
        started, events = paper.started(self._now()), paper_events(paper.totals)
        saved = SavedGame(
            secrets.token_hex(8), started, paper.players, paper.variant, 0, events, note=paper.note
        )
        action = action and f"paper {action}"
        with self._lock:
            if action and (known := self._store.started_by(action)):
                return known
            self._store.profiles.welcome(saved.players)
            self._store.start(saved, outcome(saved.play()), action)
        return saved.id

    def rematch(self, game_id: str) -> str:
        """One new game for the same table, however many pages ask. The next player starts it."""
        with self._lock:
            while self.get(game_id).over:
                game = self.get(game_id)
                first = (game.first + 1) % len(game.players)
                game_id = self.start(game.players, game.variant, first, f"rematch of {game_id}", game.rules)
            self.make_current(game_id)
            return game_id

    def current(self) -> str | None:
        """The game that was last started or made current here, whatever the clock said. It may be over."""
        summary = self.current_summary()
        return summary.id if summary else None

    def current_summary(self) -> Summary | None:
        with self._lock:
            while game_id := self._store.current():
                if (summary := self.shelf.summary(game_id)).outcome:
                    return summary
            return None

    def make_current(self, game_id: str) -> None:
        with self._lock:
            if on_paper(self.get(game_id)):
                raise Refusal(Message("This game was played on paper, so the table cannot play on in it."))
            self._store.make_current(game_id)
        self.hub.publish(None, "table", game_id)

    def get(self, game_id: str) -> Game:
        return self.sheet(game_id).game

    def sheet(self, game_id: str) -> Sheet:
        with self._lock:
            return self._desk.sheet(game_id)

    def caught_up(self, game_id: str) -> Sheet:
        """The sheet, once its engine knows all that is on the pad."""
        with self._lock:
            sheet = self.sheet(game_id)
            return self._write(sheet, (), [Edited()]) if sheet.lags else sheet

    def change(self, game_id: str, version: int, events: Sequence[Event], action: str | None = None) -> Game:
        """Applies all of a person's events or none, to the version that they saw.

        Here and below, an `action` that has had its effect has none again.
        """
        with self._lock:
            sheet = self.sheet(game_id)
            if self._done(game_id, action):
                return sheet.game
            if version != sheet.game.version:
                raise Stale
            return self._write(sheet, events, (), action).game

    def take_turn(
        self, game_id: str, play: Play, begun: Begun, action: str | None, check: Callable[[Game, Event], None]
    ) -> Game:
        """Enters a turn for the moment at which it was begun. `check` may refuse it."""
        with self._lock:
            sheet = self.sheet(game_id)
            if self._done(game_id, action):
                return sheet.game
            event = meant_for(sheet, play, begun)
            check(sheet.game, event)
            return self._write(sheet, [event], (), action).game

    def tell(
        self,
        game_id: str,
        changes: Sequence[Change],
        glimpse: Glimpse | None = None,
        action: str | None = None,
    ) -> Sheet:
        """Tells the game's engine what was seen or said, and saves whatever it writes."""
        with self._lock:
            sheet = self.sheet(game_id)
            if self._done(game_id, action):
                return sheet
            return self._write(replace(sheet, glimpse=glimpse or sheet.glimpse), (), changes, action)

    def choose(self, game_id: str, player: int, turns: int) -> None:
        """Says whose move is under way or comes next, after that many turns."""
        with self._lock:
            if len(self.get(game_id).turns) != turns:
                raise Stale
            self.tell(game_id, [Whose(player)])

    def hurry(self, game_id: str) -> Sheet:
        """Ends the quiet time of a move that is to be counted. Unlike after "Done", tiles may join it."""
        with self._lock:
            sheet = self.sheet(game_id)
            return self.tell(game_id, [Waited(sheet.engine.quiet_ends)]) if sheet.move_to_count else sheet

    def show(self, game_id: str, **prompts: Prompt | None) -> Sheet:
        """Sets the sheet's `remark` or `trouble`, which are not saved."""
        with self._lock:
            fields: dict[str, Any] = prompts
            return self._desk.show(replace(self.sheet(game_id), **fields))

    def answer(
        self,
        game_id: str,
        notice_id: str,
        choice: int | None,
        so_far: SoFar | None = None,
        action: str | None = None,
    ) -> None:
        """Takes one of an open notice's answers. None only closes it."""
        with self._lock:
            sheet = self.sheet(game_id)
            if self._done(game_id, action):
                return
            prompt = next((one.prompt for one in sheet.notices if one.id == notice_id), None)
            if prompt is None and choice is None:
                return
            if prompt is None:
                raise AlreadyThere(Message("That has been settled meanwhile."))
            if choice is not None and not 0 <= choice < len(prompt.answers):
                raise Stale
            closing = (Closed(prompt.key),) if prompt in sheet.outlook.prompts else ()
            taken = Answer(prompt.message, said=closing) if choice is None else prompt.answers[choice]
            sheet = replace(
                sheet,
                remark=None if prompt == sheet.remark else sheet.remark,
                trouble=None if prompt == sheet.trouble else sheet.trouble,
            )
            events = so_far.filling(taken) if so_far else taken.events
            self._write(sheet, events, taken.said, action)

    def logged(self, game_id: str) -> tuple[SavedGame, list[Logged]]:
        with self._lock:
            saved = self.shelf.played(game_id).saved
            return saved, self._store.log(game_id, len(saved.events)) or []

    def delete(self, game_id: str) -> None:
        with self._lock:
            if not self._store.delete(game_id):
                raise NoSuchGame
            self._desk.remove(game_id)
            self.hub.publish(None, "table", None)

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        return self._store.photo(game_id, turn_id)

    def _write(
        self, before: Sheet, entered: Sequence[Event], told: Sequence[Change], action: str | None = None
    ) -> Sheet:
        sheet, events, log = writing(before, entered, told)
        if before.game.over and on_paper(before.game) and not (sheet.game.over and on_paper(sheet.game)):
            raise Refusal(Message("A game on paper stays finished. To remove it, delete it in History."))
        if (events or log) and not has_room(before, sheet):
            raise Refusal(Message("This game has too many entries. Start a new one."))
        if events or log:
            seen = before.outlook.move or any(isinstance(change, Observed) for change in told)
            gained, picture = gained_tiles(before.game, sheet.game) if seen else [], sheet.glimpse.board
            photos = dict.fromkeys(gained, picture) if gained and picture else {}
            self._store.append(
                sheet.id, before.game.version, events, outcome(sheet.game), log, photos, action
            )
        if sheet.game.players != before.game.players:
            self._carry_profiles(before.game, events)
            sheet = replace(sheet, profiles=self.choices.profiles(sheet.game.players))
        sheet = self._still_shown(before, sheet)
        if events:
            self.changes, self.playing = self.changes + 1, not sheet.game.over
        return self._desk.show(sheet)

    def _carry_profiles(self, before: Game, events: Sequence[Event]) -> None:
        """A player keeps their choices under a new name, unless that name has some of its own."""
        for event in events:
            if isinstance(event, Rename) and not event.handover:
                old, new = self.choices.profiles([before.players[event.player], tidy(event.name)])
                if new == Profile():
                    self._store.profiles.save(tidy(event.name), old)

    def _still_shown(self, before: Sheet, sheet: Sheet) -> Sheet:
        """Points that the table has seen are not hidden again by a correction."""
        seen = {turn.id for turn in before.game.turns if turn.points} - {turn.id for turn in before.hidden}
        again = [turn.id for turn in sheet.hidden if turn.id in seen]
        for turn_id in again:
            self._store.write_count(sheet.id, turn_id, None)
        return replace(sheet, counted={**sheet.counted, **dict.fromkeys(again)}) if again else sheet

    def _done(self, game_id: str, action: str | None) -> bool:
        return bool(action and self._store.has_acted(game_id, action))


def has_room(before: Sheet, after: Sheet) -> bool:
    """A game that is full takes one more write: the one that ends it."""
    if after.game.over and not before.game.over:
        return after.game.version <= MOST_SAVED_EVENTS
    return after.game.version <= MOST_EVENTS and after.logged <= MOST_CHANGES


def gained_tiles(before: Game, after: Game) -> list[int]:
    had = {turn.id: len(turn.tiles) for turn in before.turns}
    return [turn.id for turn in after.turns if len(turn.tiles) > had.get(turn.id, 0)]
