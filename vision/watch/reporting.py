"""Tells the turn engine how the watched cells differ from what it knows."""

import math
import statistics
from collections.abc import Iterator
from itertools import compress

from scorer.tiles import Cell, Tile, groups
from vision.read.reading import Group, Reading, poses_of
from vision.read.search import near
from vision.turns.changes import Landed, Lifted, Observed, Reread, Seen
from vision.turns.known_tiles import Known
from vision.watch.area import Area
from vision.watch.belief import Belief
from vision.watch.board import WatchedBoard
from vision.watch.cell import AT_REST, HELD, CellState
from vision.watch.frames import Footage
from vision.watch.hands import SAME_PLACE
from vision.watch.knocks import PUT_BACK, REACH, Disorder, knocked_from, without_knocks
from vision.watch.occlusion import beside, hand_beside, is_obstacle

# In seconds.
TOGETHER = 1.0  # for which a tile waits for others that have shown with it
DETACHED = 6.0  # for which a tile that touches no other waits to be pushed into place
SAME_MOMENT = 0.8  # between tiles that one arm uncovers
SAME_COVER = 3.0  # between the moments at which one arm or one obstacle covered their cells
UNSEEN = 10.0  # out of sight, after which the arm that uncovers a tile need not be the one that laid it
UNCOVERING = 2.0  # that it takes to lift an obstacle away
DIFFERS = 2.0  # before a difference is shown to the table


class Reporter:
    def __init__(self, board: WatchedBoard, footage: Footage) -> None:
        self._loose: list[tuple[tuple[float, float], Tile]] = []  # off the board's cells, at the last survey
        self._board, self._area, self._footage = board, board.area, footage
        self._differs_since: dict[Cell, float] = {}
        self._told: set[Cell] = set()  # tiles that it has told of, and that the turn engine has not listed
        self._vacated: set[Cell] = set()  # known cells that have shown the table, and not their tile since
        self._knocked: dict[Cell, float] = {}  # known cells, and when their tile last showed on another

    @property
    def differing(self) -> frozenset[Cell]:
        return frozenset(
            cell for cell, since in self._differs_since.items() if self._area.now - since >= DIFFERS
        )

    def note_loose_tiles(self, reading: Reading, board: Group) -> None:
        """Takes a survey's reading, and those of its tiles that are on the board."""
        every = [one for group in reading.groups for one in group.values()]
        placed = poses_of(board.values()) + self._footage.hands.poses
        loose = list(compress(every, ~near(poses_of(every), placed, SAME_PLACE / 2)))
        places = self._area.plane().cells(poses_of(loose).centres).tolist() if loose else []
        self._loose = [((x, y), one.tile) for (x, y), one in zip(places, loose, strict=True)]

    def report(self, known: Known) -> list[Observed]:
        area, now = self._area, self._area.now
        self._told &= area.unknown
        missing = {cell for cell in area.lying if not area.cells[cell].tile} - known.denied
        swapped = self._swapped(known)
        self._vacated = missing | swapped
        others = self._other_tiles(known) | {cell: _tile(area, cell).seen(cell) for cell in swapped}
        doubted = self._doubted()
        self._differs_since = {
            cell: self._differs_since.get(cell, now) for cell in (*missing, *others, *doubted)
        }
        better = [
            tile.seen(cell)
            for cell in (area.lying.keys() & known.unsure) - others.keys()
            if (tile := area.cells[cell].tile) and tile.read_at == now and tile.readings > 1
        ]
        # Whatever covers such a cell, such as the arm that comes to put it right, makes its tile no new one.
        self._knocked = {
            cell: at
            for cell, at in self._knocked.items()
            if cell in area.lying and area.cells[cell].state not in AT_REST and now - at < PUT_BACK
        }
        if not (missing or others or better):
            return []
        arrived = {
            cell: seen
            for cell, seen in others.items()
            if cell not in self._told
            and (cell not in area.lying or cell in swapped or known.replaced_by(seen))
        }
        unclear = doubted | self._board.suspects() - missing
        tiles = {cell: seen.tile for cell, seen in arrived.items()}
        self._knocked |= dict.fromkeys(knocked_from({cell: area.lying[cell] for cell in unclear}, tiles), now)
        disorder = Disorder(
            {cell: now - self._differs_since[cell] for cell in missing},
            frozenset(unclear | self._knocked.keys()),
            tiles,
            self._loose,
        )
        real = without_knocks(disorder, known)
        landed = self._ready({cell: arrived[cell] for cell in real.landed})
        # An arm over a bare cell may be putting its tile back, unless it has laid another.
        bare = real.lifted if landed else real.lifted & area.by_state[CellState.EMPTY]
        # A swapped tile is lifted first. With the next frame, the new one lands as any other does.
        news = known.news(
            [*(seen for seen in landed if seen.cell not in swapped), *better],
            bare | swapped.intersection(seen.cell for seen in landed),
        )
        self._told |= {seen.cell for seen in news.landed}
        area.layout.forget([cell for cell in news.lifted if cell in missing])
        changes: list[Observed] = [Lifted(news.lifted, round(now, 2))] if news.lifted else []
        changes += [Reread(news.reread)] if news.reread else []
        return [*changes, *map(self._landed, _by_interval(area, news.landed))]

    def _swapped(self, known: Known) -> set[Cell]:
        """Where the table has shown, and then another tile. The light explains no new colour there."""
        return {
            cell
            for cell in self._vacated & known.open.keys() & self._area.lying.keys()
            if (tile := _tile(self._area, cell)).sure
            and tile.likeliest not in (self._area.lying[cell], known.open[cell].tile)
        }

    def _other_tiles(self, known: Known) -> dict[Cell, Seen]:
        """The tiles in sight that the turn engine lacks, or has as others."""
        area, others = self._area, dict[Cell, Seen]()
        fresh, area.read_anew = area.read_anew, set()
        for cell in area.by_state[CellState.HOLDS_TILE] & {*area.unknown, *self._differs_since, *fresh}:
            tile, expected = area.cells[cell].tile, area.lying.get(cell)
            if tile and tile.weight and (expected is None or (tile.sure and tile.likeliest != expected)):
                seen = tile.seen(cell)
                if expected is None or known.replaced_by(seen) or seen.tile.shape != expected.shape:
                    others[cell] = seen
        return others

    def _doubted(self) -> set[Cell]:
        """Known tiles whose cells have changed, with nothing over them: they may lie askew."""
        area = self._area
        unclear = area.by_state[CellState.UNCLEAR] & area.lying.keys()
        return {
            cell
            for cell in unclear
            if area.thumbnails.changed[area.row[cell]] and area.still_for(cell) >= TOGETHER
        }

    def _ready(self, tiles: dict[Cell, Seen]) -> list[Seen]:
        """Those of the landed tiles that need not wait any longer."""
        area = self._area
        if not tiles:
            return []
        wait = 0.0
        # Tiles that show together are passed on together, lest a row seem to be laid from its wrong end.
        newcomers = (area.cells[cell].newcomer for cell in area.by_state[CellState.SETTLING])
        if any(one and area.now - one.showed_at < TOGETHER for one in newcomers):
            wait = TOGETHER
        if any(not hand_beside(area, cell) for cell in self._board.suspects()):  # the board may have moved
            wait = 2 * TOGETHER
        joined = [
            group for group in groups([*area.lying, *tiles]) if not area.lying or group & area.lying.keys()
        ]
        return [
            seen
            for cell, seen in sorted(tiles.items())
            if area.now - _tile(area, cell).showed_at
            >= max(
                wait,
                0 if area.by_state[CellState.HIDDEN].isdisjoint(beside(cell)) else TOGETHER,
                HELD if self._may_be_knocked(seen) else 0,
                0 if any(cell in group for group in joined) else DETACHED,
            )
        ]

    def _may_be_knocked(self, seen: Seen) -> bool:
        """Whether a tile like it lies near, and has not been seen since this one showed."""
        area = self._area
        return any(
            tile == seen.tile
            and 0 < math.dist(cell, seen.cell) < REACH
            and area.cells[cell].state not in (*AT_REST, CellState.HIDDEN)
            for cell, tile in area.lying.items()
        )

    def _landed(self, tiles: list[Seen]) -> Landed:
        area, cells = self._area, [seen.cell for seen in tiles]
        intervals = [_interval(area, cell) for cell in cells]
        since, at = min(since for since, _ in intervals), max(at for _, at in intervals)
        poses = area.layout.poses(cells)
        arm = self._footage.arm(poses, since, at, area.steady_tiles + poses) if at - since < UNSEEN else None
        return Landed(tuple(tiles), round(since, 2), round(at, 2), arm)


def _tile(area: Area, cell: Cell) -> Belief:
    return area.cells[cell].tile or Belief()


def _interval(area: Area, cell: Cell) -> tuple[float, float]:
    """When the cell was last seen without its tile, and when the tile showed.

    The edge of an obstacle is hard to find, but its leaving is not. A tile that comes to light then was
    behind it. One that shows while it stands was laid in sight.
    """
    since, at = area.cells[cell].laid_since, _tile(area, cell).showed_at
    uncovered = [
        one for one in area.uncovered if abs(one.at - at) <= UNCOVERING and math.dist(one.cell, cell) < REACH
    ]
    if is_obstacle(area, {one.cell for one in uncovered}):
        if since < statistics.median(one.at for one in uncovered) + SAME_MOMENT / 2:  # not seen empty since
            since = min(since, statistics.median(one.since for one in uncovered))
    elif not area.by_state[CellState.HIDDEN].isdisjoint(beside(cell)):
        since = max(since, float(area.thumbnails.stirred_at[area.row[cell]]))
    return min(since, at), at


def _by_interval(area: Area, tiles: tuple[Seen, ...]) -> Iterator[list[Seen]]:
    """The tiles in the order in which they showed, those together that were out of sight together."""
    intervals = {seen: _interval(area, seen.cell) for seen in tiles}
    left = sorted(tiles, key=lambda seen: intervals[seen][::-1])
    while left:
        (first_since, last_at), together = intervals[left[0]], []
        for seen in left:
            since, at = intervals[seen]
            overlaps = at - last_at <= SAME_MOMENT or since <= last_at - SAME_MOMENT
            if overlaps and abs(since - first_since) <= SAME_COVER:
                together.append(seen)
                last_at = at
        yield together
        left = [seen for seen in left if seen not in together]
