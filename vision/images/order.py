"""Puts the photos of a game in the order in which they were taken. It opens no file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from scorer.messages import Message

# As in "IMG_20261220_130102", "photo_2026-12-20_13-01-02" and "Image 2026-12-20 at 1.01.02 PM".
TIME_IN_NAME = re.compile(
    r"(?<!\d)(20\d\d)[-_.]?(\d\d)[-_.]?(\d\d)\D{0,12}"
    r"(\d\d|\d(?=\D))[-_.:]?(\d\d)[-_.:]?(\d\d)(?:[\s_]*([ap])\.?\s?m(?![a-z]))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class PhotoOrder:
    places: tuple[int, ...]  # in the list that was given, the earliest photo first
    known: bool  # every photo has a time of its own; otherwise the order is partly a guess


def order_photos(photos: Sequence[tuple[str, datetime | None]], as_given: bool = False) -> PhotoOrder:
    """Each photo is its file's name and its `time_taken`. Chats remove that, but put a time in the name.

    Where times do not decide, names do, or with `as_given` the order of the list. A photo without any time
    stays behind the one that it followed.
    """
    places = list(range(len(photos)))
    if not as_given:
        places.sort(key=lambda place: natural_sort_key(photos[place][0]))
    times = _times([photos[place] for place in places])
    latest = next(filter(None, times), datetime.min)
    moments = {}
    for place, time in zip(places, times, strict=True):
        moments[place] = latest = time or latest
    return PhotoOrder(tuple(sorted(places, key=moments.__getitem__)), len(set(times) - {None}) == len(photos))


def order_in_doubt(name: str) -> Message:
    """What to say when the order is not known, and the board shrinks in this photo."""
    return Message(
        "The board shrinks in %(name)s. If no tile was taken back, the photos are out of order: number them "
        "as they were taken.",
        name=name,
    )


def natural_sort_key(name: str) -> Any:
    """A key that sorts names as a person expects: 2.jpg before 10.jpg, and "a.jpg" before "a (1).jpg"."""
    from natsort import natsort_keygen, ns  # slow to import, and a single photo does not need it

    return natsort_keygen(alg=ns.PATH | ns.IGNORECASE)(name)


def _times(photos: Sequence[tuple[str, datetime | None]]) -> list[datetime | None]:
    """All by one clock if that can be done, because some phones name their files in UTC."""
    taken = [time for _, time in photos]
    named = [_time_in(name) for name, _ in photos]
    either = [one or other for one, other in zip(taken, named, strict=True)]
    return min(taken, named, either, key=lambda times: times.count(None))


def _time_in(name: str) -> datetime | None:
    if not (found := TIME_IN_NAME.search(name)):
        return None
    year, month, day, hour, minute, second = map(int, found.groups()[:6])
    if half := found[7]:
        hour = hour % 12 + (12 if half.lower() == "p" else 0)
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None  # some other long number
