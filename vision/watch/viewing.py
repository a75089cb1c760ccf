"""The step from one view of the board to the next. It keeps the view steady while arms come and go."""

import math
from dataclasses import dataclass, field, replace

from scorer.tiles import Cell
from vision.turns.changes import Obscured
from vision.watch.view import View, ViewState

# In seconds.
PATIENCE = 8.0  # for which a trouble must last before it is shown; it takes about two more to notice one
RECOVERY = 2.5  # for which a trouble must have ended, or have become another
RETELL = 2.0  # at least between two reports of the cells that cannot be seen

TROUBLES = (ViewState.PARTLY_HIDDEN, ViewState.LOST)


@dataclass(frozen=True, slots=True)
class Viewing:
    view: View = field(default_factory=View)  # as the table is shown it
    differs_since: float | None = None  # since when each frame has given another state, or other advice
    told: frozenset[Cell] = frozenset()  # the cells that the turn engine knows to be out of sight
    told_at: float = -math.inf


def step(viewing: Viewing, glimpse: View, now: float) -> tuple[Viewing, Obscured | None]:
    """Takes the view as one frame gives it. Returns what the turn engine should hear of it too."""
    view, since = viewing.view, now if viewing.differs_since is None else viewing.differs_since
    if (glimpse.state, glimpse.advice) == (view.state, view.advice) or now - since >= _delay(view, glimpse):
        viewing = Viewing(glimpse, None, viewing.told, viewing.told_at)
    elif glimpse.state is ViewState.PARTLY_HIDDEN and view.state not in TROUBLES:
        viewing = replace(
            viewing, view=View(ViewState.SEEING, differing=glimpse.differing), differs_since=since
        )
    else:
        viewing = replace(viewing, differs_since=since)
    unseen = viewing.view.hidden | viewing.view.outside
    if viewing.differs_since is not None or not _is_news(unseen, viewing.told, now - viewing.told_at):
        return viewing, None
    return replace(viewing, told=unseen, told_at=now), Obscured(tuple(sorted(unseen)), round(now, 2))


def _delay(view: View, glimpse: View) -> float:
    if view.state in TROUBLES:
        return RECOVERY
    return PATIENCE if glimpse.state in TROUBLES else 0


def _is_news(unseen: frozenset[Cell], told: frozenset[Cell], waited: float) -> bool:
    """A further cell is news, and so is the end. That a few cells show again is not."""
    if not unseen or not told:
        return unseen != told
    return waited >= RETELL and (not unseen <= told or len(unseen) <= len(told) / 2)
