"""The players' profiles on the disk."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from typing import NamedTuple

from scorer.formats.parsing import fields_of
from web.games.profiles import COLORS, Profile
from web.games.store.database import UNREADABLE, Database


class ProfileRow(NamedTuple):
    player: str  # casefolded
    profile: str  # JSON


class Profiles:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def of(self, names: Sequence[str]) -> tuple[Profile, ...]:
        with self._transaction() as db:
            rows = [
                db.execute("SELECT profile FROM profiles WHERE player = ?", [name.casefold()]).fetchone()
                for name in names
            ]
        return tuple(parse_profile(row[0]) if row else Profile() for row in rows)

    def welcome(self, names: Sequence[str]) -> None:
        """Gives each newcomer a colour that is free at this table, and that the fewest of the family have."""
        seated = self.of(names)
        if all(one.usual for one in seated):
            return
        with self._transaction() as db:
            family = [parse_profile(stored) for (stored,) in db.execute("SELECT profile FROM profiles")]
        worn = Counter(one.color or one.usual for one in family)
        taken = {one.color or one.usual for one in seated}
        free = iter(sorted(COLORS, key=lambda color: (color in taken, worn[color])))
        for name, profile in zip(names, seated, strict=True):
            if not profile.usual:
                self.save(name, replace(profile, usual=profile.color or next(free)))

    def save(self, name: str, profile: Profile) -> None:
        with self._transaction() as db:
            db.execute(
                "INSERT OR REPLACE INTO profiles VALUES (?, ?)",
                [name.casefold(), profile_text(profile)],
            )

    def others(self, name: str) -> dict[int, Profile]:
        """What the player chose in other copies, as imports have brought it. Each has a lasting number."""
        with self._transaction() as db:
            rows = db.execute("SELECT rowid, profile FROM other_profiles WHERE player = ?", [name.casefold()])
            return {number: parse_profile(stored) for number, stored in rows}

    def keep_as_other(self, name: str, profile: Profile) -> None:
        with self._transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO other_profiles VALUES (?, ?)", [name.casefold(), profile_text(profile)]
            )


def profile_text(profile: Profile) -> str:
    return json.dumps(asdict(profile))


def parse_profile(stored: str) -> Profile:
    """A damaged profile must not stop a game: its player chooses again."""
    with suppress(*UNREADABLE):
        return Profile().changed(fields_of(json.loads(stored), "profile"))
    return Profile()
