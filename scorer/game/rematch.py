"""How the next game at the same table begins."""

from dataclasses import replace
from typing import NamedTuple

from scorer.game.house_rules import HouseRules
from scorer.game.table import Table


class Lineup(NamedTuple):
    players: tuple[str, ...]
    first: int
    rules: HouseRules


def rematch_lineup(table: Table) -> Lineup:
    """Those who played to the end, in their order and with their head starts. The next of them opens."""
    return Lineup(
        tuple(table.players[seat] for seat in table.order),
        table.order.index(table.following(table.first)),
        replace(table.rules, head_starts=tuple(map(table.rules.head_start, table.order))),
    )
