"""All games as the disk has them: their list and their standings."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress

from scorer.formats.exports import LoadedGame, SavedGame
from scorer.game.family_records import Rivalry
from scorer.game.standings import Outcome, Standing, outcome
from scorer.messages import Message, Refusal
from web.games.store import Store
from web.games.store.database import StoreError
from web.games.store.statistics import Statistics
from web.games.store.stored_game import DamagedGame, StoredGame
from web.games.store.summaries import Summary

SUMMED_AT_ONCE = 50  # games of an older file, for one write; play goes on between these


class NoSuchGame(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such game. It may have been deleted."))


class History:
    def __init__(self, store: Store, lock: AbstractContextManager[object]) -> None:
        """`lock` keeps out other writes."""
        self._store = store
        self._lock = lock

    def stored(self, game_id: str) -> StoredGame:
        if stored := self._store.load(game_id):
            return stored
        raise NoSuchGame

    def saved(self, game_id: str) -> SavedGame:
        return self.stored(game_id).parsed()

    def played(self, game_id: str) -> LoadedGame:
        """The game as the disk has it. One that turns out to be damaged is listed as such from then on."""
        try:
            return self.stored(game_id).played()
        except DamagedGame:
            with suppress(StoreError):  # a full disk must not stop the export of the others
                self._store.summaries.save({game_id: None})
            raise

    def readable(self, ids: Iterable[str], on_damage: Callable[[str], object]) -> Iterator[LoadedGame]:
        for game_id in ids:
            try:
                yield self.played(game_id)
            except DamagedGame:
                on_damage(game_id)
            except NoSuchGame:  # it was deleted meanwhile
                continue

    def ids(self) -> list[str]:
        """The newest first."""
        return self._store.ids()

    def count(self) -> int:
        return self._store.summaries.count()

    def summaries(self, most: int, skip: int = 0) -> list[Summary]:
        """Those known to be damaged first, and then the newest."""
        with self._lock:
            return [self.summary(game_id) for game_id in self._store.summaries.listed(most, skip)]

    def standings(self) -> list[Standing]:
        """Over the games that count, the most wins first."""
        self._sum_up_all()
        return self._store.summaries.standings()

    def annals(self) -> Statistics:
        self._sum_up_all()
        return self._store.annals

    def rivalry(self, game_id: str, over: bool) -> Rivalry:
        """A game that is over and no longer the table's is held against those before it alone.

        Play does not wait for a large older file to be summed up: until that is done, no record falls.
        """
        with suppress(StoreError):  # a full disk must not keep a game from being shown
            if self._sum_up_some():
                as_then = over and self._store.current() != game_id
                return self._store.annals.rivalry(game_id, as_then)
        return Rivalry({}, {})

    def summary(self, game_id: str) -> Summary:
        if (summary := self._store.summaries.get(game_id)) is None:
            self._sum_up([game_id])
            summary = self._store.summaries.get(game_id)
        assert summary
        return summary

    def _sum_up_all(self) -> None:
        while not self._sum_up_some():
            continue

    def _sum_up_some(self) -> bool:
        """Whether none is left."""
        with self._lock:
            if ids := self._store.summaries.lacking(SUMMED_AT_ONCE):
                self._sum_up(ids)
            return len(ids) < SUMMED_AT_ONCE

    def _sum_up(self, ids: Sequence[str]) -> None:
        outcomes: dict[str, Outcome | None] = dict.fromkeys(ids)
        for game_id in ids:
            with suppress(DamagedGame):
                outcomes[game_id] = outcome(self.stored(game_id).played().game)
        self._store.summaries.save(outcomes)
