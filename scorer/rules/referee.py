"""The referee: one verdict for a move, the same in both games."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import combinations_with_replacement, islice

from scorer.messages import Message
from scorer.tiles import ALL_TILES, CLASSIC, HAND_SIZE, Board, Cell, Move, Tile, neighbors

FULL_LINE = 6
QWIRKLE_BONUS = 6
GOING_OUT_BONUS = 6
QWIRKLE_POINTS = FULL_LINE + QWIRKLE_BONUS
MOST_POINTS = (1 + HAND_SIZE) * QWIRKLE_POINTS  # a Qwirkle, and another across each tile
ACROSS, DOWN = (1, 0), (0, 1)


class Reason(StrEnum):
    OCCUPIED = "occupied"
    NOT_IN_ONE_LINE = "not_in_one_line"
    GAP = "gap"
    NOT_CONNECTED = "not_connected"
    DUPLICATE = "duplicate"
    MISMATCH = "mismatch"
    TOO_LONG = "too_long"


SENTENCES = {
    Reason.OCCUPIED: Message("A tile cannot lie on top of another tile."),
    Reason.NOT_IN_ONE_LINE: Message("All the tiles of one turn must go in the same row or the same column."),
    Reason.GAP: Message("There must be no empty space between the tiles of one turn."),
    Reason.NOT_CONNECTED: Message("The new tiles must touch the side of a tile that is already there."),
    Reason.DUPLICATE: Message("The same tile cannot be in a line twice."),
    Reason.MISMATCH: Message("A line must be all one colour or all one shape."),
    Reason.TOO_LONG: Message("A line cannot have more than six tiles."),
}


@dataclass(frozen=True, slots=True)
class Fault:
    reason: Reason
    cells: tuple[Cell, ...]

    @property
    def sentence(self) -> Message:
        return SENTENCES[self.reason]


@dataclass(frozen=True, slots=True)
class Line:
    cells: tuple[Cell, ...]
    tiles: tuple[Tile, ...]

    @property
    def qwirkle(self) -> bool:
        return len(self.cells) == FULL_LINE and not any(broken_rules(self.tiles))

    @property
    def points(self) -> int:
        return QWIRKLE_POINTS if self.qwirkle else len(self.cells)


@cache
def possible_points() -> frozenset[int]:
    """What a turn can score: one line, and another across each of its tiles. Not 71, 73, or 78 to 83."""
    lines = [0, *map(line_points, range(2, FULL_LINE + 1))]
    return frozenset({1, *map(sum, combinations_with_replacement(lines, 1 + HAND_SIZE))})


def line_points(length: int) -> int:
    """What a legal line scores."""
    return QWIRKLE_POINTS if length == FULL_LINE else length


@dataclass(frozen=True, slots=True)
class Verdict:
    lines: tuple[Line, ...]
    faults: tuple[Fault, ...]

    @property
    def legal(self) -> bool:
        return not self.faults

    @property
    def points(self) -> int:
        return 0 if self.faults else sum(line.points for line in self.lines)

    @property
    def qwirkles(self) -> int:
        return 0 if self.faults else sum(line.qwirkle for line in self.lines)

    @property
    def reasons(self) -> tuple[Reason, ...]:
        found = {fault.reason for fault in self.faults}
        return tuple(reason for reason in Reason if reason in found)


def judge(board: Board, move: Move) -> Verdict:
    """What the move scores, or every rule that it breaks."""
    cells = [cell for cell, _ in move]
    if stacked := tuple(cell for cell, count in Counter(cells).items() if count > 1 or cell in board):
        return Verdict((), (Fault(Reason.OCCUPIED, stacked),))
    after = {**board, **dict(move)}
    lines = lines_through(after, cells)
    if not lines and len(move) == 1 and not board:
        lines = (Line((cells[0],), (after[cells[0]],)),)
    faults = [fault for line in lines for fault in line_faults(line)]
    return Verdict(lines, (*placement_faults(board, cells), *faults))


def judge_in_play(board: Board, move: Move) -> Verdict:
    """As `judge`, but a fault that the table let stand earlier does not count again."""
    verdict = judge(board, move)
    old = [
        fault
        for line in verdict.lines
        for fault in line_faults(line)
        if not is_new(fault.reason, line, board)
    ]
    return Verdict(verdict.lines, tuple(fault for fault in verdict.faults if fault not in old))


def is_new(reason: Reason, line: Line, board: Board) -> bool:
    """Whether the line breaks the rule worse than the parts of it that were on the board before."""
    parts: list[list[Tile]] = [[]]
    for cell in line.cells:
        if cell in board:
            parts[-1].append(board[cell])
        else:
            parts.append([])
    return excess(reason, line.tiles) > sum(excess(reason, part) for part in parts if part)


def excess(reason: Reason, tiles: Sequence[Tile]) -> int:
    """How many tiles would have to leave a line for it to keep one of the rules for lines."""
    if reason is Reason.DUPLICATE:
        return len(tiles) - len(set(tiles))
    if reason is Reason.MISMATCH:
        return len(tiles) - max(Counter(trait for tile in tiles for trait in tile).values())
    return max(0, len(tiles) - FULL_LINE)


def fitting(board: Board, cell: Cell) -> frozenset[Tile]:
    """The tiles that suit both lines through an empty cell."""
    return extensions(beside(board, cell, ACROSS)) & extensions(beside(board, cell, DOWN))


def fitting_in_play(board: Board, cell: Cell) -> frozenset[Tile]:
    """As `fitting`, but a line whose fault was let stand can go on."""
    touching = [near for near in neighbors(cell) if near in board]
    lines = (line for line in lines_through(board, touching) if any(broken_rules(line.tiles)))
    if not any(lines):
        return fitting(board, cell)
    return frozenset(tile for tile in ALL_TILES if judge_in_play(board, [(cell, tile)]).legal)


def beside(board: Board, cell: Cell, step: Cell) -> tuple[Tile, ...]:
    """The tiles that one laid on the empty cell would be in line with."""
    return tuple(board[other] for other in run_through(board, cell, step) if other != cell)


@lru_cache(maxsize=8192)
def extensions(tiles: tuple[Tile, ...]) -> frozenset[Tile]:
    """Each tile that makes a legal line together with these."""
    candidates = extensions(tiles[:-1]) if 0 < len(tiles) <= FULL_LINE else ALL_TILES
    return frozenset(tile for tile in candidates if not any(broken_rules((*tiles, tile))))


def board_faults(board: Board) -> tuple[Fault, ...]:
    """Every fault in the lines of a board, whoever laid them."""
    return tuple(fault for line in lines_through(board, sorted(board)) for fault in line_faults(line))


def beyond_doubt(faults: Iterable[Fault], tiles: Board, doubts: Container[Cell]) -> tuple[Fault, ...]:
    """The faults that remain whatever the doubtful cells really hold, which may be no tile at all."""
    sure = {cell: tile for cell, tile in tiles.items() if cell not in doubts}

    def remains(fault: Fault) -> bool:
        lines = lines_through(sure, sure.keys() & fault.cells)
        parts = (part for line in lines for part in line_faults(line))
        return any(part.reason is fault.reason and set(part.cells) <= set(fault.cells) for part in parts)

    of_lines = Reason.DUPLICATE, Reason.MISMATCH, Reason.TOO_LONG
    return tuple(fault for fault in faults if fault.reason not in of_lines or remains(fault))


def lines_through(board: Board, cells: Iterable[Cell]) -> tuple[Line, ...]:
    """Each line of two or more tiles that holds one of the cells, once."""
    runs: list[tuple[Cell, ...]] = []
    walked: dict[Cell, set[Cell]] = {ACROSS: set(), DOWN: set()}
    for cell in cells:
        for step, done in walked.items():
            if cell not in done:
                runs.append(run_through(board, cell, step))
                done.update(runs[-1])
    return tuple(Line(run, tuple(board[cell] for cell in run)) for run in runs if len(run) > 1)


def run_through(board: Container[Cell], cell: Cell, step: Cell) -> tuple[Cell, ...]:
    """The cell and the unbroken tiles on both sides of it, in order."""
    (x, y), (dx, dy) = cell, step
    first = last = 0
    while (x + (first - 1) * dx, y + (first - 1) * dy) in board:
        first -= 1
    while (x + (last + 1) * dx, y + (last + 1) * dy) in board:
        last += 1
    return tuple((x + i * dx, y + i * dy) for i in range(first, last + 1))


def placement_faults(board: Board, cells: list[Cell]) -> Iterator[Fault]:
    if not cells:
        return
    columns, rows = {x for x, _ in cells}, {y for _, y in cells}
    if len(columns) > 1 and len(rows) > 1:
        yield Fault(Reason.NOT_IN_ONE_LINE, tuple(cells))
    else:
        span = (
            (x, y) for x in range(min(columns), max(columns) + 1) for y in range(min(rows), max(rows) + 1)
        )
        empty = (cell for cell in span if cell not in board and cell not in cells)
        if holes := tuple(islice(empty, CLASSIC.pieces)):  # a mistyped coordinate leaves thousands
            yield Fault(Reason.GAP, holes)
    if board and not any(near in board for cell in cells for near in neighbors(cell)):
        yield Fault(Reason.NOT_CONNECTED, tuple(cells))


def line_faults(line: Line) -> Iterator[Fault]:
    for reason in broken_rules(line.tiles):
        if reason is Reason.DUPLICATE:
            copies = Counter(line.tiles)
            twins = (cell for cell, tile in zip(line.cells, line.tiles, strict=True) if copies[tile] > 1)
            yield Fault(reason, tuple(twins))
        else:
            yield Fault(reason, line.cells)


def broken_rules(tiles: Sequence[Tile]) -> Iterator[Reason]:
    """Why these tiles cannot form one line."""
    if len(set(tiles)) < len(tiles):
        yield Reason.DUPLICATE
    if len({tile.color for tile in tiles}) > 1 and len({tile.shape for tile in tiles}) > 1:
        yield Reason.MISMATCH
    if len(tiles) > FULL_LINE:
        yield Reason.TOO_LONG
