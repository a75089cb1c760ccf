"""The days to which History is narrowed."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from web.games.paper import FIRST_YEAR, parse_day

EARLIEST_LOCAL = datetime(FIRST_YEAR, 1, 3)  # Windows has no local time for the days before
FAR_FUTURE = date(3000, 1, 1)


@dataclass(frozen=True, slots=True)
class DateSpan:
    """Both days belong to it, and None leaves that end open. A game belongs to the day on which it began."""

    first: date | None = None
    last: date | None = None

    def __bool__(self) -> bool:
        return bool(self.first or self.last)

    def bounds(self, on_paper: bool) -> tuple[datetime, datetime]:
        """Its first moment and the first after it, in UTC. Only a game on paper has its day in UTC."""
        days = self.first, self.last + timedelta(days=1) if self.last else None
        begin, end = (_midnight(day, on_paper) if day else None for day in days)
        return begin or _midnight(date.min, True), end or _midnight(FAR_FUTURE, True)


ALL_DAYS = DateSpan()


def parse_span(first: str, last: str) -> DateSpan:
    """An empty text leaves that end open. Two days may come in either order."""
    one, other = (parse_day(day) if day.strip() else None for day in (first, last))
    return DateSpan(*sorted([one, other])) if one and other else DateSpan(one, other)


def _midnight(day: date, in_utc: bool) -> datetime:
    moment = datetime.combine(day, time.min)
    return moment.replace(tzinfo=UTC) if in_utc else max(moment, EARLIEST_LOCAL).astimezone(UTC)
