"""Reads what the family has saved: past games, their photos, and the players' profiles."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from scorer.formats.exports import LoadedGame, SavedGame
from scorer.game.standings import Outcome, outcome
from scorer.tiles import Board
from vision.turns.log import Logged
from web.games.counting import hidden_turns
from web.games.date_span import ALL_DAYS, DateSpan
from web.games.errors import DamagedGame, NoSuchGame
from web.games.evening import MOST_GAMES, Evening, evening_of
from web.games.last_board import LAST_BOARD, LastBoard, unpack_last_board
from web.games.limits import Usage
from web.games.masking import mask_game
from web.games.profiles import Profile
from web.games.store import Store
from web.games.store.bundles import Bundle
from web.games.store.database import StoreError
from web.games.store.stored_game import StoredGame
from web.games.store.summaries import Summary
from web.games.transfer.backup import write_backup

RECENT_GAMES = 5  # among which the current game and the one before it are sought


class History:
    """It changes nothing that anyone has entered. Its summaries hide what a `GameView` hides."""

    def __init__(self, store: Store) -> None:
        self.limits = store.limits
        self._store = store

    def ids(self) -> list[str]:
        """The newest first."""
        return self._store.games.ids()

    def count(self, span: DateSpan = ALL_DAYS) -> int:
        return self._store.games.count(span)

    def summaries(self, most: int, skip: int = 0, span: DateSpan = ALL_DAYS) -> list[Summary]:
        """The damaged games first, and then the newest."""
        return list(map(self._mask, self._store.summaries.page(most, skip, span)))

    def summary(self, game_id: str) -> Summary:
        return self._mask(self._store.summaries.read(game_id))

    def finished(self, ids: Iterable[str]) -> Iterator[Summary]:
        """Those of the games that count. None of them has points that wait to be counted."""
        for game_id in ids:
            with suppress(NoSuchGame):  # it was deleted meanwhile
                if (summary := self._store.summaries.read(game_id)).outcome and summary.outcome.counts:
                    yield summary

    def evening(self, game_id: str) -> Evening:
        """Up to that game. Only games that count are added up, so it tells no hidden points."""
        summaries = self._store.summaries
        with self._store.transaction():
            earlier = self._store.games.ids_before(game_id, MOST_GAMES)
            return evening_of(summaries.read(game_id), map(summaries.read, earlier))

    def last_board(self, game_id: str) -> LastBoard | None:
        packed = self.photo(game_id, LAST_BOARD)
        return unpack_last_board(packed) if packed else None

    def current(self) -> str | None:
        return next((summary.id for summary in self._recently_current()), None)

    def game_in_play(self) -> str | None:
        """The current game, unless it is over."""
        current = next(self._recently_current(), None)
        return current.id if current and current.unfinished else None

    def board_before(self, game_id: str) -> Board:
        """The board of the game that was last played before this one. It may still lie on the table."""
        others = (one for one in self._store.games.recently_current(RECENT_GAMES) if one != game_id)
        return next((game.board for _, game in self.load_each(others) if game.board), {})

    def last_turns(self, name: str) -> Iterator[tuple[str, int]]:
        """The id of each unfinished game in which the player has had a turn, and of their last turn in it."""
        unfinished = [one.id for one in self._store.summaries.page(self.count()) if one.unfinished]
        for saved, game in self.load_each(unfinished):
            if own := [
                turn for turn in game.turns if game.players[turn.player].casefold() == name.casefold()
            ]:
                yield saved.id, own[-1].id

    def photo(self, game_id: str, turn_id: int) -> bytes | None:
        return self._store.photos.read(game_id, turn_id)

    def usage(self) -> Usage:
        return self._store.photos.usage()

    def profiles(self, names: Sequence[str]) -> tuple[Profile, ...]:
        return self._store.profiles.read(names)

    def other_profiles(self, name: str) -> dict[int, Profile]:
        return self._store.profiles.others(name)

    def stored(self, game_id: str) -> StoredGame:
        """The game's rows, even if they are damaged."""
        if stored := self._store.games.read(game_id):
            return stored
        raise NoSuchGame

    def load(self, game_id: str) -> LoadedGame:
        """Plays the game from the disk. From then on, History lists it as it has turned out."""
        stored = self.stored(game_id)
        try:
            loaded = stored.play()
        except DamagedGame:
            self._correct_summary(stored, None)
            raise
        self._correct_summary(stored, outcome(loaded.game))
        return loaded

    def load_each(
        self, ids: Iterable[str], on_damage: Callable[[str], object] = lambda _: None
    ) -> Iterator[LoadedGame]:
        for game_id in ids:
            try:
                yield self.load(game_id)
            except DamagedGame:
                on_damage(game_id)
            except NoSuchGame:  # it was deleted meanwhile
                continue

    def log(self, game_id: str) -> tuple[SavedGame, list[Logged]]:
        """The game with its engine's log, for a bug report."""
        with self._store.transaction():
            saved = self.stored(game_id).parse()
            return saved, self._store.logs.read(game_id, len(saved.events)) or []

    def backup(self, only: str | None = None, photos: bool = True) -> Iterator[bytes]:
        """A zip of all games or only of one, in pieces. Play goes on between two games."""
        ids = [self.stored(only).id] if only else self._store.games.ids_as_added()
        bundles = filter(None, map(self._store.bundles.read, ids))
        return write_backup(
            bundles if photos else map(Bundle.without_photos, bundles), self._store.profiles.people()
        )

    def fingerprints(self) -> dict[str, str]:
        """A game's text also changes with the photo of its last board."""
        sizes = self._store.photos.sizes(LAST_BOARD)
        return {
            game_id: f"{mark} {sizes[game_id]}" if game_id in sizes else mark
            for game_id, mark in self._store.games.fingerprints().items()
        }

    def _recently_current(self) -> Iterator[Summary]:
        for game_id in self._store.games.recently_current(RECENT_GAMES):
            with suppress(NoSuchGame):  # it was deleted meanwhile
                if (summary := self._store.summaries.read(game_id)).outcome:
                    yield summary

    def _correct_summary(self, stored: StoredGame, found: Outcome | None) -> None:
        with suppress(StoreError):  # a full disk must not stop the export of the others
            self._store.summaries.correct(stored, found)

    def _mask(self, summary: Summary) -> Summary:
        """Takes out the points that a player has yet to count. Only then does the game have to be played."""
        if not summary.outcome or summary.outcome.over:
            return summary
        profiles, awaited = self._store.profiles.read(summary.names), self._store.counts.awaited(summary.id)
        if awaited is None and not any(profile.counts for profile in profiles):
            return summary
        if (loaded := next(self.load_each([summary.id]), None)) is None:
            return replace(summary, outcome=None)
        profiles, counted = (
            self._store.profiles.read(loaded.game.players),
            self._store.counts.read(summary.id),
        )
        game = mask_game(loaded.game, hidden_turns(loaded.game, profiles, counted, awaited))
        results = tuple(
            replace(result, total=total, best_turn=0)  # no page shows the best turn of an unfinished game
            for result, total in zip(summary.outcome.results, game.totals, strict=False)
        )
        return replace(summary, outcome=replace(summary.outcome, results=results))
