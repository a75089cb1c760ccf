"""Two people on one seat, such as a child with a parent. The game counts for both.

A seat is a pair only where its game says so. A name alone never makes one, whatever it holds.
"""

from collections.abc import Sequence
from typing import NamedTuple

from scorer.messages import Message, Refusal
from scorer.names import check_distinct, check_visible, name_fault


class Pair(NamedTuple):
    one: str
    other: str

    @property
    def name(self) -> str:
        """Of their seat."""
        return f"{self.one} & {self.other}"


def pair_on(name: str, pairs: Sequence[Pair]) -> Pair | None:
    return next((pair for pair in pairs if pair.name == name), None)


def people_on(name: str, pairs: Sequence[Pair]) -> tuple[str, ...]:
    """Those for whom the seat of that name counts."""
    return pair_on(name, pairs) or (name,)


def check_pairs(pairs: Sequence[Pair], players: Sequence[str]) -> None:
    """Each pair has a seat of its own, and nobody has two seats."""
    free = list(players)
    for pair in pairs:
        if pair.name not in free:
            raise Refusal(Message("Nobody in this game is called %(name)s.", name=pair.name))
        free.remove(pair.name)
    people = [(seat, one) for seat, name in enumerate(players) for one in people_on(name, pairs)]
    for seat, name in people:
        if fault := name_fault(name, seat):
            raise fault
        if name != players[seat]:
            check_visible(name, seat)
    check_distinct(people)
