"""How each player has done over many games."""

from collections.abc import Iterable
from dataclasses import dataclass

from scorer.game.table import Table


@dataclass(frozen=True, slots=True)
class Result:
    """One player's part in one game."""

    name: str
    total: int
    won: bool
    finished: bool
    qwirkles: int
    best_turn: int


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    games: int
    wins: int
    average: float  # of the final totals
    qwirkles: int
    best_turn: int


def results(table: Table) -> tuple[Result, ...]:
    return tuple(
        Result(
            name,
            total=table.totals[seat],
            won=seat in table.winners,
            finished=table.over,
            qwirkles=sum(turn.qwirkles for turn in table.turns if turn.player == seat),
            best_turn=max((turn.points for turn in table.turns if turn.player == seat), default=0),
        )
        for seat, name in enumerate(table.players)
    )


def standings(all_results: Iterable[Result]) -> list[Standing]:
    """Over the finished games, the most wins first. "ann" and "Ann" are one player, and a tie is a win."""
    by_player: dict[str, list[Result]] = {}
    for result in all_results:
        if result.finished:
            by_player.setdefault(result.name.casefold(), []).append(result)
    found = [
        Standing(
            played[0].name,
            games=len(played),
            wins=sum(result.won for result in played),
            average=sum(result.total for result in played) / len(played),
            qwirkles=sum(result.qwirkles for result in played),
            best_turn=max(result.best_turn for result in played),
        )
        for played in by_player.values()
    ]
    return sorted(found, key=lambda standing: (-standing.wins, -standing.average))
