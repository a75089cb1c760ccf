"""People lay their tiles where they score most, so a story is less likely if it needs them to miss that.

Finding the best move is slow. So this weighs only the few stories that the search has left in doubt.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from scorer.game.table import Table
from scorer.rules.board_index import BoardIndex
from scorer.rules.moves import moves_on
from scorer.tiles import Board, Cell, Tile
from vision.turns.odds import Odds, odds_ratio
from vision.turns.stories.starting_point import StartingPoint
from vision.turns.stories.story import Story

CONTENDS = 6.0  # log odds behind the best story, within which another is weighed again
MOST_CONTENDERS = 10
REMEMBERED = 16  # turns that show how carefully this table plays

Laid = frozenset[tuple[Cell, Tile]]
Choice = tuple[frozenset[Cell], frozenset[Cell], int]  # the open tiles before a turn, its own, and its points


def weigh_missed_points(
    stories: Sequence[Story], starting_point: StartingPoint, before: Table, tiles: Board, ended: bool
) -> tuple[Story, ...]:
    """The stories that contend, the likeliest first. With `ended`, the last turn is over too."""
    contenders = [one for one in stories[:MOST_CONTENDERS] if one.score > stories[0].score - CONTENDS]
    # A turn that may still grow has missed nothing yet. To be fair, its tiles count in no story.
    growing = frozenset(cell for one in contenders if one.turn and not ended for cell in one.turn.cells)
    choices = [set(_choices(story, growing)) for story in contenders]
    shared, odds, weighed = set.intersection(*choices), starting_point.odds, []
    if all(own == shared for own in choices):
        return tuple(contenders)
    missed = min(1, odds.missed_points * _carelessness(before, odds))
    for story, own in zip(contenders, choices, strict=True):
        misses = 0
        for earlier, cells, points in own - shared:
            board = frozenset([*starting_point.board.items(), *((cell, tiles[cell]) for cell in earlier)])
            misses += _best_points(board, frozenset(tiles[cell] for cell in cells)) > points
        weighed.append(story.times(missed**misses))
    return tuple(sorted(weighed, key=lambda story: -story.score))


def _carelessness(before: Table, odds: Odds) -> float:
    """How many times higher than usual the odds are, at this table, that a turn misses points."""
    board, missed = frozenset(before.board.items()), []
    for turn in reversed([turn for turn in before.turns if turn.verdict][-REMEMBERED:]):
        board = board.difference(turn.tiles)
        missed.append(_best_points(board, frozenset(tile for _, tile in turn.tiles)) > turn.points)
    return odds_ratio(odds.misses, missed)


def _choices(story: Story, growing: frozenset[Cell]) -> Iterator[Choice]:
    earlier = frozenset[Cell]()
    for turn in story.turns:
        if turn.verdict.legal and not turn.photographed and turn.cells.isdisjoint(growing):
            yield earlier, turn.cells, turn.points
        earlier |= turn.cells


@lru_cache(maxsize=512)
def _best_points(board: Laid, hand: frozenset[Tile]) -> int:
    return next(moves_on(_layout(board), sorted(hand), shuffles=False), ((), 0))[1]


@lru_cache(maxsize=32)
def _layout(board: Laid) -> BoardIndex:
    return BoardIndex.of(dict(board))
