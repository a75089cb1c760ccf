"""Writes what a file holds into the database, and keeps count of what that changed."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from scorer.game.standings import Outcome
from web.games.store import current, take_up
from web.games.store.bundles import Bundle, read_bundle, write_changes
from web.games.store.profiles import ProfileRow, parse_profile, profile_text
from web.games.store.stored_game import append_events, insert_game
from web.games.store.summaries import write_outcome
from web.games.transfer.merging import is_same_game, merged, merged_profile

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


class Import:
    """Use it within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.report = ImportReport()
        self.changed: list[str] = []  # ids
        self._db = db
        self._table_is_free = current(db) is None
        self._unfinished: list[tuple[str, str]] = []  # when each was started, and its id
        self._last_taken_up: int = db.execute("SELECT coalesce(max(taken_up), 0) FROM games").fetchone()[0]
        self._ids: set[str] = set()
        self._versions: defaultdict[str, list[str]] = defaultdict(list)  # the ids here that lead to an id
        for (game_id,) in db.execute("SELECT CAST(id AS TEXT) FROM games").fetchall():
            self._note_id(game_id)

    def take_game(self, theirs: Bundle, outcome: Outcome | None) -> None:
        """A damaged game has no outcome."""
        self.report.games += 1
        versions = self._versions_of(theirs.game.id)
        for game_id in versions:
            if (ours := read_bundle(self._db, game_id)) and is_same_game(ours.game, theirs.game):
                return self._merge(ours, theirs, outcome)
        return self._add(theirs, outcome, beside=theirs.game.id in versions)

    def take_profile(self, row: ProfileRow) -> None:
        found = self._db.execute("SELECT profile FROM profiles WHERE player = ?", [row.player]).fetchone()
        if found is None:
            self._db.execute("INSERT INTO profiles VALUES (?, ?)", row)
            self.report.profiles += bool(parse_profile(row.profile).choices)
            return
        ours, theirs = parse_profile(found[0]), parse_profile(row.profile)
        if (profile := merged_profile(ours, theirs)) != ours:
            self._db.execute("REPLACE INTO profiles VALUES (?, ?)", [row.player, profile_text(profile)])
            self.report.profiles += profile.choices != ours.choices
        if theirs.choices.items() - profile.choices.items() and self.keep_other_profile(row):
            self.report.other_choices.append(row.player)

    def keep_other_profile(self, row: ProfileRow) -> bool:
        """Whether it is new here."""
        return self._db.execute("INSERT OR IGNORE INTO other_profiles VALUES (?, ?)", row).rowcount > 0

    def finish(self) -> None:
        """If the file named no game for a free table, the newest that is unfinished becomes it."""
        if self._unfinished and current(self._db) is None:
            take_up(self._db, max(self._unfinished)[1])

    def _add(self, bundle: Bundle, outcome: Outcome | None, beside: bool) -> None:
        game_id = next(one for one in ids_from(bundle.game.id) if one not in self._ids)
        game, (rowid, taken_up, action) = replace(bundle.game, id=game_id), bundle.origin
        # Rowids order the games of one second, and are kept wherever that order allows it.
        (last,) = self._db.execute("SELECT max(rowid) FROM games").fetchone()
        insert_game(self._db, game, rowid if rowid is not None and (last is None or rowid > last) else None)
        self._db.execute(
            "UPDATE games SET taken_up = ? + ?, action = ? WHERE id = ?",
            [taken_up if self._table_is_free else None, self._last_taken_up, action, game_id],
        )
        write_changes(self._db, Bundle(game), replace(bundle, game=game))
        write_outcome(self._db, game_id, outcome)
        self._note_id(game_id)
        self._note_change(bundle, game_id, outcome)
        self.report.kept_twice += beside
        self.report.damaged += outcome is None
        self.report.photos += len(bundle.photos)

    def _merge(self, ours: Bundle, theirs: Bundle, outcome: Outcome | None) -> None:
        game_id, after = ours.game.id, merged(ours, theirs)
        further = theirs.game.events[len(ours.game.events) :]
        if further or after != ours:
            write_changes(self._db, ours, after)
            self._note_change(theirs, game_id, outcome if further else None)
        if further:
            append_events(self._db, game_id, further)
            write_outcome(self._db, game_id, outcome)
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
