"""Knows the last game's board, which may still lie on the table when a rematch begins."""

from collections import Counter, defaultdict

from scorer.rules.referee import board_faults
from scorer.tiles import Board, Cell, Shape
from vision.read.reading import Group
from vision.watch.hands import is_straight

ALIKE = 0.7  # share of a group's tiles that must lie as they did on the old board
PLAUSIBLE = 0.02  # a reading that gives the old tile this probability does not contradict it
CLEAR_FOR = 2.0  # seconds without a trace of the old board, after which the table counts as cleared


class Leftover:
    def __init__(self, board: Board) -> None:
        self.lies = False  # the last reading showed some of it
        self._board = board
        self._by_shape: dict[Shape, list[Cell]] = defaultdict(list)
        for cell, tile in board.items():
            self._by_shape[tile.shape].append(cell)
        self._cleared = not board
        self._clear_since: float | None = None
        self._sweeping = False  # a heap, or several lines of it, lay there at the last reading

    def note(self, groups: list[Group], now: float) -> None:
        """Takes the groups of tiles that lie near the middle of the picture, and in nobody's hand."""
        remains = [group for group in groups if self._is_remnant(group)]
        self.lies, self._sweeping = bool(remains), not all(map(is_straight, remains))
        if remains:
            self._cleared, self._clear_since = False, None
        elif self._clear_since is None:
            self._clear_since = now
        elif now - self._clear_since >= CLEAR_FOR:
            self._cleared = True

    def allows(self, group: Group) -> bool:
        """Whether the group may belong to the new game."""
        return not self._sweeping and not self._is_remnant(group)

    def _is_remnant(self, group: Group) -> bool:
        if self._cleared:  # a new opening can repeat one of the old lines by chance
            return bool(self._board) and not is_straight(group) and self._lies_as_before(group)
        heap = board_faults({cell: one.tile for cell, one in group.items()})
        return len(group) == 1 or bool(heap) or self._lies_as_before(group)

    def _lies_as_before(self, group: Group) -> bool:
        """However the camera is turned or mirrored."""
        votes: Counter[tuple[int, int, int]] = Counter()
        for (x, y), one in group.items():
            views = [(x, y), (-y, x), (-x, -y), (y, -x), (y, x), (-x, y), (-y, -x), (x, -y)]
            for old in self._by_shape[one.tile.shape]:
                if one.chance(self._board[old]) > PLAUSIBLE:
                    votes.update((view, old[0] - u, old[1] - v) for view, (u, v) in enumerate(views))
        return max(votes.values(), default=0) >= ALIKE * len(group)
