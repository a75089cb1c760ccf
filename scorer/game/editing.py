"""Edits to a game's record. The game is then played again from the edited record."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from scorer.game.events import (
    NEW,
    Adopt,
    Amend,
    Correct,
    Delete,
    Edit,
    End,
    Entry,
    Fill,
    Insert,
    Place,
    Play,
    Points,
    Reassign,
    Replace,
    Resume,
    Retell,
)
from scorer.game.play import objection, resumed, seat_objection
from scorer.game.table import Table
from scorer.messages import Message, Refusal


def edited(
    record: Sequence[Entry], table: Table, edit: Edit, new_id: int
) -> tuple[list[Entry], Entry | None]:
    """The record after the edit, and the entry in it that must hold as a new turn would have to."""
    entries = list(record)
    if isinstance(edit, Correct):
        return corrected(entries, edit), None
    if isinstance(edit, Amend):
        return amended(entries, edit)
    if not 0 <= edit.index < len(table.turns) + isinstance(edit, Insert):
        raise Refusal(Message("There is no such turn in this game."))
    if isinstance(edit, Insert | Delete | Reassign) and not edit.shift:
        pin_player(entries, table, edit.index + (not isinstance(edit, Insert)))
    at = position(entries, table, edit.index)
    match edit:
        case Insert(_, play):
            entries.insert(at, Entry(new_id, play))
        case Delete():
            del entries[at]
            return entries, None
        case Reassign(index, player):
            if refusal := seat_objection(table, player):
                raise refusal
            entries[at] = replace(entries[at], event=replace(table.turns[index].play, player=player))
            return entries, None
        case Replace(index, play):
            entries[at] = replace(entries[at], event=in_place_of(table.turns[index].play, play))
        case Fill(index, tiles):
            if not isinstance(old := table.turns[index].play, Points):
                raise Refusal(Message("Only a turn that was entered as points can be filled in."))
            entries[at] = replace(entries[at], event=replace(old, tiles=tiles))
    return entries, entries[at]


def amended(entries: list[Entry], amend: Amend) -> tuple[list[Entry], Entry]:
    for at, entry in enumerate(entries):
        if entry.id == amend.id and isinstance(entry.event, Adopt):
            entries[at] = Entry(entry.id, replace(entry.event, totals=amend.totals, next=amend.next))
            return entries, entries[at]
    raise Refusal(Message("There is no such turn in this game."))


def retold(record: Sequence[Entry], table: Table, retell: Retell, new_id: int) -> list[Entry]:
    """The entries that follow `retell.start`, each with an id. Ids from `new_id` on are free."""
    old = [entry.id for entry in retell.entries if entry.id != NEW]
    ids = [*(entry.id for entry in record[: retell.start]), *old]
    if (
        not 0 <= retell.start <= len(record)
        or len(set(ids)) < len(ids)
        or not all(0 < n < new_id for n in ids)
    ):
        raise Refusal(Message("There is no such turn in this game."))
    for event in (entry.event for entry in retell.entries):
        if isinstance(event, Play):
            refusal = seat_objection(table, event.player)
        else:
            refusal = None if isinstance(event, Resume) else objection(resumed(table), event)
        if refusal:
            raise refusal
    fresh = count(new_id)
    return [Entry(entry.id or next(fresh), entry.event) for entry in retell.entries]


def position(entries: list[Entry], table: Table, index: int) -> int:
    """Where a turn stands in the record. One past the last turn is still before the game's end."""
    if index < len(table.turns):
        return [entry.id for entry in entries].index(table.turns[index].id)
    return len(entries) - (bool(entries) and isinstance(entries[-1].event, End))


def pin_player(entries: list[Entry], table: Table, index: int) -> None:
    """Names the player of one turn, so that it and all that follow it stay with their players."""
    if index < len(table.turns):
        turn = table.turns[index]
        entries[position(entries, table, index)] = Entry(turn.id, replace(turn.play, player=turn.player))


def in_place_of(old: Play, new: Play) -> Play:
    if isinstance(new, Points) and new.points and new.tiles is None and isinstance(old, Place | Points):
        new = replace(new, tiles=old.tiles)  # another score does not take tiles off the table
    return replace(new, player=old.player) if new.player is None else new


def corrected(entries: list[Entry], correct: Correct) -> list[Entry]:
    def mended(entry: Entry) -> Entry | None:
        match event := entry.event:
            case Adopt(board) if correct.cell in board:
                return Entry(entry.id, replace(event, board={**board, correct.cell: correct.tile}))
            case Place() | Points() if event.tiles and correct.cell in dict(event.tiles):
                tiles = tuple({**dict(event.tiles), correct.cell: correct.tile}.items())
                return Entry(entry.id, replace(event, tiles=tiles))
        return None

    changes = [mended(entry) for entry in entries]
    if not any(changes):
        raise Refusal(Message("No tile lies there."))
    return [change or entry for change, entry in zip(changes, entries, strict=True)]
