"""A board that has been found in the picture: its cells' beliefs, and when a tile has landed or left."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from scorer.rules.referee import fitting
from scorer.tiles import Cell, groups, neighbors, rim
from vision.geometry.plane import Plane
from vision.geometry.poses import NO_POSES, Poses
from vision.locate.difference import Difference, framed
from vision.read.model import Model
from vision.read.outlines import LEAST_CONTRAST, PROBES, contrast
from vision.read.patches import Pyramid, sample
from vision.read.reading import Group, Photo, may_stand, poses_of
from vision.read.search import near
from vision.turns.changes import Seen
from vision.turns.known import Known
from vision.watch.belief import Belief
from vision.watch.cells import Cells
from vision.watch.glance import glance
from vision.watch.layout import NEARBY, Layout, around
from vision.watch.steadier import Steadier

# In seconds.
AGAIN = 0.18  # between two readings of a tile that has just shown
RESTLESS = 1.0  # a cell that never comes to rest is read all the same: motion must not blind the watcher
NO_HURRY = 0.6  # at rest, before any changed cell is read; most have only an arm over them
LEFT_ALONE = 0.6  # without a movement on or beside a cell, before its tile is believed to be gone
HELD = 4.0  # a tile with a hand beside it may still be in that hand, until it has stayed put so long
DOUBTED = 1.5  # a doubtful tile is read again for so long, before the engine hears of it
UNSURE_AGAIN = 2.0  # and then this often
LEFT_LYING = 3.0  # at rest, after which something that is no tile is part of the table

HIDDEN = 0.5  # share of the known tiles that must be covered for the board to be hidden
IN_A_HAND = 0.5  # tile widths from a tile on edge, within which a cell shows that very tile
BEYOND_DOUBT = 0.98  # probability of a tile, from which a cell's reading needs no reading of the whole frame
BESIDE, BEHIND = ([cell for cell in NEARBY if max(map(abs, cell)) == ring] for ring in (1, 2))


class WatchedBoard:
    def __init__(self, tiles: Group, steadier: Steadier, model: Model, since: float, now: float) -> None:
        """`since` is when the board was last seen before."""
        self.hidden_since: float | None = None
        self.sightings: Group = {}  # the last of each tile
        self._steadier, self._model = steadier, model
        self._layout = Layout(list(tiles), steadier.steady(poses_of(tiles.values())))
        self._cells = Cells()
        self._beliefs: defaultdict[Cell, Belief] = defaultdict(Belief)
        self._around: set[Cell] | None = None  # the tiles that the watched cells lie around
        self._aimed = -1
        self._standing = NO_POSES  # in steady pixels: the tiles on edge at the last survey
        self._unexplained = False  # something was left lying beside the board, and not read as a tile
        self._in_sight_at = self._unseen_since = since
        self._emerged_at = now

    @property
    def stirred_at(self) -> float:
        return float(self._cells.moved_at.max(initial=-np.inf))

    def poses(self, cells: Sequence[Cell]) -> Poses:
        """In the last frame."""
        return self._steadier.place(self._layout.poses(cells))

    def steady_poses(self, cells: Sequence[Cell]) -> Poses:
        return self._layout.poses(cells)

    def plane(self) -> Plane:
        cells = sorted(self._around or ())
        return Plane.through(cells, self.poses(cells))

    def tiles(self, cells: Iterable[Cell]) -> Group:
        """Those of the tiles that were ever seen, where they lie in the last frame."""
        seen = [cell for cell in cells if cell in self.sightings]
        poses = self.poses(seen) if seen else None
        return {
            cell: replace(self.sightings[cell], pixel=(x, y), basis=basis)
            for cell, (x, y), basis in (
                zip(seen, poses.centres.tolist(), poses.bases, strict=True) if poses else ()
            )
        }

    def arriving(self, known: Known) -> list[Cell]:
        """Where a tile has shown that the engine does not know of."""
        return [
            cell
            for cell, belief in self._beliefs.items()
            if belief.weight and cell not in known.scored and cell not in known.unscored
        ]

    def take(self, frame: Photo, now: float, known: Known, also: Iterable[Cell] = ()) -> None:
        """Notes which cells have changed in this frame."""
        cells, tiles = self._cells, {*known.scored, *known.unscored, *self.arriving(known), *also}
        if tiles and tiles != self._around:
            cells.cover(around(tiles), now)
            touching = rim(tiles)
            self._touching = np.array([cell in touching for cell in cells.cells])
            self._around, self._steady, self._aimed = tiles, self._layout.poses(cells.cells), -1
        if self._aimed != self._steadier.moves:
            self._poses, self._aimed = self._steadier.place(self._steady), self._steadier.moves
            self._framed = framed(self._poses, self._steadier.size)
            cells.aim(self._poses)
        cells.take(frame, now)
        self._lying = np.zeros(len(cells.cells), bool)
        self._lying[[cells.index[cell] for cell in (*known.scored, *known.unscored)]] = True
        self._note_hiding(now)
        self._settle(now, known)
        self._note_lifts(now, known)

    def read_changed(self, frame: Photo, now: float, known: Known) -> None:
        cells = self._cells
        rows = self._due(frame, now, known)
        if not len(rows):
            return
        visible = [
            cell
            for cell in known.scored
            if not cells.away[cells.index[cell]] and self._framed[cells.index[cell]]
        ]
        in_sight = visible, self._poses[np.array([cells.index[cell] for cell in visible], int)]
        wanted = [cells.cells[row] for row in rows]
        found = glance(Pyramid(frame), self._model, wanted, self._poses[rows], known.scored, in_sight)
        cells.mark_read(rows, now)
        self._add_tiles(self._without_hands(found.tiles), now, known)
        for cell, row in zip(wanted, rows.tolist(), strict=True):
            if cell in found.empty and self._lying[row]:
                self._beliefs[cell].suspect = self._beliefs[cell].blank = True
            elif cell in found.empty:
                self._beliefs[cell].add_bare()
                cells.mark_at_rest([row] if self.hidden_since is None else [])
            elif cell not in found.tiles:
                self._beliefs[cell].suspect = False
                self._beliefs[cell].add_unseen(cell in found.covered)

    def surveyed(self, difference: Difference, frame: Photo, now: float, known: Known) -> None:
        """Adds a reading of the whole frame, which knows better where the board is, and what is no tile."""
        seen = difference.seen
        self._layout.place(list(seen), self._steadier.steady(poses_of(seen.values())))
        held = poses_of(
            one for group in filter(may_stand, difference.reading.groups) for one in group.values()
        )
        self._standing = self._steadier.steady(held[~near(held, poses_of(seen.values()), IN_A_HAND)])
        self._around = None
        self.take(frame, now, known, also=seen)
        cells = self._cells
        self._add_tiles(seen, now, known)
        for cell in self._suspects(known):
            if cell in seen or self._left_alone(cell, now):
                self._beliefs[cell].suspect = False
        for cell in seen:
            self._beliefs[cell].surveyed = True
        for cell in difference.bare & cells.index.keys():
            if self._left_alone(cell, now) and cells.away[cells.index[cell]] and self._beliefs[cell].blank:
                self._beliefs[cell].add_bare()
            else:
                self._beliefs[cell].suspect = self._beliefs[cell].blank = True
        touching = rim([*known.lying, *seen])
        for cell in self.arriving(known):
            # A tile that the survey has seen apart from the board is in somebody's hand.
            possible = cell in touching and (self._hand_beside(cell) or self._beyond_doubt(cell))
            if cell not in seen and not possible:
                self.ignore([cell])
        self._unexplained = False

    def wants_survey(self, now: float, known: Known) -> bool:
        """Whether some cell says something that only the whole frame can confirm."""
        suspects = self._suspects(known)
        shifted = len(suspects) > HIDDEN * len(known.lying) and self.stirred_at < now
        if shifted or self._unexplained or any(self._left_alone(cell, now) for cell in suspects):
            return True
        unconfirmed = (
            cell
            for cell in self.arriving(known)
            if not self._beliefs[cell].surveyed and self._beliefs[cell].readings > 1
        )
        return any(
            not self._hand_beside(cell) and not self._plainly_laid(cell, known) for cell in unconfirmed
        )

    def findings(
        self, now: float, known: Known, held: Callable[[Cell], bool]
    ) -> tuple[list[Seen], list[Cell]]:
        """The tiles that have stayed put, and the known ones whose places are bare."""
        lying, beliefs = known.lying, self._beliefs
        fresh = [
            cell
            for cell, belief in beliefs.items()
            if belief.last_at == now and belief.readings > 1 and cell in lying
        ]
        arriving = self.arriving(known)
        landed = {cell for cell in arriving if self._has_landed(cell, now, known)}
        # A tile that fits may land and be lifted at no cost. One that does not would be called as a foul.
        odd = (cell for cell in landed if beliefs[cell].seen(cell).tile not in fitting(lying, cell))
        landed -= {cell for cell in odd if now - beliefs[cell].first_at < HELD and held(cell)}
        # Tiles that show together are passed on together, lest a row seem to be laid from its wrong end.
        if any(
            cell not in landed and beliefs[cell].readings and now - beliefs[cell].first_at < RESTLESS
            for cell in arriving
        ):
            landed = {cell for cell in landed if now - beliefs[cell].first_at >= RESTLESS}
        if any(not self._hand_beside(cell) for cell in self._suspects(known)):  # the board may have moved
            landed = {cell for cell in landed if now - beliefs[cell].first_at >= 2 * RESTLESS}
        settled = [cell for cell in fresh if beliefs[cell].surveyed or cell in known.unsure]
        bare = [cell for cell in lying if cell in beliefs and beliefs[cell].bare]
        return [beliefs[cell].seen(cell) for cell in sorted([*landed, *settled])], bare

    def when(self, cell: Cell) -> tuple[float, float]:
        """When the cell was last seen empty, and when its tile showed."""
        return self._beliefs[cell].since, self._beliefs[cell].first_at

    def undecided(self, now: float, known: Known) -> float:
        """For how long something like a tile has lain there, that the engine has not been told of."""
        beliefs = (self._beliefs[cell] for cell in self.arriving(known))
        return max((now - belief.first_at for belief in beliefs if belief.readings), default=0)

    def looks_bare(self, cells: Iterable[Cell]) -> bool:
        """A sheet of paper shows no tile either, but it changes the cells around them too."""
        tiles = set(cells)
        beside = [self._cells.index[cell] for cell in rim(tiles) if cell in self._cells.index]
        hidden = np.count_nonzero(self._cells.away[beside]) > HIDDEN * len(beside)
        return not hidden and all(self._beliefs[cell].blank for cell in tiles)

    def ignore(self, cells: Iterable[Cell]) -> None:
        """What shows there is no new tile."""
        for cell in cells:
            self._beliefs[cell].add_bare()
            self._cells.mark_at_rest([self._cells.index[cell]])

    def passed_on(self, landed: Iterable[Cell], lifted: Iterable[Cell]) -> None:
        cells, arrived = self._cells, list(landed)
        left = [cell for cell in lifted if cell not in arrived]
        self._layout.forget(left)
        if arrived:
            self._layout.place(
                arrived, self._steadier.steady(poses_of(self.sightings[cell] for cell in arrived))
            )
        cells.keep_table([cells.index[cell] for cell in arrived if cell in cells.index])
        cells.mark_at_rest([cells.index[cell] for cell in (*arrived, *left) if cell in cells.index])
        self._around = None

    def _note_hiding(self, now: float) -> None:
        watched = self._lying & self._framed
        if np.count_nonzero(self._cells.away & watched) > HIDDEN * np.count_nonzero(watched):
            self.hidden_since = self._in_sight_at
            return
        if self.hidden_since is not None:
            self._unseen_since, self._emerged_at, self.hidden_since = self.hidden_since, now, None
        self._in_sight_at = now

    def _due(self, frame: Photo, now: float, known: Known) -> np.ndarray:
        """The rows of the cells to read in this frame."""
        cells, beliefs = self._cells, self._beliefs
        calm, waited = now - cells.moved_at, now - np.maximum(cells.read_at, cells.rested_at)
        ready = (calm > 0) | (waited > RESTLESS)
        changed = cells.away & (cells.unread | (cells.moved_at > cells.read_at)) & self._framed
        due = changed & ((calm >= NO_HURRY) | (waited > 2 * RESTLESS))
        if len(empty := np.flatnonzero(changed & ready & ~due & ~self._lying)):
            hint = contrast(sample(frame, self._poses[empty], PROBES)) > LEAST_CONTRAST / 2
            due[empty] = hint | (self._touching[empty] & (calm[empty] >= AGAIN))
        arriving = self.arriving(known)
        for cell in arriving:
            row, belief = cells.index[cell], beliefs[cell]
            pause = AGAIN if now - belief.first_at < HELD + RESTLESS else RESTLESS
            due[row] = ready[row] and (
                changed[row] or (belief.readings > 0 and now - cells.read_at[row] >= pause)
            )
            if not cells.away[row]:  # it looks as it did when it was bare
                belief.add_bare()
        for cell in (*(one for one in arriving if beliefs[one].readings), *self._suspects(known)):
            rows = [cells.index[cell[0] + x, cell[1] + y] for x, y in NEARBY]
            # A bare hand can leave a wooden table without changing its outline much.
            stale = np.array([beliefs[cells.cells[row]].covered for row in rows]) & (
                now - cells.read_at[rows] >= NO_HURRY
            )
            due[rows] |= (changed[rows] | (stale & cells.away[rows])) & ready[rows]
        for cell in known.open:
            row = cells.index[cell]
            handled = cells.moved_at[row] > cells.read_at[row] and calm[row] >= AGAIN
            again = cell in known.unsure and now - cells.read_at[row] >= UNSURE_AGAIN
            due[row] |= self._framed[row] and (handled or again)
        return np.flatnonzero(due)

    def _without_hands(self, tiles: Group) -> Group:
        """By itself, a tile on edge can look just like one that lies in the cell behind it."""
        there = near(poses_of(tiles.values()), self._steadier.place(self._standing), IN_A_HAND)
        held = [cell for cell in compress(tiles, there) if not self._lying[self._cells.index[cell]]]
        self.ignore(held)
        self._unexplained |= bool(held)  # the hand may have made way for a tile
        return {cell: one for cell, one in tiles.items() if cell not in held}

    def _settle(self, now: float, known: Known) -> None:
        """What is no tile and lies beside the board for good, such as a cube's flank, becomes table."""
        cells = self._cells
        still = cells.away & ~cells.unread & ~self._lying & (now - cells.moved_at >= LEFT_LYING)
        if self.hidden_since is None and still.any():
            arriving = self.arriving(known)
            rows = [row for row in np.flatnonzero(still).tolist() if cells.cells[row] not in arriving]
            cells.mark_at_rest(rows)
            # It may be a tile after all, laid too crookedly for its cell to be read alone.
            self._unexplained |= bool(self._touching[rows].any())

    def _note_lifts(self, now: float, known: Known) -> None:
        """On a patterned cloth, no reading is sure of an empty cell. But it looks as it did before."""
        cells = self._cells
        changed = [cell for cell in known.open if cells.away[cells.index[cell]]]
        if not changed or self.hidden_since is not None:
            return
        bare = list(compress(changed, cells.as_before(np.array([cells.index[cell] for cell in changed]))))
        own = {cells.index[cell] for cell in bare}
        for cell in bare:
            around = [row for row in self._beside(cell) if row not in own]
            calm = now - cells.moved_at[[cells.index[cell], *around]].max() >= DOUBTED
            if calm and not (cells.away[around] & self._lying[around]).any():
                self._beliefs[cell].add_bare()

    def _beside(self, cell: Cell) -> list[int]:
        return [self._cells.index[cell[0] + x, cell[1] + y] for x, y in BESIDE]

    def _suspects(self, known: Known) -> list[Cell]:
        """Known tiles that seem gone or changed, and have not come back to how they looked."""
        cells = self._cells
        return [
            cell
            for cell, belief in self._beliefs.items()
            if belief.suspect
            and (cell in known.scored or cell in known.unscored)
            and (cells.away[cells.index[cell]] or not belief.blank)
        ]

    def _left_alone(self, cell: Cell, now: float) -> bool:
        """Bare skin and a black sleeve can pass for the table, but they move, and cover several cells."""
        rows = [self._cells.index[cell], *self._beside(cell)]
        return now - self._cells.moved_at[rows].max() >= LEFT_ALONE and not self._hand_beside(cell)

    def _add_tiles(self, tiles: Group, now: float, known: Known) -> None:
        cells = self._cells
        if not tiles:
            return
        centres = self._steadier.steady(poses_of(tiles.values())).centres
        for (cell, sighting), centre in zip(tiles.items(), centres, strict=True):
            row, belief = cells.index[cell], self._beliefs[cell]
            since = float(cells.rested_at[row])
            if self.hidden_since is not None or now - self._emerged_at < HELD:
                since = min(since, self._unseen_since if self.hidden_since is None else self.hidden_since)
            belief.add_tile(sighting, centre, now, max(float(cells.moved_at[row]), since), since)
            self.sightings[cell] = sighting
            if cell not in known.scored and cell not in known.unscored and not cells.away[row]:
                cells.forget_rest(row)
            if tile := known.scored.get(cell) or known.unscored.get(cell):
                same = sighting.tile.shape == tile.shape or (
                    cell in known.open and not known.replaced_by(belief.seen(cell))
                )
                belief.suspect = sighting.sure and (
                    known.replaced_by(belief.seen(cell)) or not (same or belief.surveyed)
                )
                cells.mark_at_rest([] if belief.suspect else [row])

    def _has_landed(self, cell: Cell, now: float, known: Known) -> bool:
        belief, row = self._beliefs[cell], self._cells.index[cell]
        stayed = belief.last_at - belief.first_at
        if belief.readings < 2 or self._cells.unread[row] or not (belief.sure or stayed >= DOUBTED):
            return False
        return (stayed >= HELD or not self._hand_beside(cell)) and (
            belief.surveyed or self._plainly_laid(cell, known)
        )

    def _beyond_doubt(self, cell: Cell) -> bool:
        belief = self._beliefs[cell]
        return belief.sure and belief.odds.sum() >= BEYOND_DOUBT * belief.weight

    def _plainly_laid(self, cell: Cell, known: Known) -> bool:
        """Whether it is surely a tile, and hangs together with the board through others like it."""
        lying = known.lying
        plain = [one for one in self.arriving(known) if self._beyond_doubt(one)]
        group = next((group for group in groups(plain) if cell in group), set())
        return any(beside in lying for one in group for beside in neighbors(one))

    def _hand_beside(self, cell: Cell) -> bool:
        """A hand covers a cell beside this one, and more behind that. A cube's flank or a shadow does not."""
        cells = self._cells

        def covered(offset: Cell) -> bool:
            row = cells.index[other := (cell[0] + offset[0], cell[1] + offset[1])]
            unread = cells.moved_at[row] > cells.read_at[row]
            return bool(cells.away[row] and (unread or self._beliefs[other].covered)) and self._framed[row]

        return any(map(covered, BESIDE)) and any(map(covered, BEHIND))
