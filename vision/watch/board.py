"""Turns what is read in a frame into looks at the board's cells."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from scorer.rules.referee import fitting
from scorer.tiles import Cell, groups, neighbors, rim
from vision.locate.difference import as_seen
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.reading import Group, Sighting, poses_of
from vision.read.search import near
from vision.turns.known_tiles import Known
from vision.watch.area import MOST, Area
from vision.watch.belief import TileReading
from vision.watch.cell import HELD, CellState, Shows
from vision.watch.foreign import is_foreign
from vision.watch.frames import Footage
from vision.watch.glance import glance
from vision.watch.occlusion import (
    AT_EASE,
    hand_beside,
    left_alone,
    still_around,
    under_covers,
    under_sheet,
)
from vision.watch.review import left_lying, review, take_for_table
from vision.watch.schedule import due_rows
from vision.watch.survey import Survey

REVIEW_EVERY = 0.45  # seconds between two reviews of the cells that show neither the table nor a tile
TRIED_FOR = 20.0  # seconds after it was laid, in which a tile is far likelier taken back than covered
ASKEW = 0.75  # tile widths from its cell, within which a tile spoils the reading of that cell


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
        elif is_foreign(self.area, self._footage.hands, cell, sighting):
            self.area.look(cell, Shows.TABLE)
        else:
            self._add_tile(cell, sighting, known)

    def add_survey(self, survey: Survey, known: Known) -> Group:
        """Takes a reading of the whole frame. Returns those of its tiles that belong to the board."""
        area = self.area
        lying = known.lying
        area.place({cell: one for cell, one in survey.tiles.items() if cell in lying or not lying})
        area.take(self._footage.frame, self._footage.now, lying, also=survey.tiles)
        hands = self._footage.hands
        tiles = {cell: one for cell, one in survey.tiles.items() if not is_foreign(area, hands, cell, one)}
        area.place(tiles)
        for cell, sighting in tiles.items():
            self._add_tile(cell, sighting, known, survey.showed_at or 0, surveyed=True)
        self._check_unseen_tiles(area.lying.keys() - tiles.keys(), survey, known)
        cover = under_covers(area)
        touching = rim([*area.lying, *tiles])
        for cell in area.unknown - tiles.keys():
            # A tile that the survey has seen apart from the board is in somebody's hand.
            if not (cell in touching and (self._is_plain(cell) or cell in cover or hand_beside(area, cell))):
                area.look(cell, Shows.TABLE)
        take_for_table(area, left_lying(area, cover))
        self._unexplained, self._surveyed_at = set(), area.now
        self._decide()
        return tiles

    def _check_unseen_tiles(self, unseen: set[Cell], survey: Survey, known: Known) -> None:
        """A known tile is gone when its cell alone and the whole frame show the table, with no hand near."""
        area = self.area
        hidden = unseen & area.by_state[CellState.HIDDEN]
        if hidden <= survey.bare and not any(under_sheet(area, cell) for cell in hidden):
            for cell in hidden:
                area.look(cell, Shows.NO_OBSTACLE)
        sighted = poses_of(one for group in survey.reading.groups for one in group.values())
        for cell in unseen - under_covers(area):
            state, row = area.cells[cell].state, area.row[cell]
            askew = near(area.poses[row : row + 1], sighted, ASKEW)[0]
            # One tile alone that has never been made out may only glare.
            may_glare = not area.thumbnails.changed[row] and unseen.isdisjoint(neighbors(cell))
            if state is CellState.BLANK and self._is_let_alone(cell):
                tried = cell in known.open and area.now - area.cells[cell].laid_since < TRIED_FOR
                otherwise = Shows.UNCLEAR if askew else Shows.TABLE if tried else Shows.COVER
                area.look(cell, Shows.TABLE if cell in survey.bare else otherwise)
            elif state is CellState.SETTLING and left_alone(area, cell):
                area.look(cell, Shows.UNCLEAR)
            elif state is CellState.UNCLEAR and cell in survey.bare:
                area.look(cell, Shows.NO_TILE)
            elif state is CellState.UNCLEAR and not askew and not may_glare:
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
        return left_alone(area, cell) and (still_around(area, cell) >= AT_EASE or not self._hand_at(cell))

    def _hand_at(self, cell: Cell) -> bool:
        return self._footage.hand_at(self.area.layout.poses([cell]))

    def _add_tile(
        self, cell: Cell, sighting: Sighting, known: Known, showed_at: float = 0, surveyed: bool = False
    ) -> None:
        area, odds = self.area, sighting.odds.ravel()
        expected = area.lying.get(cell)
        # Light can change a colour, but no shape. And it does not clear the cell in between.
        as_known = expected is not None and not (
            sighting.sure
            and (
                (not area.cells[cell].tile and sighting.tile != expected)
                or (cell not in known.open and sighting.tile.shape != expected.shape)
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
            self._unexplained |= review(area, self._surveyed_at)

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
        plain = list(filter(self._is_plain, area.unknown))
        group = next((group for group in groups(plain) if cell in group), set())
        return any(other in area.lying for one in group for other in neighbors(one))

    def _is_plain(self, cell: Cell) -> bool:
        """Whether a new tile needs no survey. Under a shadow, the front of a cube reads as one."""
        one = self.area.cells[cell]
        if one.newcomer:
            return one.newcomer.beyond_doubt and not self.area.thumbnails.middle_as_before(
                self.area.row[cell]
            )
        return bool(one.tile and one.tile.beyond_doubt)
