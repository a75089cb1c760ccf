"""A change of seats: when it may be entered, and the table after it."""

from dataclasses import replace
from typing import TypeVar

from scorer.game.events import Join, Leave, Opener, Order, Rejoin, Seating, Swap
from scorer.game.house_rules import MOST_AGREED
from scorer.game.pairs import check_pairs
from scorer.game.table import GameOver, Table
from scorer.messages import Message, Refusal
from scorer.names import FEWEST_PLAYERS, player_names, tidy
from scorer.tiles import HAND_SIZE

T = TypeVar("T", bound=Table)


class NoSuchPlayer(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("There is no such player in this game."))


def seat_objection(table: Table, seat: int | None) -> Refusal | None:
    """Why the seat cannot take part now, if it cannot."""
    if seat is None or seat in table.order:
        return None
    if seat in table.left:
        return Refusal(Message("%(name)s has left the game.", name=table.players[seat]))
    return NoSuchPlayer()


def seating_objection(table: Table, event: Seating) -> Refusal | None:
    """Only a swap is taken after the end: it mends the names, and nobody has to play on for it."""
    match event:
        case Swap(player, other) if player == other:
            return Refusal(Message("Choose two different players to swap."))
        case Swap(player, other):
            return seat_objection(table, player) or seat_objection(table, other)
        case _ if table.over:
            return GameOver()
        case Opener() if table.begun:
            return Refusal(Message("The game has begun. To give a turn to someone else, tap it on the pad."))
        case Opener(player):
            return seat_objection(table, player)
        case Order(seats) if sorted(seats) != sorted(table.order):
            return Refusal(Message("The order must name everyone who is playing, each of them once."))
        case Leave(player) if player in table.order and len(table.order) <= FEWEST_PLAYERS:
            return Refusal(Message("Nobody can play on alone. End the game, or let someone join first."))
        case Leave(player):
            return seat_objection(table, player)
        case Join(name):
            return _name_objection(table, name) or _entry_objection(table, event)
        case Rejoin(player) if player not in table.left:
            return seat_objection(table, player) or Refusal(
                Message("%(name)s is playing already.", name=table.players[player])
            )
        case Rejoin():
            return _entry_objection(table, event)
    return None


def total_objection(total: int | None) -> Refusal | None:
    if total is None or 0 <= total <= MOST_AGREED:
        return None
    return Refusal(Message("A player joins with 0 to %(most)d points.", most=MOST_AGREED))


def reseat(table: T, event: Seating) -> T:
    rotation = table.rotation.after(event)
    match event:
        case Swap(player, other):
            table = _swap_seats(table, player, other)
        case Opener():
            table = replace(table, first=rotation.next)
        case Join(name, _, total):
            table = _deal_hand(_with_new_seat(table, tidy(name)), len(table.players), total)
        case Rejoin(player, _, total) if player in table.left:
            table = _deal_hand(table, player, table.scores[player] if total is None else total)
        case Leave(player) if rotation.order != table.order:
            table = _return_hand(table, player)
    return replace(table, order=rotation.order, next=rotation.next, next_follows=rotation.next_follows)


def _name_objection(table: Table, name: str) -> Refusal | None:
    try:
        check_pairs(table.rules.pairs, player_names([*table.players, name]))
    except Refusal as refusal:
        return refusal
    return None


def _entry_objection(table: Table, event: Join | Rejoin) -> Refusal | None:
    if table.bag is not None and table.bag < HAND_SIZE:
        return Refusal(Message("The bag holds too few tiles for another hand: %(bag)d.", bag=table.bag))
    if table.play_to is not None and (event.total or 0) >= table.play_to:
        return Refusal(Message("That total would already win the game."))
    return seat_objection(table, event.after) or total_objection(event.total)


def _swap_seats(table: T, player: int, other: int) -> T:
    """A head start goes with the person, so the seats' scores change by the difference."""
    source = [{player: other, other: player}.get(seat, seat) for seat in range(len(table.players))]
    rules = replace(table.rules, head_starts=tuple(map(table.rules.head_start, source)))
    scores = tuple(
        max(0, score - table.rules.head_start(seat) + rules.head_start(seat))
        for seat, score in enumerate(table.scores)
    )
    return replace(table, players=tuple(table.players[seat] for seat in source), rules=rules, scores=scores)


def _with_new_seat(table: T, name: str) -> T:
    return replace(
        table,
        players=(*table.players, name),
        hands=table.hands and (*table.hands, 0),
        scores=(*table.scores, 0),
        rules=replace(table.rules, head_starts=(*table.rules.head_starts, 0)),
    )


def _deal_hand(table: T, seat: int, total: int) -> T:
    """If an edit has left the bag too few tiles for the hand, nobody knows who drew short."""
    table = replace(table, scores=_with(table.scores, seat, total), passes=0)
    if table.bag is None:
        return table
    hands = _with(table.hands, seat, HAND_SIZE) if table.hands and table.bag >= HAND_SIZE else None
    return replace(table, bag=max(0, table.bag - HAND_SIZE), hands=hands)


def _return_hand(table: T, seat: int) -> T:
    """The hand goes back into the bag. Where the hand's size is not known, the bag's is lost with it."""
    table = replace(table, passes=0, first=table.following(seat) if seat == table.first else table.first)
    if table.bag is None or table.hands is None:
        return replace(table, bag=None, hands=None)
    return replace(table, bag=table.bag + table.hands[seat], hands=_with(table.hands, seat, 0))


def _with(counts: tuple[int, ...], seat: int, count: int) -> tuple[int, ...]:
    return (*counts[:seat], count, *counts[seat + 1 :])
