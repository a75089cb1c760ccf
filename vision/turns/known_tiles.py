"""What the engine believes to lie on the table, and how a sight of the table differs from that."""

import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from scorer.tiles import Board, Cell, Color, Tile
from vision.turns.changes import SURE, Seen
from vision.turns.evidence.open_turns import Evidence
from vision.turns.evidence.unsure_tiles import SURELY_A_TILE

EASILY_CONFUSED = ({Color.RED, Color.ORANGE}, {Color.ORANGE, Color.YELLOW}, {Color.BLUE, Color.PURPLE})
BETTER = 0.15  # gain in confidence that is worth a line of the log, for a tile that stays in doubt
KNOCKED = 1.5  # cells; an old tile that has left its place and shows up this near it is no new one


class News(NamedTuple):
    lifted: tuple[Cell, ...]
    landed: tuple[Seen, ...]
    reread: tuple[Seen, ...]


@dataclass(frozen=True, slots=True)
class Known:
    scored: Board = field(default_factory=dict)  # on the pad, and not known to have left the table
    unscored: Board = field(default_factory=dict)  # seen, and not on the pad
    open: Mapping[Cell, Seen] = field(
        default_factory=dict
    )  # as read, where another tile may yet take the place
    unsure: Set[Cell] = frozenset()  # those of them that a better reading would settle
    denied: Set[Cell] = frozenset()  # where the table says that no tile lies
    strayed: Board = field(default_factory=dict)  # old tiles of the pad that have left their places

    @classmethod
    def of(cls, evidence: Evidence) -> "Known":
        board, gone = evidence.game.board, evidence.gone
        recent = {cell: one for cell, one in evidence.seen.items() if cell in evidence.recent - gone}
        unscored = {**evidence.ignored, **evidence.pending}
        changeable = recent | unscored
        return cls(
            {cell: tile for cell, tile in board.items() if cell not in gone},
            {cell: one.tile for cell, one in unscored.items()},
            changeable,
            frozenset(cell for cell, one in changeable.items() if not one.sure),
            frozenset(cell for cell, one in evidence.ignored.items() if one.presence < SURELY_A_TILE),
            {cell: board[cell] for cell in gone - evidence.recent},
        )

    @property
    def lying(self) -> dict[Cell, Tile]:
        return {**self.unscored, **self.scored}

    def news(self, tiles: Iterable[Seen], bare: Iterable[Cell]) -> News:
        """What the engine must be told, for it to know of these tiles and these empty cells."""
        lying = self.lying
        lifted, landed, reread = {cell for cell in bare if cell in lying}, [], []
        for seen in tiles:
            if seen.cell not in lying:
                landed += [] if self._knocked_aside(seen) else [seen]
            elif self.replaced_by(seen):
                lifted.add(seen.cell)
                landed.append(seen)
            elif seen.cell in self.unsure and seen.cell not in self.denied:
                reread += (
                    [seen] if seen.confidence >= min(SURE, self.open[seen.cell].confidence + BETTER) else []
                )
        return News(tuple(sorted(lifted)), tuple(landed), tuple(reread))

    def replaced_by(self, seen: Seen) -> bool:
        """Whether another tile lies there now. A change of light does not change a tile on the pad."""
        if seen.cell in self.denied:
            return seen.presence >= SURELY_A_TILE
        old = self.open.get(seen.cell)
        if old is None or seen.confidence < SURE:
            return False
        taken_for = self.scored.get(seen.cell) or self.unscored[seen.cell]
        if seen.tile == taken_for or any(tile == seen.tile and odds > 1 - SURE for tile, odds in old.odds):
            return False
        relit = any(
            was.shape == seen.tile.shape and {was.color, seen.tile.color} in EASILY_CONFUSED
            for was in (taken_for, old.tile)
        )
        return not (relit and (seen.cell in self.scored or seen.cell in self.unsure))

    def _knocked_aside(self, seen: Seen) -> bool:
        return any(
            tile == seen.tile and 0 < math.dist(cell, seen.cell) < KNOCKED
            for cell, tile in self.strayed.items()
        )
