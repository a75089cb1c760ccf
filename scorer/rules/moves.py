"""Finding legal moves.

What a legal move scores depends on its cells alone. So the search ranks every stretch of cells first,
and fits tiles to a stretch only when it is asked for the next move.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import merge
from typing import NamedTuple

from scorer.rules.bits import EVERY, MATES, TILE, Bits, bits_of, each
from scorer.rules.board_index import ROW, BoardIndex, Lane, Slot
from scorer.rules.referee import (
    ACROSS,
    DOWN,
    Line,
    broken_rules,
    fitting_in_play,
    judge,
    judge_in_play,
    line_points,
    lines_through,
    placement_faults,
)
from scorer.tiles import ALL_TILES, Board, Cell, Move, Tile, rim

MIDDLE = (0, 0)  # where the opening is laid


class Stretch(NamedTuple):
    """Empty cells in one line that a move could fill."""

    cells: tuple[Cell, ...]
    fits: tuple[Bits, ...]  # for each cell, what suits the line across it
    mates: Bits  # the tiles in hand that suit the old ones in that line
    points: int


def legal_moves(
    board: Board, hand: Sequence[Tile], whole_hand_bonus: int = 0, shuffles: bool = True
) -> Iterator[tuple[Move, int]]:
    """Every legal move once, with its points, the best first. The bonus counts only for the order.

    Without `shuffles`, the same tiles come on the same cells in only one order.
    """
    return moves_on(BoardIndex.of(board), hand, whole_hand_bonus, shuffles)


def moves_on(
    layout: BoardIndex, hand: Sequence[Tile], whole_hand_bonus: int = 0, shuffles: bool = True
) -> Iterator[tuple[Move, int]]:
    """As `legal_moves`, for a search that keeps a layout from move to move."""

    def fillings(fits: tuple[Bits, ...], mates: Bits, laid: Bits, tried: set[Bits]) -> Iterator[list[Tile]]:
        if not shuffles and laid in tried:
            return
        tried.add(laid)
        if not fits:
            yield []
            return
        for tile in each(fits[0] & mates):
            for rest in fillings(fits[1:], mates & MATES[tile], laid | tile, tried):
                yield [TILE[tile], *rest]

    held, most = bits_of(hand), len(largest_group(hand))
    bonuses = {len(hand): whole_hand_bonus}
    for stretch in stretches(layout, held, most, bonuses) if layout.lanes else openings(held, most):
        for tiles in fillings(stretch.fits, stretch.mates, 0, set()):
            yield tuple(zip(stretch.cells, tiles, strict=True)), stretch.points


def moves_in_play(
    board: Board, hand: Sequence[Tile], whole_hand_bonus: int = 0, shuffles: bool = True
) -> Iterator[tuple[Move, int]]:
    """As `legal_moves`, with those that go on along a line whose fault the table let stand."""

    def rank(found: tuple[Move, int]) -> int:
        return -found[1] - whole_hand_bonus * (len(found[0]) == len(hand))

    further = sorted(_along_faults(board, hand, shuffles), key=rank)
    return merge(legal_moves(board, hand, whole_hand_bonus, shuffles), further, key=rank)


def _along_faults(board: Board, hand: Sequence[Tile], shuffles: bool) -> Iterator[tuple[Move, int]]:
    faulty = (line for line in lines_through(board, board) if any(broken_rules(line.tiles)))
    ends = sorted({cell for line in faulty for cell in _beyond(line)})
    moves: list[Move] = [((cell, tile),) for cell in ends for tile in dict.fromkeys(hand)]
    seen: set[object] = set()
    for move in moves:  # it grows meanwhile
        key = frozenset(move) if shuffles else (frozenset(dict(move)), frozenset(dict(move).values()))
        if key in seen or not (verdict := judge_in_play(board, move)).legal:
            continue
        seen.add(key)
        if not judge(board, move).legal:
            yield move, verdict.points
        laid = dict(move)
        left = [tile for tile in dict.fromkeys(hand) if tile not in laid.values()]
        places = (
            cell for cell in sorted(rim({**board, **laid})) if not any(placement_faults(board, [*laid, cell]))
        )
        moves += [(*move, (cell, tile)) for cell in places for tile in left]


def _beyond(line: Line) -> tuple[Cell, Cell]:
    """The empty cell at each end."""
    (left, top), (right, bottom) = line.cells[0], line.cells[-1]
    dx, dy = ACROSS if top == bottom else DOWN
    return (left - dx, top - dy), (right + dx, bottom + dy)


def openings(held: Bits, most: int) -> Iterator[Stretch]:
    for length in range(most, 0, -1):
        yield Stretch(tuple((x, 0) for x in range(length)), (EVERY,) * length, held, line_points(length))


def stretches(layout: BoardIndex, held: Bits, most: int, bonuses: Mapping[int, int]) -> Iterator[Stretch]:
    """Each stretch of at most `most` cells that touches the board and has no cell that nothing fits.

    The most points come first, with the bonus for a stretch's size; then the fewest cells.
    """
    ranks = defaultdict(list)
    for lane in layout.lanes.values():
        for slot in lane.slots(held, most):
            fewest = len(slot.places)
            for size in range(fewest, min(fewest + slot.room, most, slot.mates.bit_count()) + 1):
                if size > 1 or lane.axis == ROW:  # a single cell is the same both ways
                    ranks[-slot.points(size - fewest) - bonuses.get(size, 0), size].append((lane, slot))
    for (_, size), slots in sorted(ranks.items()):
        yield from sorted(one for lane, slot in slots for one in widen(lane, slot, size - len(slot.places)))


def widen(lane: Lane, slot: Slot, further: int) -> Iterator[Stretch]:
    """Each way to add that many cells at the two ends of a slot."""
    first, last = slot.places[0], slot.places[-1]
    for ahead in range(max(0, further - slot.after), min(further, slot.before) + 1):
        behind = further - ahead
        places = (*range(first - ahead, first), *slot.places, *range(last + 1, last + 1 + behind))
        fits = (EVERY,) * ahead + slot.fits + (EVERY,) * behind
        yield Stretch(tuple(map(lane.cell, places)), fits, slot.mates, slot.points(further))


def largest_group(hand: Sequence[Tile]) -> tuple[Tile, ...]:
    """The most tiles of a hand that can go in one line."""
    different = dict.fromkeys(hand)
    traits = (trait for tile in different for trait in tile)
    return max((tuple(tile for tile in different if trait in tile) for trait in traits), key=len, default=())


def next_places(board: Board, move: Move) -> dict[Cell, frozenset[Tile]]:
    """Where a move that is being laid can go on, and with which tiles."""
    after = {**board, **dict(move)}
    if not after:
        return {MIDDLE: frozenset(ALL_TILES)}
    laid = [cell for cell, _ in move]
    open_cells = (cell for cell in rim(after) if not any(placement_faults(board, [*laid, cell])))
    return {cell: tiles for cell in open_cells if (tiles := fitting_in_play(after, cell))}
