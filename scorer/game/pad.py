"""A game laid out as on a paper score pad."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scorer.game.events import Adopt, Join, Leave, Pass, Play, Rejoin, Rename, Reroll, Swap, Trade
from scorer.game.game import Game
from scorer.game.playback import play_each
from scorer.game.table import Table, Turn
from scorer.messages import Message
from scorer.names import tidy

WORDS = {Trade: Message("trade"), Pass: Message("pass"), Reroll: Message("re-roll")}


@dataclass(frozen=True, slots=True)
class PadBox:
    index: int
    turn: Turn
    total: int  # the player's, with this turn


@dataclass(frozen=True, slots=True)
class Adoption:
    """The row of totals with which a game that was under way went on."""

    id: int
    index: int  # of the turn that follows it
    totals: tuple[int, ...]
    next: int


def joins(game: Game) -> list[Adoption]:
    found, turns = [], {turn.id for turn in game.turns}
    index = 0
    for entry in game.record:
        index += entry.id in turns
        if isinstance(adopt := entry.event, Adopt):
            following = game.turns[index].player if index < len(game.turns) else game.next
            found.append(
                Adoption(entry.id, index, adopt.totals, following if adopt.next is None else adopt.next)
            )
    return found


@dataclass(frozen=True, slots=True)
class Handover:
    index: int  # of the turn that follows it
    seat: int
    old: str
    new: str


def handovers(game: Game) -> list[Handover]:
    """A later swap says that the names were wrong all along, so a handover goes with its person."""
    found, names, index = list[Handover](), list(game.opening.players), 0
    for event in (entry.event for entry in game.record):
        index += isinstance(event, Play)
        match event:
            case Rename(seat, handover=handover):
                old, names[seat] = names[seat], event.seat_name
                found += [Handover(index, seat, old, names[seat])] * handover
            case Join(name):
                names.append(tidy(name))
            case Swap(seat, other):
                names[seat], names[other] = names[other], names[seat]
                found = [
                    replace(one, seat={seat: other, other: seat}.get(one.seat, one.seat)) for one in found
                ]
    return found


def names_at(players: Sequence[str], changes: Sequence[Handover], index: int) -> tuple[str, ...]:
    """Who held each seat at that turn, by the names as they have been mended since."""
    earlier = {one.seat: one.old for one in reversed(changes) if one.index > index}
    return tuple(earlier.get(seat, name) for seat, name in enumerate(players))


def looking_back(game: Game, index: int) -> Game:
    """The game as that turn found it, but with the names and head starts as they have been mended since."""
    then = game.before_turn(index)
    seats = range(len(then.players))
    return replace(
        then,
        players=names_at(game.players, handovers(game), index)[: len(seats)],
        scores=tuple(_score(game, then, seat) for seat in seats),
        rules=replace(then.rules, head_starts=tuple(map(game.rules.head_start, seats))),
    )


@dataclass(frozen=True, slots=True)
class SeatChange:
    """Someone joins, leaves or comes back."""

    index: int  # of the turn that follows it
    seat: int
    leaves: bool
    total: int  # the seat's, afterwards
    given: int  # the part of the total that the table gave them just then


def seat_changes(game: Game) -> list[SeatChange]:
    found, before, index = list[SeatChange](), game.opening, 0
    if not any(isinstance(entry.event, Join | Leave | Rejoin) for entry in game.record):
        return found
    for table, turn in play_each(before, game.record):
        index += turn is not None
        for seat in set(before.order) ^ set(table.order):
            given = table.scores[seat] - (*before.scores, 0)[seat]
            found.append(SeatChange(index, seat, seat in table.left, _score(game, table, seat), given))
        before = table
    return found


def boxes(game: Game) -> list[PadBox]:
    """Every turn with its running total, which also holds any totals that were adopted."""
    found: list[PadBox] = []
    for table, new in play_each(game.opening, game.record):
        if new:
            turn = game.turns[len(found)]
            found.append(PadBox(len(found), turn, _score(game, table, turn.player) + turn.bonus))
    return found


def rounds(game: Game) -> list[list[PadBox | None]]:
    """A row for each round and a column for each player; None where a player had no turn."""
    rows: list[list[PadBox | None]] = []
    last: int | None = None
    breaks = {join.index for join in joins(game)} | {handover.index for handover in handovers(game)}
    breaks |= {change.index for change in seat_changes(game)}
    tables = (table for table, turn in play_each(game.opening, game.record) if turn)
    for box, table in zip(boxes(game), tables, strict=True):
        seat = box.turn.player
        if last is None or box.index in breaks or rows[-1][seat] or _begins_round(table, last, seat):
            rows.append([None] * len(game.players))
        rows[-1][seat], last = box, seat
    return rows


def _score(game: Game, then: Table, seat: int) -> int:
    """A seat's score at an earlier moment, with the head start of whoever a swap has put there since."""
    return then.scores[seat] - then.rules.head_start(seat) + game.rules.head_start(seat)


def _begins_round(table: Table, last: int, seat: int) -> bool:
    """Whether play comes to the first player, or passes them, on its way from one seat to the other."""
    places = {table.following(table.first, step): step for step in range(len(table.order))}
    return places.get(seat, 0) <= places.get(last, -1)


def turn_word(turn: Turn) -> Message | None:
    """What stands on the pad for a turn that laid nothing."""
    return WORDS.get(type(turn.play))
