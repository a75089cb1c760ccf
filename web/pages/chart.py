"""The race of a game, as lines for an SVG chart."""

from dataclasses import dataclass

from scorer.game.game import Game
from scorer.game.pad import rounds, seat_changes

WIDTH, HEIGHT = 300, 130  # of the plot, in the chart's own units


@dataclass(frozen=True, slots=True)
class Race:
    lines: tuple[
        tuple[tuple[float, float], ...], ...
    ]  # for each player, a point for each round that they sat at
    levels: tuple[tuple[int, float], ...]  # a round total, and its height


def totals_by_round(game: Game) -> list[dict[int, int]]:
    """At the start and after each round, by seat. Only those who sat at the table then have one."""
    playing = {seat: game.rules.head_start(seat) for seat in game.opening.order}
    scores, changes = [dict(playing)], seat_changes(game)
    for row in (*rounds(game), []):
        begins = min((box.index for box in row if box), default=len(game.turns))
        for change in (change for change in changes if change.index == begins):
            scores[-1][change.seat] = playing[change.seat] = change.total
            if change.leaves:
                del playing[change.seat]
        playing |= {box.turn.player: box.total for box in row if box}
        if row or len(scores) == 1:
            scores.append(dict(playing))
    scores[-1] |= {seat: game.totals[seat] for seat in game.order}
    return scores


def race(game: Game) -> Race:
    scores = totals_by_round(game)
    top = max(10, *(total for totals in scores for total in totals.values()))
    step = next((step for step in (5, 10, 25, 50, 100, 250) if top <= 5 * step), top)

    def height(total: int) -> float:
        return round(HEIGHT * (1 - total / top), 1)

    return Race(
        tuple(
            tuple(
                (round(WIDTH * number / (len(scores) - 1), 1), height(totals[seat]))
                for number, totals in enumerate(scores)
                if seat in totals
            )
            for seat in range(len(game.players))
        ),
        tuple((total, height(total)) for total in range(0, top + 1, step)),
    )
