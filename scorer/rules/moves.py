"""Finding legal moves.

What a legal move scores depends on its cells alone. So the search ranks every stretch of cells first,
and fits tiles to a stretch only when it is asked for the next move.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge

from scorer.rules.referee import (
    ACROSS,
    DOWN,
    FULL_LINE,
    board_faults,
    extensions,
    fitting,
    fitting_in_play,
    judge,
    judge_in_play,
    line_points,
    placement_faults,
    run_through,
)
from scorer.tiles import ALL_TILES, Board, Cell, Move, Tile, rim

MIDDLE = (0, 0)  # where the opening is laid


@dataclass(frozen=True, slots=True)
class Stretch:
    """Empty cells in one line that a move could fill."""

    cells: tuple[Cell, ...]
    old: tuple[Tile, ...]  # already in that line
    points: int


def legal_moves(
    board: Board, hand: Sequence[Tile], whole_hand_bonus: int = 0, shuffles: bool = True
) -> Iterator[tuple[Move, int]]:
    """Every legal move once, with its points, the best first. The bonus counts only for the order.

    Without `shuffles`, the same tiles come on the same cells in only one order.
    """
    held = frozenset(hand)
    choices = {cell: fitting(board, cell) & held for cell in rim(board) or {MIDDLE}}

    def fillings(
        cells: tuple[Cell, ...], line: tuple[Tile, ...], tried: set[frozenset[Tile]]
    ) -> Iterator[Move]:
        if not shuffles and frozenset(line) in tried:
            return
        tried.add(frozenset(line))
        if not cells:
            yield ()
            return
        for tile in sorted(choices.get(cells[0], held) & extensions(line)):
            for rest in fillings(cells[1:], (*line, tile), tried):
                yield ((cells[0], tile), *rest)

    def rank(stretch: Stretch) -> tuple[int, int, tuple[Cell, ...]]:
        bonus = whole_hand_bonus * (len(stretch.cells) == len(hand))
        return -stretch.points - bonus, len(stretch.cells), stretch.cells

    most = len(largest_group(hand))
    found = stretches(board, choices, most) if board else openings(most)
    for stretch in sorted(found, key=rank):
        for move in fillings(stretch.cells, stretch.old, set()):
            yield move, stretch.points


def moves_in_play(
    board: Board, hand: Sequence[Tile], whole_hand_bonus: int = 0, shuffles: bool = True
) -> Iterator[tuple[Move, int]]:
    """As `legal_moves`, with those that go on along a line whose fault the table let stand."""

    def rank(found: tuple[Move, int]) -> int:
        return -found[1] - whole_hand_bonus * (len(found[0]) == len(hand))

    further = sorted(_along_faults(board, hand, shuffles), key=rank)
    return merge(legal_moves(board, hand, whole_hand_bonus, shuffles), further, key=rank)


def _along_faults(board: Board, hand: Sequence[Tile], shuffles: bool) -> Iterator[tuple[Move, int]]:
    if not board_faults(board):
        return
    ends = (cell for cell in sorted(rim(board)) if fitting_in_play(board, cell) != fitting(board, cell))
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


def openings(most: int) -> Iterator[Stretch]:
    for length in range(1, most + 1):
        yield Stretch(tuple((x, 0) for x in range(length)), (), line_points(length))


def stretches(board: Board, choices: dict[Cell, frozenset[Tile]], most: int) -> Iterator[Stretch]:
    """Each stretch of at most `most` cells that touches the board and has no cell that nothing fits."""
    for step, across in ((ACROSS, DOWN), (DOWN, ACROSS)):
        dx, dy = step
        crossing = {cell: len(run_through(board, cell, across)) for cell, tiles in choices.items() if tiles}
        starts = {(x - i * dx, y - i * dy) for x, y in crossing for i in range(most)} - board.keys()
        for cell in starts:
            cells: tuple[Cell, ...] = ()
            old: tuple[Tile, ...] = ()
            cross_points, touches = 0, False
            while len(cells) < most and choices.get(cell, True):
                run = run_through(board, cell, step)
                joined = run[run.index(cell) + 1 :] if cells else [other for other in run if other != cell]
                cells, old = (*cells, cell), (*old, *(board[other] for other in joined))
                if (length := len(cells) + len(old)) > FULL_LINE:
                    break
                if crossing.get(cell, 1) > 1:
                    cross_points += line_points(crossing[cell])
                touches = touches or cell in choices
                if touches and (len(cells) > 1 or step == ACROSS):  # a single cell is the same both ways
                    yield Stretch(cells, old, cross_points + (line_points(length) if length > 1 else 0))
                cell = (run[-1][0] + dx, run[-1][1] + dy)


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
