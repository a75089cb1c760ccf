"""Two copies of a game, or of a profile, become one. What cannot be in use beside the other is set aside."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from scorer.formats.exports import LONGEST_JOINED_NOTE
from scorer.messages import Message, Refusal
from web.games.errors import DamagedGame
from web.games.profiles import Profile
from web.games.store.bundles import Bundle
from web.games.store.games import Settings
from web.games.store.logs import LogRow
from web.games.store.stored_game import StoredGame
from web.games.transfer.backup import as_json

T = TypeVar("T")


def is_same_game(one: StoredGame, other: StoredGame) -> bool:
    """Whether one is the start of the other. A damaged game is the same only as its exact copy."""
    if (one.setup, one.events, one.checksum) == (other.setup, other.events, other.checksum):
        return True
    shared = min(len(one.events), len(other.events))
    try:
        start, others = (
            replace(game, id="", events=game.events[:shared], note="")
            for game in (one.play().saved, other.play().saved)
        )
    except DamagedGame:
        return False
    return start == others


def merge_bundles(ours: Bundle, theirs: Bundle) -> Bundle:
    """Our copy with all that theirs adds, except further events. The copy that has gone further leads."""
    further = len(theirs.game.events) - len(ours.game.events)
    leader, other = (theirs, ours) if further > 0 else (ours, theirs)
    log, other_log = merge_logs(leader.log, other.log)
    photos, other_photos = merge_values(leader.photos, other.photos)
    counted, other_counts = merge_values(ours.counted, theirs.counted)
    in_use = as_files(log, photos, counted) if theirs.set_aside else {}
    set_aside = {
        **ours.set_aside,
        **{name: content for name, content in theirs.set_aside.items() if name not in in_use},
        **as_files(other_log, other_photos, other_counts),
    }
    either = Settings(*(one or others for one, others in zip(leader.settings, other.settings, strict=True)))
    return replace(
        ours,
        game=replace(ours.game, note=join_notes(ours.game.note, theirs.game.note)),
        settings=ours.settings if further < 0 else either,
        log=log,
        actions=ours.actions | theirs.actions,
        counted=counted,
        photos=photos,
        tile_pictures=ours.tile_pictures if log == ours.log else theirs.tile_pictures,  # of open questions
        set_aside=set_aside,
        awaited=None if leader.awaited in counted else leader.awaited,
        ended=leader.ended or other.ended,
    )


def as_files(
    log: tuple[LogRow, ...], photos: Mapping[int, bytes], counted: Mapping[int, int | None]
) -> dict[str, bytes]:
    """A name follows from its content, so that nothing is set aside twice."""
    files = [
        *([("log", "json", as_json(log))] if log else []),
        *((f"photo-{turn}", "jpg", jpeg) for turn, jpeg in photos.items()),
        *((f"count-{turn}", "json", as_json(said)) for turn, said in counted.items()),
    ]
    return {f"{name}-{hashlib.sha256(data).hexdigest()[:16]}.{ending}": data for name, ending, data in files}


def merge_values(first: Mapping[int, T], second: Mapping[int, T]) -> tuple[dict[int, T], dict[int, T]]:
    """A value for each key, and those of `second` that lost. None gives way to any value."""
    values = dict(first) | {key: value for key, value in second.items() if first.get(key) is None}
    return values, {key: value for key, value in second.items() if value not in (None, values[key])}


def merge_logs(
    first: tuple[LogRow, ...], second: tuple[LogRow, ...]
) -> tuple[tuple[LogRow, ...], tuple[LogRow, ...]]:
    """The log to go on with, and the other, unless one is the start of the other."""
    shorter, longer = sorted((first, second), key=len)
    return (longer, ()) if longer[: len(shorter)] == shorter else (first, second)


def join_notes(ours: str, theirs: str) -> str:
    """Each paragraph once, however often two copies exchange their notes."""
    if not (added := missing_paragraphs(ours, theirs)):
        return ours
    note = "\n\n".join([ours, *added]) if missing_paragraphs(theirs, ours) else theirs
    if len(note) > LONGEST_JOINED_NOTE:
        raise Refusal(
            Message(
                "Nothing was imported: the two notes on one game have more than %(most)d letters together."
                " Shorten the one that begins “%(start)s”.",
                most=LONGEST_JOINED_NOTE,
                start=ours[:20],
            )
        )
    return note


def missing_paragraphs(note: str, other: str) -> list[str]:
    """The paragraphs of the other note that this one does not hold as whole words."""
    paragraphs = filter(None, other.split("\n\n"))
    return [one for one in paragraphs if not re.search(rf"(?<!\w){re.escape(one)}(?!\w)", note)]


def merge_profiles(ours: Profile, theirs: Profile) -> Profile:
    """A choice that was made here stays. Someone who has made none here gets their usual colour back too."""
    if not ours.choices:
        return replace(theirs, usual=theirs.usual or ours.usual)
    return replace(theirs, **ours.choices, usual=ours.usual or theirs.usual)
