"""The referee: one verdict for a move, the same in both games."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from scorer.messages import Message
from scorer.tiles import Board, Cell, Move, Tile, neighbors

FULL_LINE = 6
QWIRKLE_BONUS = 6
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
        return len(self.cells) == FULL_LINE and not any(line_faults(self))

    @property
    def points(self) -> int:
        return len(self.cells) + QWIRKLE_BONUS * self.qwirkle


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


def board_faults(board: Board) -> tuple[Fault, ...]:
    """Every fault in the lines of a board, whoever laid them."""
    return tuple(fault for line in lines_through(board, sorted(board)) for fault in line_faults(line))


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


def run_through(board: Board, cell: Cell, step: Cell) -> tuple[Cell, ...]:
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
        span = [
            (x, y) for x in range(min(columns), max(columns) + 1) for y in range(min(rows), max(rows) + 1)
        ]
        if holes := tuple(cell for cell in span if cell not in board and cell not in cells):
            yield Fault(Reason.GAP, holes)
    if board and not any(near in board for cell in cells for near in neighbors(cell)):
        yield Fault(Reason.NOT_CONNECTED, tuple(cells))


def line_faults(line: Line) -> Iterator[Fault]:
    if len(set(line.tiles)) < len(line.tiles):
        copies = Counter(line.tiles)
        twins = (cell for cell, tile in zip(line.cells, line.tiles, strict=True) if copies[tile] > 1)
        yield Fault(Reason.DUPLICATE, tuple(twins))
    if len({tile.color for tile in line.tiles}) > 1 and len({tile.shape for tile in line.tiles}) > 1:
        yield Fault(Reason.MISMATCH, line.cells)
    if len(line.cells) > FULL_LINE:
        yield Fault(Reason.TOO_LONG, line.cells)
