"""What `locate` is given and what it answers, in few words."""

from dataclasses import replace

from lab.render.layouts import laid
from scorer.rules.referee import judge
from tests.vision.tables import small_table
from vision.turns.changes import Seen
from vision.turns.known_tiles import Known


def pad(*turns, hint=None):
    """A pad with these turns, of which the last two are open."""
    return Known(
        scored={cell: tile for turn in turns for cell, tile in turn.items()},
        unscored=hint or {},
        open={cell: Seen(cell, ((tile, 1.0),)) for turn in turns[-2:] for cell, tile in turn.items()},
    )


def tiles_in(seen):
    return {one.cell: one.tile for one in seen}


def verdict(known, located):
    return judge(known.scored, list(tiles_in(located.change.tiles).items()))


def table_with(loose, **options):
    """A table on which these tiles lie apart from the board."""
    pieces = tuple(replace(piece, cell=None) for piece in laid(loose, seed=1))
    return replace(small_table(**options), pieces=pieces)
