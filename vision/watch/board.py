"""Turns what is read in a frame into looks at the board's cells."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from scorer.rules.referee import fitting
from scorer.tiles import Cell, groups, neighbors, rim
from vision.locate.difference import as_seen
from vision.locate.holes import ENCLOSED
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Sighting, poses_of
from vision.read.search import near
from vision.turns.changes import SURE
from vision.turns.known import Known
from vision.watch.area import MOST, Area
from vision.watch.belief import BEYOND_DOUBT, TileReading
from vision.watch.cell import DOUBTED, HELD, CellState, Shows
from vision.watch.covers import beside, hand_beside, left_alone, still_around, under_covers, under_sheet
from vision.watch.footage import Footage
from vision.watch.glance import glance
from vision.watch.schedule import due_rows
from vision.watch.survey import Survey

# In seconds.
REVIEW_EVERY = 0.45  # between two reviews of the cells that show neither the table nor a tile
STANDS = 2.0  # without a movement, after which a cover is an obstacle
LEFT_LYING = 3.0  # without a movement, after which something small that is no tile is part of the table

ASKEW = 0.75  # tile widths from its cell, within which a tile spoils the reading of that cell
UNRESOLVED = (CellState.COVERED, CellState.HIDDEN, CellState.UNCLEAR, CellState.BLANK)


class WatchedBoard:
    def __init__(self, tiles: Group, footage: Footage, model: Model, since: float) -> None:
        """`since` is when its cells were last seen without the tiles that the turn engine lacks."""
        self.area = Area(tiles, footage.steadier, since)
        self._footage, self._model = footage, model
        self._sightings: Group = {}  # the last of each tile
        self._reviewed_at = self._surveyed_at = -np.inf
        self._unexplained: set[Cell] = set()  # what these show, only the whole frame can tell

    def tiles(self, cells: Iterable[Cell]) -> Group:
        """Those of the tiles that were ever seen, where they lie in the last frame."""
        if not (seen := [cell for cell in cells if cell in self._sightings]):
            return {}
        poses = self.area.poses_of(seen)
        return {
            cell: replace(self._sightings[cell], pixel=(x, y), basis=basis)
            for cell, (x, y), basis in zip(seen, poses.centres.tolist(), poses.bases, strict=True)
        }

    def read_changed_cells(self, known: Known) -> None:
        area, frame = self.area, self._footage.frame
        if len(rows := due_rows(area, frame, known)):
            cells = [area.order[row] for row in rows]
            at_rest = ~area.thumbnails.away & area.framed
            witnesses = [cell for cell in known.scored if at_rest[area.row[cell]]]
            in_sight = witnesses, area.poses[np.array(area.rows(witnesses), int)]
            found = glance(Pyramid(frame), self._model, cells, area.poses[rows], known.scored, in_sight)
            area.thumbnails.mark_read(rows, area.now)
            for cell in cells:
                if sighting := found.tiles.get(cell):
                    self._glance_at_tile(cell, sighting, known)
                elif cell in found.empty:
                    area.look(cell, Shows.NO_TILE)
                elif area.thumbnails.away[area.row[cell]]:
                    area.look(cell, Shows.COVER if cell in found.covered else Shows.UNCLEAR)
        self._decide()

    def _glance_at_tile(self, cell: Cell, sighting: Sighting, known: Known) -> None:
        if cell not in self.area.lying and self._footage.hands.stands_at(sighting):
            self.area.look(cell, Shows.TABLE)
            self._unexplained.add(cell)  # the hand may have made way for a tile
        elif self._is_foreign(cell, sighting):
            self.area.look(cell, Shows.TABLE)
        else:
            self._add_tile(cell, sighting, known)

    def add_survey(self, survey: Survey, known: Known) -> Group:
        """Takes a reading of the whole frame. Returns those of its tiles that belong to the board."""
        area = self.area
        lying = known.lying
        area.place({cell: one for cell, one in survey.tiles.items() if cell in lying or not lying})
        area.take(self._footage.frame, self._footage.now, lying, also=survey.tiles)
        tiles = {cell: one for cell, one in survey.tiles.items() if not self._is_foreign(cell, one)}
        area.place(tiles)
        for cell, sighting in tiles.items():
            self._add_tile(cell, sighting, known, survey.showed_at or 0, surveyed=True)
        self._check_unseen_tiles(area.lying.keys() - tiles.keys(), survey)
        cover = under_covers(area)
        touching = rim([*area.lying, *tiles])
        for cell in area.unknown - tiles.keys():
            one = area.cells[cell]
            plain = (belief := one.newcomer or one.tile) and belief.beyond_doubt
            # A tile that the survey has seen apart from the board is in somebody's hand.
            if not (cell in touching and (plain or cell in cover or hand_beside(area, cell))):
                area.look(cell, Shows.TABLE)
        for cell in self._left_lying(cover):
            self._take_for_table(cell)
        self._unexplained, self._surveyed_at = set(), area.now
        self._decide()
        return tiles

    def _check_unseen_tiles(self, unseen: set[Cell], survey: Survey) -> None:
        """A known tile is gone when its cell alone and the whole frame show the table, with no hand near."""
        area = self.area
        hidden = unseen & area.by_state[CellState.HIDDEN]
        if hidden <= survey.bare and not any(under_sheet(area, cell) for cell in hidden):
            for cell in hidden:
                area.look(cell, Shows.NO_OBSTACLE)
        sighted = poses_of(one for group in survey.reading.groups for one in group.values())
        for cell in unseen - under_covers(area):
            state, row = area.cells[cell].state, area.row[cell]
            if state is CellState.BLANK and self._is_let_alone(cell):
                area.look(cell, Shows.TABLE if cell in survey.bare else Shows.COVER)
            elif state is CellState.SETTLING and left_alone(area, cell):
                area.look(cell, Shows.UNCLEAR)
            elif state is CellState.UNCLEAR and cell in survey.bare:
                area.look(cell, Shows.NO_TILE)
            elif state is CellState.UNCLEAR:
                askew = near(area.poses[row : row + 1], sighted, ASKEW)[0]
                # One tile alone that has never been made out may only glare.
                if not askew and (area.thumbnails.changed[row] or not unseen.isdisjoint(neighbors(cell))):
                    area.look(cell, Shows.COVER)

    def wants_survey(self) -> bool:
        """Whether some cell shows something that only the whole frame can confirm."""
        area, settling = self.area, self.area.by_state[CellState.SETTLING]
        if self._unexplained:
            return True
        if suspects := self.suspects():
            if len(suspects) > MOST * len(area.lying) and area.thumbnails.moved_at.max() < area.now:
                return True
            if any(map(self._is_let_alone, suspects - under_covers(area))):
                return True
        return any(
            (newcomer := area.cells[cell].newcomer)
            and newcomer.readings > 1
            and not self._is_confirmed(cell)
            and not hand_beside(area, cell)
            for cell in settling
        )

    def suspects(self) -> set[Cell]:
        """The known tiles that seem to be gone, or to have been replaced."""
        by_state = self.area.by_state
        return (by_state[CellState.BLANK] | by_state[CellState.SETTLING]) & self.area.lying.keys()

    def _is_let_alone(self, cell: Cell) -> bool:
        area = self.area
        return left_alone(area, cell) and (still_around(area, cell) >= DOUBTED or not self._hand_at(cell))

    def _hand_at(self, cell: Cell) -> bool:
        return self._footage.hand_at(self.area.layout.poses([cell]))

    def _is_foreign(self, cell: Cell, sighting: Sighting) -> bool:
        """Whether it is a tile of somebody's hand, or the cloth's pattern in a hole of the board."""
        area = self.area
        if cell in area.lying:
            return False
        if held := self._footage.hands.tile_at(sighting):
            return held == sighting.tile or sighting.tile not in fitting(area.lying, cell)
        return self._is_a_hole(cell, sighting)

    def _is_a_hole(self, cell: Cell, sighting: Sighting) -> bool:
        """Black tiles all round make a symbol of the cloth. But a tile changes its cell when it is laid."""
        area, thumbnails, row = self.area, self.area.thumbnails, self.area.row[cell]
        if area.cells[cell].tile:
            return False
        tiles = area.lying.keys() | area.unknown
        enclosed = sum(other in tiles for other in neighbors(cell)) >= ENCLOSED
        marginless = partial(thumbnails.lacks_margin, row, area.rows(tiles - {cell}))
        odd = enclosed and sighting.tile not in fitting(area.lying, cell)
        if thumbnails.away[row] and not thumbnails.changed[row]:  # it has never been seen at rest
            return (odd and sighting.presence < SURE) or (enclosed and marginless())
        vague = sighting.presence < BEYOND_DOUBT or not thumbnails.away[row]
        return thumbnails.middle_as_before(row) and ((odd and vague) or marginless())

    def _add_tile(
        self, cell: Cell, sighting: Sighting, known: Known, showed_at: float = 0, surveyed: bool = False
    ) -> None:
        area, odds = self.area, sighting.odds.ravel()
        expected = area.lying.get(cell)
        # Light can change a colour, but no shape.
        as_known = expected is not None and not (
            sighting.sure
            and (
                (cell not in known.open and sighting.tile.shape != expected.shape)
                or (cell in known.open and known.replaced_by(as_seen(cell, odds)))
            )
        )
        reading = TileReading(
            odds,
            area.steadier.steady_pixel(sighting.pixel),
            float(np.hypot(*sighting.basis).max()),
            showed_at or area.now - area.still_for(cell),
            surveyed,
        )
        area.look(cell, Shows.KNOWN_TILE if as_known else Shows.NEW_TILE, reading)
        self._sightings[cell] = sighting

    def _decide(self) -> None:
        area = self.area
        landed = [cell for cell in sorted(area.by_state[CellState.SETTLING]) if self._settle(cell)]
        if landed:
            area.place({cell: self._sightings[cell] for cell in landed})
        if area.now - self._reviewed_at >= REVIEW_EVERY:
            self._reviewed_at = area.now
            self._review()

    def _settle(self, cell: Cell) -> bool:
        """Lets a settling tile land if it has stayed put. Says whether it has."""
        area = self.area
        newcomer = area.cells[cell].newcomer
        if not newcomer or newcomer.readings < 2 or area.thumbnails.unread[area.row[cell]]:
            return False
        if self._is_confirmed(cell):
            # A tile that fits may land and be lifted at no cost. One that does not would be called as a foul.
            odd = newcomer.stayed < HELD and newcomer.seen(cell).tile not in fitting(area.lying, cell)
            held = hand_beside(area, cell) or (odd and self._hand_at(cell))
            area.look(cell, Shows.TILE_IN_HAND if held else Shows.TILE_LET_GO)
        return area.cells[cell].state is CellState.HOLDS_TILE

    def _is_confirmed(self, cell: Cell) -> bool:
        """A survey has seen the newcomer, or it is surely a tile and joins the board through such tiles."""
        area = self.area
        if (newcomer := area.cells[cell].newcomer) and newcomer.surveyed:
            return True
        beliefs = {one: area.cells[one].newcomer or area.cells[one].tile for one in area.unknown}
        plain = [one for one, belief in beliefs.items() if belief and belief.beyond_doubt]
        group = next((group for group in groups(plain) if cell in group), set())
        return any(other in area.lying for one in group for other in neighbors(one))

    def _review(self) -> None:
        """Decides about the cells that have been read, and show neither the table nor a tile."""
        area, thumbnails = self.area, self.area.thumbnails
        unresolved = set[Cell]().union(*(area.by_state[state] for state in UNRESOLVED))
        if not unresolved:
            return
        for cell in self._bare_again(unresolved & area.lying.keys()):
            area.look(cell, Shows.TABLE)
        cover = under_covers(area)
        hidden = set(area.by_state[CellState.HIDDEN])
        for cell in cover & unresolved - hidden:
            if area.still_for(cell) >= STANDS and area.cells[cell].state in UNRESOLVED:
                area.look(cell, Shows.OBSTACLE)
        for cell in hidden - cover:
            area.look(cell, Shows.NO_OBSTACLE)
        if not area.in_sight:
            return
        for cell in area.by_state[CellState.BLANK] - cover - area.lying.keys():
            if not thumbnails.unread[area.row[cell]]:
                area.look(cell, Shows.TABLE)
        for cell in self._left_lying(cover):
            if area.is_touching[
                area.row[cell]
            ]:  # it may be a tile, too crooked for its cell to be read alone
                self._unexplained.add(cell)
            else:
                self._take_for_table(cell)
        for cell in area.by_state[CellState.UNCLEAR] & area.lying.keys() - cover:
            if self._surveyed_at < thumbnails.moved_at[area.row[cell]] + DOUBTED <= area.now:
                self._unexplained.add(cell)

    def _bare_again(self, tiles: set[Cell]) -> list[Cell]:
        """On a patterned cloth, no reading is sure of an empty cell. But it looks as it did before."""
        area, listed = self.area, sorted(tiles)
        if not listed or area.mostly_hidden_since is not None:
            return []
        bare = {listed[at] for at in np.flatnonzero(area.thumbnails.show_table_again(area.rows(listed)))}
        return [
            cell
            for cell in bare
            if still_around(area, cell) >= DOUBTED and (tiles - bare).isdisjoint(beside(cell))
        ]

    def _left_lying(self, cover: set[Cell]) -> list[Cell]:
        """Empty cells on which something has lain for good that is no tile, such as a cube's flank."""
        area, thumbnails = self.area, self.area.thumbnails
        still = thumbnails.away & ~thumbnails.unread & (area.now - thumbnails.moved_at >= LEFT_LYING)
        return [
            cell
            for cell in area.at_rows(still & ~area.is_lying)
            if area.cells[cell].state in UNRESOLVED and cell not in cover and cell not in area.unknown
        ]

    def _take_for_table(self, cell: Cell) -> None:
        """At the picture's edge it may be a tile that is cut too much to be read."""
        self.area.look(cell, Shows.TABLE if self.area.framed[self.area.row[cell]] else Shows.OUTSIDE)
