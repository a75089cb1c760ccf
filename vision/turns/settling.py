"""Ends the engine's say in a turn. From then on, only a person changes it."""

from dataclasses import replace

from scorer.tiles import Cell
from vision.turns.evidence import Evidence, Source, cells_of
from vision.turns.questions import partly_unseen
from vision.turns.situation import Situation
from vision.turns.stories import Laying

MOST_OPEN = 8  # turns, while those before the last round wait for the camera to see all of the board again


def turns_to_settle(now: Situation) -> list[Laying]:
    """The turns on the pad that are older than one round, and typed ones that have all their tiles."""
    turns, round_, found = now.stories[0].turns, len(now.game.order), []
    for at, turn in enumerate(turns):
        later = turns[at + 1 :]
        old = len(later) > round_
        waits = (
            len(later) < MOST_OPEN and any(partly_unseen(now, one) for one in turns[at : at + 2])
            if old
            else True
        )
        filled = turn.fills and (
            now.photographed or (later and turn.fills.points == turn.points and len(later) > 1)
        )
        if not turn.cells <= now.game.board.keys() or (waits and not filled):
            break
        found.append(turn)
    return found


def settle(evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """Settles the pad's turns up to the last that has one of these tiles, and learns their pace."""
    turns = evidence.game.turns
    count = max([evidence.settled, *(at + 1 for at, turn in enumerate(turns) if cells & cells_of([turn]))])
    ended = turns[:count] if count > evidence.settled else (one for one in turns if cells & cells_of([one]))
    cells = cells_of(ended).intersection(evidence.seen)
    if not cells:
        return evidence
    pace, settled_at = evidence.pace, None
    for turn in turns[evidence.settled : count]:
        steps = [step for step in evidence.steps if step.cells & cells_of([turn])]
        watched = bool(steps) and all(step.source is Source.CAMERA and not step.unseen for step in steps)
        settled_at = steps[-1].at if watched else None
        if watched and not any(step.whole for step in steps):
            pace = pace.after(len(turn.tiles), [step.at for step in steps])
    # Tries go with the turn that follows them, and tiles that no story takes were none.
    last = max(
        (at for at, step in enumerate(evidence.steps) if step.cells & cells and not step.unseen), default=0
    )
    faint = {cell for step in evidence.steps[: last + 1] for cell in step.cells if cell not in evidence.tiles}
    kept = tuple(
        replace(step, player=None) if step.cells & cells else step
        for at, step in enumerate(evidence.steps)
        if step.cells or at > last
    )
    evidence = replace(evidence, steps=kept).ignoring(faint).without(cells)
    supplied = frozenset(
        turn.id for turn in turns if turn.id in evidence.supplied and not cells & cells_of([turn])
    )
    return replace(
        evidence, supplied=supplied, settled=count, written=turns[count:], pace=pace, settled_at=settled_at
    )
