"""A game laid out as on a paper score pad."""

from dataclasses import dataclass

from scorer.game.events import Adopt, Pass, Play, Rename, Reroll, Trade
from scorer.game.game import Game
from scorer.game.run import strides
from scorer.game.table import Table, Turn
from scorer.messages import Message
from scorer.names import tidy

WORDS = {Trade: Message("trade"), Pass: Message("pass"), Reroll: Message("re-roll")}


@dataclass(frozen=True, slots=True)
class Box:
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
    found, names, index = [], list(game.opening.players), 0
    for event in (entry.event for entry in game.record):
        index += isinstance(event, Play)
        if isinstance(event, Rename):
            old, names[event.player] = names[event.player], tidy(event.name)
            found += [Handover(index, event.player, old, names[event.player])] * event.handover
    return found


def boxes(game: Game) -> list[Box]:
    """Every turn with its running total, which also holds any totals that were adopted."""
    found: list[Box] = []
    for table, new in strides(game.opening, game.record):
        if new:
            turn = game.turns[len(found)]
            swapped = game.rules.head_start(turn.player) - table.rules.head_start(turn.player)
            found.append(Box(len(found), turn, table.scores[turn.player] + swapped + turn.bonus))
    return found


def rounds(game: Game) -> list[list[Box | None]]:
    """A row for each round and a column for each player; None where a player had no turn."""
    rows: list[list[Box | None]] = []
    last: int | None = None
    joined = {join.index for join in joins(game)} | {handover.index for handover in handovers(game)}
    tables = (table for table, turn in strides(game.opening, game.record) if turn)
    for box, table in zip(boxes(game), tables, strict=True):
        seat = box.turn.player
        if last is None or box.index in joined or rows[-1][seat] or _begins_round(table, last, seat):
            rows.append([None] * len(game.players))
        rows[-1][seat], last = box, seat
    return rows


def _begins_round(table: Table, last: int, seat: int) -> bool:
    """Whether play comes to the first player, or passes them, on its way from one seat to the other."""
    places = {table.following(table.first, step): step for step in range(len(table.order))}
    return places.get(seat, 0) <= places.get(last, -1)


def turn_word(turn: Turn) -> Message | None:
    """What stands on the pad for a turn that laid nothing."""
    return WORDS.get(type(turn.play))
