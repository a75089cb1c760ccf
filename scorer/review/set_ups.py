"""The Qwirkles that a move sets up: one more tile would make them, and that was not so before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scorer.rules.referee import ACROSS, DOWN, FULL_LINE, extensions, fitting_in_play, run_through
from scorer.rules.supply import still_to_come
from scorer.tiles import Board, Cell, Move, Tile, Variant, rim


@dataclass(frozen=True, slots=True)
class SetUp:
    needs: Tile
    places: tuple[Cell, ...]  # where that tile would be legal: at an end of the line, or in its gap

    def taken_by(self, move: Move) -> bool:
        return any((place, self.needs) in move for place in self.places)


def set_ups(board: Board, move: Move, hand: Sequence[Tile], variant: Variant) -> tuple[SetUp, ...]:
    """Only those whose tile another player could hold. The hand includes the move's tiles."""
    laid = dict(move)
    after = {**board, **laid}
    to_come = still_to_come([*board.values(), *hand], variant)
    places: dict[tuple[tuple[Cell, ...], Tile], list[Cell]] = {}
    for place, five in one_short(after):
        if not laid.keys().isdisjoint(five):
            for needs in extensions(tuple(map(after.__getitem__, five))) & to_come:
                if needs in fitting_in_play(after, place):
                    places.setdefault((five, needs), []).append(place)
    return tuple(SetUp(needs, tuple(cells)) for (_, needs), cells in places.items())


def one_short(board: Board) -> Iterator[tuple[Cell, tuple[Cell, ...]]]:
    """Each empty cell on which a tile would make a line of six, with the cells of the other five."""
    for place in sorted(rim(board)):
        for step in (ACROSS, DOWN):
            if len(line := run_through(board, place, step)) == FULL_LINE:
                yield place, tuple(cell for cell in line if cell != place)
