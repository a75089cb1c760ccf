"""The players' profiles, by their casefolded names."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple

from scorer.formats.parsing import fields_of
from web.games.profiles import Profile
from web.games.store.database import UNREADABLE, Database


class ProfileRow(NamedTuple):
    player: str  # casefolded
    text: str  # JSON

    @classmethod
    def of(cls, name: str, profile: Profile) -> "ProfileRow":
        return cls(name.casefold(), json.dumps(asdict(profile)))

    @property
    def profile(self) -> Profile:
        """A damaged profile must not stop a game: its player chooses again."""
        with suppress(*UNREADABLE):
            return Profile().with_fields(fields_of(json.loads(self.text), "profile"))
        return Profile()


class People(NamedTuple):
    """All rows of both tables. The fields are named as the tables, here and in a backup."""

    profiles: Sequence[ProfileRow] = ()
    other_profiles: Sequence[ProfileRow] = ()  # chosen in another copy, and brought here by an import


class ProfileStore:
    def __init__(self, db: Database) -> None:
        self._db = db

    def find(self, player: str) -> Profile | None:
        row = self._db.row("SELECT * FROM profiles WHERE player = ?", [player])
        return ProfileRow(*row).profile if row else None

    def read(self, names: Sequence[str]) -> tuple[Profile, ...]:
        return tuple(self.find(name.casefold()) or Profile() for name in names)

    def save(self, row: ProfileRow) -> None:
        self._db.execute("INSERT OR REPLACE INTO profiles VALUES (?, ?)", row)

    def others(self, name: str) -> dict[int, Profile]:
        """The player's profiles from other copies that are not in use, by their lasting numbers."""
        (own,) = self.read([name])
        rows = self._db.rows("SELECT rowid, * FROM other_profiles WHERE player = ?", [name.casefold()])
        others = {number: ProfileRow(*row).profile for number, *row in rows}
        return {number: other for number, other in others.items() if other.choices != own.choices}

    def add_other(self, row: ProfileRow) -> bool:
        """Says whether it is new here."""
        return self._db.execute("INSERT OR IGNORE INTO other_profiles VALUES (?, ?)", row) > 0

    def people(self) -> People:
        with self._db.transaction():
            tables = [self._db.rows(f"SELECT * FROM {table} ORDER BY rowid") for table in People._fields]
        return People(*([ProfileRow(*row) for row in rows] for rows in tables))
