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
    players = tuple(table.players[seat] for seat in table.order)
    pairs = tuple(pair for pair in table.rules.pairs if pair.name in players)
    return Lineup(
        players,
        table.order.index(table.following(table.first)),
        replace(table.rules, head_starts=tuple(map(table.rules.head_start, table.order)), pairs=pairs),
    )
