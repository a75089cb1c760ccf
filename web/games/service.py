"""The one place where games change: it checks the version, saves, and tells the open pages."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from scorer.formats.event_json import MOST_EVENTS, MOST_SAVED_EVENTS
from scorer.formats.exports import SavedGame
from scorer.game.events import Event, Play, Rename
from scorer.game.game import Game
from scorer.game.house_rules import PLAIN, HouseRules
from scorer.game.paper import on_paper, paper_events
from scorer.game.rematch import rematch_lineup
from scorer.game.standings import outcome
from scorer.messages import Message, Refusal
from scorer.names import tidy
from scorer.tiles import Board, Variant
from vision.turns.changes import Change, Closed, Edited, Observed, Paced, Waited, Whose
from vision.turns.log import MOST_CHANGES, Logged
from vision.turns.prompts import Answer
from web.games.cache import GameCache
from web.games.camera_status import BY_HAND, SWEPT, CameraStatus
from web.games.choices import Choices
from web.games.event_stream import Hub
from web.games.history import History, NoSuchGame
from web.games.late_turns import AlreadyEntered, EntryStart, resolve_turn
from web.games.notices import AdoptedTotals, Pictures, digest
from web.games.paper import PaperGame
from web.games.profiles import Profile
from web.games.state import GameState, StaleVersion, Write, plan_write
from web.games.store import Store
from web.games.store.database import StoreError
from web.games.store.summaries import Summary
from web.games.transfer.service import Transfer

RECENT_GAMES = 5  # among which the one before a new game is sought


def utc_now() -> datetime:
    return datetime.now(UTC)


class Games:
    """Safe across threads. A change is on the disk before anyone hears of it.

    The lock is held only to read and to save, and never while the engine thinks.
    """

    def __init__(self, store: Store, now: Callable[[], datetime] = utc_now, hub: Hub | None = None) -> None:
        self.hub = hub or Hub()
        self.changes = 0  # to any game, since the server started
        self.playing = False  # whether the game that changed last goes on
        self._store = store
        self._now = now
        self._lock = threading.RLock()
        self._desk = GameCache(
            store, self._lock, self.hub, lambda game_id: self.shelf.played(game_id), lambda: self._now()
        )
        self.shelf: History = History(store, self._lock)
        self.room = store.room
        self.choices = Choices(store, self._lock, self._desk, self.shelf)
        self.transfer = Transfer(store, self._lock, self._desk, self.hub, self.choices)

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
            if last := self._store.current():
                self.choices.stop_waiting(last)  # or it would never count in History
            self._store.profiles.welcome(saved.players)
            self._store.start(saved, outcome(game), action)
            self.changes, self.playing = self.changes + 1, True
            self.hub.publish(None, "table", saved.id)
        return saved.id

    def add_paper(self, paper: PaperGame, action: str | None = None) -> str:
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
        """One new game for each ending, however many pages ask. The table may choose who opens."""
        while (game := self.get(game_id)).over:
            players, first, rules = lineup = rematch_lineup(game)
            action = f"rematch of {game_id} {digest(game.record[-1].id, lineup)}"
            game_id = self.start(players, game.variant, first, action, rules)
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
        with self._desk.locked(game_id) as sheet:
            if on_paper(sheet.game):
                raise Refusal(Message("This game was played on paper, so the table cannot play on in it."))
            self._store.make_current(game_id)
        self.hub.publish(None, "table", game_id)

    def get(self, game_id: str) -> Game:
        return self.sheet(game_id).game

    def sheet(self, game_id: str) -> GameState:
        return self._desk.sheet(game_id)

    def turn_seconds(self, sheet: GameState) -> float:
        """For how long its turn has run."""
        return (self._now() - sheet.turn_start.at).total_seconds()

    def board_before(self, game_id: str) -> Board:
        """The board of the game that was last played before this one. It may still lie on the table."""
        others = (one for one in self._store.last_taken_up(RECENT_GAMES) if one != game_id)
        boards = (game.board for _, game in self.shelf.readable(others, on_damage=lambda _: None))
        return next(filter(None, boards), {})

    def update(
        self, game_id: str, plan: Callable[[GameState], Write | None], action: str | None = None
    ) -> GameState:
        """Saves what `plan` makes of the game's sheet. If the sheet changes meanwhile, it plans again.

        Here and below, an `action` that has had its effect has none again.
        """
        while True:
            sheet = self.sheet(game_id)
            if self._done(game_id, action) or (write := plan(sheet)) is None:
                return self.sheet(game_id)
            with self._lock:
                if self._desk.is_current(sheet):
                    return self._save(sheet, write, action)

    def caught_up(self, game_id: str) -> GameState:
        """The sheet, once its engine knows all that is on the pad."""
        return self.update(game_id, lambda sheet: plan_write(sheet, (), [Edited()]) if sheet.lags else None)

    def change(self, game_id: str, version: int, events: Sequence[Event], action: str | None = None) -> Game:
        """Applies all of a person's events or none, to the version that they saw."""

        def plan(sheet: GameState) -> Write:
            if version != sheet.game.version:
                raise StaleVersion
            return plan_write(sheet, events, ())

        return self.update(game_id, plan, action).game

    def take_turn(
        self,
        game_id: str,
        play: Play,
        begun: EntryStart,
        action: str | None,
        check: Callable[[Game, Event], None],
    ) -> Game:
        """Enters a turn for the moment at which it was begun. `check` may refuse it."""

        def plan(sheet: GameState) -> Write:
            event = resolve_turn(sheet, play, begun)
            check(sheet.game, event)
            return plan_write(sheet, [event], ())

        return self.update(game_id, plan, action).game

    def tell(
        self,
        game_id: str,
        changes: Sequence[Change],
        glimpse: Pictures | None = None,
        action: str | None = None,
    ) -> GameState:
        """Tells the game's engine what was seen or said, and saves whatever it writes."""
        return self.update(game_id, lambda sheet: plan_write(sheet, (), changes, glimpse), action)

    def choose(self, game_id: str, player: int, turns: int) -> None:
        """Says whose move is under way or comes next, after that many turns."""

        def plan(sheet: GameState) -> Write:
            if len(sheet.game.turns) != turns:
                raise StaleVersion
            return plan_write(sheet, (), [Whose(player)])

        self.update(game_id, plan)

    def hurry(self, game_id: str) -> GameState:
        """Ends the quiet time of a move that is to be counted. Unlike after "Done", tiles may join it."""

        def plan(sheet: GameState) -> Write | None:
            return plan_write(sheet, (), [Waited(sheet.engine.quiet_ends)]) if sheet.move_to_count else None

        return self.update(game_id, plan)

    def show_camera(self, game_id: str, status: CameraStatus) -> None:
        """A game that is played by hand has no status."""
        with self._desk.locked(game_id) as sheet:
            if sheet.camera not in (None, status):
                self._desk.show(replace(sheet, camera=status, plays_on=sheet.plays_on and status.swept))

    def play_with_camera(self, game_id: str, quiet: float | None = None) -> None:
        """Makes it a camera game, perhaps with another quiet time. Its log says so after a restart."""

        def plan(sheet: GameState) -> Write | None:
            paced = Paced(quiet or sheet.engine.quiet)
            if sheet.camera and paced.quiet == sheet.engine.quiet:
                return None
            return plan_write(replace(sheet, camera=sheet.camera or CameraStatus()), (), [paced])

        self.update(game_id, plan)

    def play_by_hand(self, game_id: str) -> None:
        def plan(sheet: GameState) -> Write | None:
            return plan_write(replace(sheet, camera=None), (), [BY_HAND]) if sheet.camera else None

        self.update(game_id, plan)

    def answer(
        self,
        game_id: str,
        notice_id: str,
        choice: int | None,
        so_far: AdoptedTotals | None = None,
        action: str | None = None,
    ) -> None:
        """Takes one of an open notice's answers. None only closes it."""
        self.update(game_id, partial(answering, notice_id=notice_id, choice=choice, so_far=so_far), action)

    def logged(self, game_id: str) -> tuple[SavedGame, list[Logged]]:
        with self._lock:
            saved = self.shelf.played(game_id).saved
            return saved, self._store.log(game_id, len(saved.events)) or []

    def delete(self, game_id: str) -> None:
        with self._lock:
            if not self.room.delete_game(game_id):
                raise NoSuchGame
            self._desk.close(game_id)
            self.hub.publish(None, "table", None)

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        return self._store.photo(game_id, turn_id)

    def _save(self, before: GameState, write: Write, action: str | None) -> GameState:
        sheet, events, log = write
        if before.game.over and on_paper(before.game) and not (sheet.game.over and on_paper(sheet.game)):
            raise Refusal(Message("A game on paper stays finished. To remove it, delete it in History."))
        if (events or log) and not has_room(before, sheet):
            raise Refusal(Message("This game has too many entries. Start a new one."))
        if events:
            sheet = replace(sheet, awaited=self.choices.awaited(before, sheet.game))
        if events or log:
            seen = before.feedback.move or any(isinstance(one.change, Observed) for one in log)
            gained, picture = gained_tiles(before.game, sheet.game) if seen else [], sheet.glimpse.board
            photos = dict.fromkeys(gained, picture) if gained and picture else {}
            self._store.append(
                sheet.id, before.game.version, events, outcome(sheet.game), log, photos, action, sheet.awaited
            )
        if sheet.glimpse.doubts != before.glimpse.doubts:
            with suppress(StoreError):  # the write has been saved, and a question can do without its picture
                self._store.write_tile_pictures(sheet.id, sheet.glimpse.doubts)
        if sheet.game.players != before.game.players:
            self._carry_profiles(before.game, events)
            if len(sheet.game.players) > len(before.game.players):
                self._store.profiles.welcome(sheet.game.players)
            sheet = replace(sheet, profiles=self.choices.profiles(sheet.game.players))
        sheet = self.choices.still_shown(before, sheet)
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

    def _done(self, game_id: str, action: str | None) -> bool:
        return bool(action and self._store.has_acted(game_id, action))


def answering(
    sheet: GameState, notice_id: str, choice: int | None, so_far: AdoptedTotals | None
) -> Write | None:
    prompt = next((one.prompt for one in sheet.notices if one.id == notice_id), None)
    if prompt is None and choice is None:
        return None
    if prompt is None:
        raise AlreadyEntered(Message("That has been settled meanwhile."))
    if choice is not None and not 0 <= choice < len(prompt.answers):
        raise StaleVersion
    closing = (Closed(prompt.key),) if prompt in sheet.feedback.prompts else ()
    taken = Answer(prompt.message, said=closing) if choice is None else prompt.answers[choice]
    sheet = replace(
        sheet,
        remark=None if prompt == sheet.remark else sheet.remark,
        plays_on=sheet.plays_on or prompt == SWEPT,
    )
    return plan_write(sheet, so_far.filling(taken) if so_far else taken.events, taken.said)


def has_room(before: GameState, after: GameState) -> bool:
    """A game that is full takes one more write: the one that ends it."""
    if after.game.over and not before.game.over:
        return after.game.version <= MOST_SAVED_EVENTS
    return after.game.version <= MOST_EVENTS and after.logged <= MOST_CHANGES


def gained_tiles(before: Game, after: Game) -> list[int]:
    had = {turn.id: len(turn.tiles) for turn in before.turns}
    return [turn.id for turn in after.turns if len(turn.tiles) > had.get(turn.id, 0)]
