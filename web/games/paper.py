"""What is typed in for a game on paper, and the time under which it is kept."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from scorer.formats.exports import parse_note
from scorer.formats.parsing import list_of, parse_new_players, parse_variant, required
from scorer.formats.public_json import Json
from scorer.formats.rules_json import parse_pairs
from scorer.game.pairs import Pair
from scorer.game.paper import HIGHEST_TOTAL, BadTotal
from scorer.messages import Message, Refusal
from scorer.names import MOST_PLAYERS
from scorer.tiles import CLASSIC, Variant

FIRST_YEAR = 1970  # as for any saved game


@dataclass(frozen=True, slots=True)
class PaperGame:
    day: date
    today: date | None  # where it was typed, which may be another time zone
    players: tuple[str, ...]
    variant: Variant
    totals: tuple[int, ...]
    note: str = ""
    pairs: tuple[Pair, ...] = ()

    def started(self, now: datetime) -> datetime:
        """A time of its day in UTC, which is how it is read back in every zone.

        A game of today comes after those that were played before it was added.
        """
        today = self.today or now.astimezone().date()
        if self.day > today:
            raise Refusal(Message("That day is still to come. Give the day on which the game was played."))
        first, noon, last = (datetime.combine(self.day, at, UTC) for at in (time.min, time(12), time.max))
        return (min(max(first, now.astimezone(UTC)), last) if self.day == today else noon).replace(
            microsecond=0
        )


def parse_paper(fields: Json) -> PaperGame:
    day, players = parse_day(fields.get("date")), parse_new_players(required(fields, "players"))
    totals = list_of(required(fields, "totals"), "totals", MOST_PLAYERS)
    if len(totals) != len(players):
        raise Refusal(Message("Give a total of 0 or more for every player."))
    return PaperGame(
        day,
        parse_day(fields["today"]) if "today" in fields else None,
        players,
        parse_variant(fields.get("variant", CLASSIC.name)),
        tuple(map(_total, players, totals)),
        parse_note(fields.get("note", "")),
        parse_pairs(fields),
    )


def parse_day(value: object) -> date:
    try:
        day = date.fromisoformat(str(value).strip())
    except ValueError:
        raise Refusal(Message("Give the day on which the game was played.")) from None
    if not FIRST_YEAR <= day.year < 3000:
        raise Refusal(Message("The year %(year)d cannot be right. Check the date.", year=day.year))
    return day


def _total(name: str, value: object) -> int:
    typed = "" if value is None else str(value).strip()
    if not typed:
        raise Refusal(Message("The total of %(name)s is missing.", name=name))
    if not re.fullmatch(r"[0-9]{1,9}", typed) or int(typed) > HIGHEST_TOTAL:
        raise BadTotal(name)
    return int(typed)
