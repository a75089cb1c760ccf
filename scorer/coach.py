"""Advice: what can still come, where it is wanted, and what to do with a hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from scorer.game.table import Turn
from scorer.messages import Message
from scorer.names import tile_name
from scorer.rules.moves import largest_group, legal_moves, moves_in_play
from scorer.rules.referee import FULL_LINE, GOING_OUT_BONUS, extensions, fitting_in_play, lines_through
from scorer.rules.supply import still_to_come, unseen
from scorer.tiles import Board, Cell, Move, Tile, Variant, rim


@dataclass(frozen=True, slots=True)
class LineOfFive:
    cells: tuple[Cell, ...]
    needs: Tile
    ends: tuple[Cell, ...]  # where that tile would be legal
    unseen: int  # how many pieces that are neither on the board nor in the hand could be it

    @property
    def open(self) -> bool:
        """Whether someone else could still make it a Qwirkle."""
        return bool(self.ends) and self.unseen > 0


@dataclass(frozen=True, slots=True)
class Hint:
    tiles: Move
    points: int
    opens: tuple[Tile, ...]  # the tiles that could make a Qwirkle afterwards, and not before
    blocks: tuple[Tile, ...]  # and those that could before, and no longer
    goes_out: bool

    @property
    def notes(self) -> tuple[Message, ...]:
        return (
            *(Message("Leaves a Qwirkle open: %(tile)s.", tile=tile_name(tile)) for tile in self.opens),
            *(Message("Blocks a Qwirkle: %(tile)s.", tile=tile_name(tile)) for tile in self.blocks),
            *([Message("Goes out, for 6 more.")] if self.goes_out else []),
        )


@dataclass(frozen=True, slots=True)
class Swap:
    """What to do with a hand of which nothing fits."""

    advice: Message
    give: tuple[Tile, ...]
    keep: tuple[Tile, ...]


def lines_of_five(
    board: Board, variant: Variant, hand: Sequence[Tile] = (), through: Sequence[Cell] = ()
) -> tuple[LineOfFive, ...]:
    """All of them, or those that hold one of the cells in `through`."""
    left = unseen([*board.values(), *hand], variant)
    found = []
    for line in lines_through(board, through or sorted(board)):
        if len(line.cells) == FULL_LINE - 1:
            (x0, y0), (x1, y1), (x4, y4) = line.cells[0], line.cells[1], line.cells[-1]
            ends = (2 * x0 - x1, 2 * y0 - y1), (x4 + x1 - x0, y4 + y1 - y0)
            for needs in extensions(line.tiles):  # one tile, or none for a faulty line
                free = tuple(end for end in ends if needs in fitting_in_play(board, end))
                found.append(LineOfFive(line.cells, needs, free, max(0, left[needs])))
    return tuple(found)


def dead_cells(board: Board, variant: Variant) -> set[Cell]:
    """The cells beside the board that no piece off it can fill."""
    left = still_to_come(board.values(), variant)
    return {cell for cell in rim(board) if not fitting_in_play(board, cell) & left}


def best_moves(
    board: Board,
    hand: Sequence[Tile],
    variant: Variant,
    count: int | None = 10,
    bag: int | None = None,
    in_play: bool = False,
) -> tuple[Hint, ...]:
    """The best moves, the best first. With a `count`, the same tiles on the same cells are offered once.

    `in_play` judges them as a game does, where a fault that was let stand does not count again.
    """
    search = moves_in_play if in_play else legal_moves
    moves = search(board, hand, whole_hand_bonus=GOING_OUT_BONUS * (bag == 0), shuffles=count is None)
    before = {line.cells: line.needs for line in lines_of_five(board, variant, hand) if line.open}

    def hint(move: Move, points: int) -> Hint:
        laid = dict(move)
        rest = without(hand, list(laid.values()))
        lines = lines_of_five(
            {**board, **laid}, variant, rest, through=[*laid, *(cells[0] for cells in before)]
        )
        standing = {line.cells: line.open for line in lines}
        goes_out = bag == 0 and len(move) == len(hand)
        if goes_out:
            return Hint(move, points, (), (), goes_out)
        opens = tuple(line.needs for line in lines if line.open and line.cells not in before)
        blocks = tuple(needs for cells, needs in before.items() if standing.get(cells) is False)
        return Hint(move, points, opens, blocks, goes_out)

    return tuple(hint(*found) for found in islice(moves, count))


def swap(board: Board, hand: Sequence[Tile], variant: Variant, bag: int | None = None) -> Swap:
    """Keeps the tiles that could go down together, and changes the others."""
    if bag == 0 and not variant.rolls:
        return Swap(Message("Nothing fits and the bag is empty: pass."), (), tuple(hand))
    group = largest_group(hand)
    give = without(hand, group[: len(hand) - 1] if len(group) > 1 else ())
    if variant.rolls:
        wanted = {tile.color for cell in rim(board) for tile in fitting_in_play(board, cell)}
        give = [cube for cube in give if cube.color in wanted] or [
            cube for cube in hand if cube.color in wanted
        ]
        if not give:
            return Swap(Message("No side of these cubes fits anywhere: pass."), (), tuple(hand))
        advice = Message("Nothing fits. Roll these again.")
    else:
        give = sorted(give, key=lambda tile: -hand.count(tile))[:bag]  # twins first, if the bag is low
        advice = Message("Nothing fits. Trade these.")
    return Swap(advice, tuple(give), tuple(without(hand, give)))


def still_held(hand: Sequence[Tile], turns: Sequence[Turn], holder: int | None) -> list[Tile]:
    """The hand after these turns. Unless its holder is known, the first turn made wholly from it tells."""
    rest = Counter(hand)
    for turn in turns:
        laid = Counter(tile for _, tile in turn.tiles)
        if holder is None and laid and laid <= rest:
            holder = turn.player
        if turn.player == holder:
            rest -= laid
    return without(hand, list((Counter(hand) - rest).elements()))


def without(hand: Sequence[Tile], tiles: Sequence[Tile]) -> list[Tile]:
    rest = list(hand)
    for tile in tiles:
        rest.remove(tile)
    return rest
