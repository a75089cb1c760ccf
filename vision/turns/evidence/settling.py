"""Ends the engine's say in a turn. From then on, only a person changes it."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.game.table import Turn
from scorer.tiles import Cell
from vision.turns.evidence.open_turns import Evidence, Source, cells_of

DRAWS_WITHIN = 8.0  # seconds after a turn's last tile; a later reach to the bag may be the next player's


def settle(evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """Settles the pad's turns that have one of these tiles, and the open turns before them."""
    turns = evidence.game.turns
    places = [at for at, turn in enumerate(turns) if cells & cells_of([turn])] if cells else []
    count = max(evidence.settled, max(places, default=-1) + 1)
    ended = turns[:count] if count > evidence.settled else [turns[at] for at in places]
    if not (cells := cells_of(ended).intersection(evidence.seen)):
        return evidence
    return replace(
        _forget(_learn_pace(evidence, turns[evidence.settled : count]), cells),
        settled=count,
        written=turns[count:],
        supplied=evidence.supplied.difference(turn.id for turn in ended),
    )


def settle_marked(evidence: Evidence, marked: frozenset[Cell]) -> Evidence:
    """The table wants a question's marked tiles left as the pad has them. The last turn may still grow."""
    if marked & evidence.missing:
        return replace(settle(evidence, marked), missing=frozenset())
    on_the_pad = marked <= evidence.game.board.keys()
    return settle(evidence, marked - cells_of(evidence.game.turns[-1:])) if on_the_pad else evidence


def _learn_pace(evidence: Evidence, turns: Sequence[Turn]) -> Evidence:
    pace, ended_at = evidence.pace, None
    for turn in turns:
        steps = [step for step in evidence.steps if step.cells & cells_of([turn])]
        watched = bool(steps) and all(step.source is Source.CAMERA and not step.unseen for step in steps)
        ended_at = steps[-1].at if watched else None
        if watched and not any(step.whole for step in steps):
            pace = pace.after(len(turn.tiles), [step.at for step in steps])
    return replace(evidence, pace=pace, settled_at=ended_at)


def _forget(evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """The tries and draws among these tiles go with them, and so do faint tiles that no story took."""
    steps = evidence.steps
    last = max((at for at, step in enumerate(steps) if step.cells & cells and not step.unseen), default=-1)
    faint = {cell for step in steps[: last + 1] for cell in step.cells if cell not in evidence.tiles}
    ended = max((step.at for step in steps if step.cells & cells), default=0)
    # Without its turn, the draw that ended the last of them would look like a trade.
    draws = (step for step in steps[last + 1 :] if step.source is Source.DRAW)
    draw = next((step for step in draws if step.at < ended + DRAWS_WITHIN), None)
    kept = (step for at, step in enumerate(steps) if step.cells or (at > last and step is not draw))
    kept = (replace(step, player=None) if step.cells & cells else step for step in kept)
    return replace(evidence, steps=tuple(kept)).ignoring(faint).without(cells)
