"""The race of a game, as lines for an SVG chart."""

from dataclasses import dataclass

from scorer.game.game import Game
from scorer.game.pad import rounds

WIDTH, HEIGHT = 300, 130  # of the plot, in the chart's own units


@dataclass(frozen=True, slots=True)
class Race:
    lines: tuple[tuple[tuple[float, float], ...], ...]  # for each player, a point for each round
    levels: tuple[tuple[int, float], ...]  # a round total, and its height


def race(game: Game) -> Race:
    scores = [list(game.opening.totals)]
    for row in rounds(game):
        scores.append([box.total if box else total for box, total in zip(row, scores[-1], strict=True)])
    scores[max(1, len(scores) - 1) :] = [list(game.totals)]
    top = max(10, *map(max, scores))
    step = next((step for step in (5, 10, 25, 50, 100, 250) if top <= 5 * step), top)

    def height(total: int) -> float:
        return round(HEIGHT * (1 - total / top), 1)

    return Race(
        tuple(
            tuple(
                (round(WIDTH * number / (len(scores) - 1), 1), height(total))
                for number, total in enumerate(column)
            )
            for column in zip(*scores, strict=True)
        ),
        tuple((total, height(total)) for total in range(0, top + 1, step)),
    )
