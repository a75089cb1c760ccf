"""Writes what a file holds into the database, and keeps count of what that changed."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from scorer.game.standings import Outcome
from web.games.store import Store
from web.games.store.bundles import Bundle
from web.games.store.profiles import ProfileRow
from web.games.transfer.merging import is_same_game, merge_bundles, merge_profiles
from web.games.transfer.uploads import Contents

MOST_VERSIONS = 8  # of one game, that are told apart again whichever of its ids they come back under


@dataclass(slots=True)
class ImportReport:
    games: int = 0  # in the file
    imported: int = 0  # of those, how many changed anything here
    extended: int = 0  # had gone further in the file
    completed: int = 0  # had gone no further, and brought something else
    kept_twice: int = 0  # differ from the game that is here
    damaged: int = 0  # were damaged before they were backed up
    notes_joined: int = 0
    photos: int = 0
    set_aside: int = 0  # photos, logs and counts
    profiles: int = 0  # players whose choices changed
    other_choices: list[str] = field(default_factory=list)  # players who chose otherwise in the file

    @property
    def added(self) -> int:
        return self.imported - self.extended - self.completed - self.kept_twice


def import_contents(store: Store, contents: Contents) -> tuple[ImportReport, list[str]]:
    """Imports all or nothing. It also gives the ids of the games that changed."""
    with store.transaction():
        importer = Importer(store)
        for bundle, outcome in contents.games:
            importer.import_game(bundle, outcome)
            if importer.changed:
                store.limits.check_import(store.database.size())
        for row in contents.people.profiles:
            importer.import_profile(row)
        for row in contents.people.other_profiles:
            store.profiles.add_other(row)
        importer.choose_current_game()
    return importer.report, importer.changed


class Importer:
    def __init__(self, store: Store) -> None:
        self.report = ImportReport()
        self.changed: list[str] = []  # ids
        self._store = store
        self._table_is_free = store.games.current() is None
        self._last_taken_up = store.games.last_taken_up()
        self._unfinished: list[tuple[str, str]] = []  # when each was started, and its id
        self._ids: set[str] = set()
        self._versions: defaultdict[str, list[str]] = defaultdict(list)  # the ids here that lead to an id
        for game_id in store.games.ids_as_added():
            self._note_id(game_id)

    def import_game(self, theirs: Bundle, outcome: Outcome | None) -> None:
        self.report.games += 1
        versions = self._versions_of(theirs.game.id)
        for game_id in versions:
            if (ours := self._store.bundles.read(game_id)) and is_same_game(ours.game, theirs.game):
                return self._merge(ours, theirs, outcome)
        return self._add(theirs, outcome, beside=theirs.game.id in versions)

    def import_profile(self, row: ProfileRow) -> None:
        profiles, theirs = self._store.profiles, row.profile
        if (ours := profiles.find(row.player)) is None:
            profiles.save(row)
            self.report.profiles += bool(theirs.choices)
            return
        if (merged := merge_profiles(ours, theirs)) != ours:
            profiles.save(ProfileRow.of(row.player, merged))
            self.report.profiles += merged.choices != ours.choices
        if theirs.choices.items() - merged.choices.items() and profiles.add_other(row):
            self.report.other_choices.append(row.player)

    def choose_current_game(self) -> None:
        """If the file named no game for a free table, the newest that is unfinished becomes it."""
        if self._unfinished and self._store.games.current() is None:
            self._store.games.make_current(max(self._unfinished)[1])

    def _add(self, bundle: Bundle, outcome: Outcome | None, beside: bool) -> None:
        game_id = next(one for one in ids_from(bundle.game.id) if one not in self._ids)
        number = bundle.origin.taken_up
        taken_up = self._last_taken_up + number if self._table_is_free and number is not None else None
        game, origin = replace(bundle.game, id=game_id), bundle.origin._replace(taken_up=taken_up)
        self._store.bundles.insert(replace(bundle, game=game, origin=origin))
        self._store.summaries.save(game_id, outcome)
        self._note_id(game_id)
        self._note_change(bundle, game_id, outcome)
        self.report.kept_twice += beside
        self.report.damaged += outcome is None
        self.report.photos += len(bundle.photos)

    def _merge(self, ours: Bundle, theirs: Bundle, outcome: Outcome | None) -> None:
        game_id, after = ours.game.id, merge_bundles(ours, theirs)
        further = theirs.game.events[len(ours.game.events) :]
        if further or after != ours:
            self._store.bundles.update(ours, after)
            self._note_change(theirs, game_id, outcome if further else None)
        if further:
            self._store.games.append_events(game_id, further)
            self._store.summaries.save(game_id, outcome)
        elif after.awaited != ours.awaited:
            self._store.summaries.rebuild(game_id)
        self.report.extended += bool(further)
        self.report.completed += not further and after != ours
        self.report.notes_joined += after.game.note not in (ours.game.note, theirs.game.note)
        self.report.photos += len(after.photos) - len(ours.photos)
        self.report.set_aside += len(after.set_aside) - len(ours.set_aside)

    def _note_change(self, bundle: Bundle, game_id: str, outcome: Outcome | None) -> None:
        self.report.imported += 1
        self.changed.append(game_id)
        if outcome and not outcome.over and not outcome.on_paper:
            self._unfinished.append((bundle.game.setup.started, game_id))

    def _note_id(self, game_id: str) -> None:
        self._ids.add(game_id)
        for later in islice(ids_from(game_id), MOST_VERSIONS):
            self._versions[later].append(game_id)

    def _versions_of(self, game_id: str) -> list[str]:
        """The ids under which the game may be here, its own first."""
        found = [game_id] if game_id in self._ids else []
        for number, later in enumerate(ids_from(game_id)):
            if number >= MOST_VERSIONS and later not in self._ids:
                break
            found += self._versions.get(later, [])
        return list(dict.fromkeys(found))


def ids_from(game_id: str) -> Iterator[str]:
    """A game's id, and then those under which other versions of it are kept. Every copy finds the same."""
    while True:
        yield game_id
        game_id = hashlib.sha256(game_id.encode()).hexdigest()[:16]
