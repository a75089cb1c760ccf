"""What each event writes in a game's record. The game is then played again from the record.

`opening` is the table before the first turn. Only what no turn can change is checked here.
"""

from dataclasses import replace
from itertools import count

from scorer.game.events import (
    NEW,
    Adopt,
    Agree,
    Amend,
    Correct,
    Delete,
    Edit,
    End,
    Entry,
    Fill,
    Insert,
    Join,
    Leave,
    Opener,
    Order,
    Place,
    Play,
    Points,
    Reassign,
    Rejoin,
    Rename,
    Replace,
    Retell,
    Ruling,
    SetBag,
    Swap,
)
from scorer.game.play import objection
from scorer.game.record import Record
from scorer.game.seating import NoSuchPlayer, total_objection
from scorer.game.table import Table
from scorer.messages import Message, Refusal
from scorer.names import MOST_PLAYERS, name_fault


class NoSuchTurn(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such turn in this game."))


def enter(record: Record, opening: Table, event: Play | Ruling | Edit | Retell, new_id: int) -> int | None:
    """Writes the event, and gives the position of the entry that must hold as a new one would have to.

    Ids from `new_id` on are free.
    """
    at = None
    match event:
        case Retell():
            retell(record, opening, event, new_id)
        case Correct():
            correct(record, event)
        case Amend():
            at = amend(record, event)
        case Replace() | Insert() | Delete() | Reassign() | Fill():
            at = edit_turn(record, opening, event, new_id)
        case _:
            at = len(record.entries)
            record.write(at, at, Entry(new_id, event))
    if at is not None:
        check_form(record, opening, at)
    return at


def ids_taken(event: object) -> int:
    """How many ids an event uses up, whether or not it gives them to entries."""
    return max(1, sum(entry.id == NEW for entry in event.entries)) if isinstance(event, Retell) else 1


def check_form(record: Record, opening: Table, at: int) -> None:
    """Refuses an entry that could not stand at its position, whatever the turns before it were."""
    event = record.entries[at].event
    seats = len(opening.players) + record.count(is_join, at)
    if not all(seat is None or 0 <= seat < seats for seat in seats_in(event)):
        raise NoSuchPlayer
    refusal: Refusal | None = None
    match event:
        case Rename(seat, name):  # the others may have other names by then
            refusal = name_fault(name, seat) or name_fault(event.seat_name, seat)
        case Join() if seats >= MOST_PLAYERS:
            refusal = Refusal(Message("The pad has room for %(most)d players.", most=MOST_PLAYERS))
        case Join(name, _, total):
            refusal = name_fault(name, seats) or total_objection(total)
        case Rejoin(total=total):
            refusal = total_objection(total)
        case SetBag():
            refusal = objection(replace(opening, order=record.rotation(at, opening.rotation).order), event)
        case Agree(head_starts):  # the refusal about a target needs the names of that moment
            refusal = objection(replace(opening, players=("",) * seats, order=()), Agree(head_starts))
        case Adopt():
            refusal = objection(replace(opening, players=("",) * seats, order=()), event)
    if refusal:
        raise refusal


def seats_in(event: Play | Ruling) -> tuple[int | None, ...]:
    match event:
        case End(seat) | Adopt(next=seat) | Rename(seat) | Opener(seat) | Leave(seat) | Join(after=seat):
            return (seat,)
        case Swap(seat, other) | Rejoin(seat, other):
            return seat, other
        case Order(seats):
            return seats
    return (event.player,) if isinstance(event, Play) else ()


def is_join(event: Play | Ruling) -> bool:
    return isinstance(event, Join)


def edit_turn(
    record: Record, opening: Table, edit: Replace | Insert | Delete | Reassign | Fill, new_id: int
) -> int | None:
    if not 0 <= edit.index < record.turns + isinstance(edit, Insert):
        raise NoSuchTurn
    if isinstance(edit, Insert | Delete | Reassign) and not edit.shift:
        pin_player(record, opening, edit.index + (not isinstance(edit, Insert)))
    at = record.position(edit.index)
    match edit:
        case Insert(_, play):
            if at and at == len(record.entries) and isinstance(record.entries[-1].event, End):
                at -= 1  # one past the last turn is still before the game's end
            record.write(at, at, Entry(new_id, play))
        case Delete():
            record.write(at, at + 1)
            return None
        case Reassign(_, player):
            record.rewrite(at, replace(record.play(at), player=player))
            check_form(record, opening, at)
            if player not in record.rotation(at, opening.rotation).order:
                raise Refusal(Message("That player had left the game by then."))
            return None
        case Replace(_, play):
            record.rewrite(at, in_place_of(record.play(at), play))
        case Fill(_, tiles):
            if not isinstance(old := record.play(at), Points):
                raise Refusal(Message("Only a turn that was entered as points can be filled in."))
            record.rewrite(at, replace(old, tiles=tiles))
    return at


def amend(record: Record, edit: Amend) -> int:
    for at in record.positions(lays_tiles):
        if (entry := record.entries[at]).id == edit.id and isinstance(entry.event, Adopt):
            record.rewrite(at, replace(entry.event, totals=edit.totals, next=edit.next))
            return at
    raise NoSuchTurn


def retell(record: Record, opening: Table, told: Retell, new_id: int) -> None:
    if not 0 <= told.start <= len(record.entries):
        raise NoSuchTurn
    record.write(told.start, len(record.entries))
    old = [entry.id for entry in told.entries if entry.id != NEW]
    if len(set(old)) < len(old) or not all(0 < n < new_id and n not in record.ids for n in old):
        raise NoSuchTurn
    fresh = count(new_id)
    record.write(told.start, told.start, *(Entry(one.id or next(fresh), one.event) for one in told.entries))
    for at in range(told.start, len(record.entries)):
        check_form(record, opening, at)


def pin_player(record: Record, opening: Table, index: int) -> None:
    """Names the player of one turn, so that it and all that follow it stay with their players."""
    if index < record.turns:
        at = record.position(index)
        player = record.player(at, opening.rotation)
        record.rewrite(at, replace(record.play(at), player=player))


def in_place_of(old: Play, new: Play) -> Play:
    if isinstance(new, Points) and new.points and new.tiles is None and isinstance(old, Place | Points):
        new = replace(new, tiles=old.tiles)  # another score does not take tiles off the table
    return replace(new, player=old.player) if new.player is None else new


def correct(record: Record, edit: Correct) -> None:
    def mended(event: Play | Ruling) -> Play | Ruling | None:
        match event:
            case Adopt(board) if edit.cell in board:
                return replace(event, board={**board, edit.cell: edit.tile})
            case Place() | Points() if event.tiles and edit.cell in dict(event.tiles):
                return replace(event, tiles=tuple({**dict(event.tiles), edit.cell: edit.tile}.items()))
        return None

    changes = {at: new for at in record.positions(lays_tiles) if (new := mended(record.entries[at].event))}
    if not changes:
        raise Refusal(Message("No tile lies there."))
    for at, event in changes.items():
        record.rewrite(at, event)


def lays_tiles(event: Play | Ruling) -> bool:
    return isinstance(event, Adopt) or (isinstance(event, Place | Points) and bool(event.tiles))
