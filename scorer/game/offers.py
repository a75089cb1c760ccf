"""What the pad offers unasked, for one tap. Each offer follows from the last turns, and goes with them."""

from dataclasses import replace
from itertools import takewhile

from scorer.game.events import Points, Replace
from scorer.game.table import Table
from scorer.rules.referee import QWIRKLE_POINTS

STALLED = 2  # rounds in which nobody lays a tile; a single one is just bad luck


def qwirkle_mark(table: Table) -> Replace | None:
    """The edit that makes the last turn a Qwirkle, if it was typed with points that a Qwirkle can score."""
    play = table.turns[-1].play if table.turns else None
    if not isinstance(play, Points) or play.qwirkles:
        return None
    rest = play.points - QWIRKLE_POINTS  # from other lines, of which the shortest scores 2
    return Replace(len(table.turns) - 1, replace(play, qwirkles=1)) if rest == 0 or rest >= 2 else None


def stalled_rounds(table: Table) -> int:
    """For how many rounds nobody has laid a tile, or 0 if those are too few to offer the end."""
    idle = takewhile(lambda turn: not (turn.tiles or turn.points), reversed(table.turns))
    rounds = len(list(idle)) // len(table.order)
    return rounds if rounds >= STALLED else 0
