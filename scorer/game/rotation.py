"""Who follows whom, and who is next. Nothing else at the table has a say in it."""

from __future__ import annotations

from typing import NamedTuple

from scorer.game.events import Join, Leave, Opener, Order, Rejoin, Seating


def following(order: tuple[int, ...], seat: int, steps: int = 1) -> int:
    """Who plays that many turns after a seat. After one that has left comes the next higher seat."""
    if seat not in order:
        seat, steps = min((other for other in order if other > seat), default=min(order)), max(0, steps - 1)
    return order[(order.index(seat) + steps) % len(order)]


class Rotation(NamedTuple):
    seats: int  # with those who have left
    order: tuple[int, ...]
    next: int
    next_follows: bool  # `next` is next because of the last turn, and not because the table named them

    def after_turns(self, count: int) -> Rotation:
        if not count:
            return self
        return self._replace(next=following(self.order, self.next, count), next_follows=True)

    def after_turn_of(self, seat: int) -> Rotation:
        return self._replace(next=following(self.order, seat), next_follows=True)

    def going_on_with(self, seat: int) -> Rotation:
        return self._replace(next=following(self.order, seat, 0), next_follows=False)

    def after(self, event: Seating) -> Rotation:
        """A change that no longer fits, because the record before it was retold, does what it still can."""
        match event:
            case Opener(seat):
                return self.going_on_with(seat)
            case Order(seats):
                playing = (seat for seat in (*seats, *self.order) if seat in self.order)
                return self._in_order(tuple(dict.fromkeys(playing)))
            case Join(after=after):
                return self._with(self.seats, after)._replace(seats=self.seats + 1)
            case Rejoin(seat, after) if seat not in self.order:
                return self._with(seat, after)
            case Leave(seat) if seat in self.order and len(self.order) > 1:
                return self._replace(
                    order=tuple(other for other in self.order if other != seat),
                    next=following(self.order, seat) if seat == self.next else self.next,
                )
        return self

    def _with(self, seat: int, after: int) -> Rotation:
        at = self.order.index(after) + 1 if after in self.order else len(self.order)
        return self._in_order((*self.order[:at], seat, *self.order[at:]))

    def _in_order(self, order: tuple[int, ...]) -> Rotation:
        last = following(self.order, self.next, -1)
        return self._replace(order=order, next=following(order, last) if self.next_follows else self.next)
