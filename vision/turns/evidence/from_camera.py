"""What a camera's reports add to the evidence."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import replace

from scorer.tiles import Cell
from vision.turns.changes import Drew, Landed, Seen
from vision.turns.evidence.open_turns import Evidence, Source, Step
from vision.turns.evidence.unsure_tiles import overrules

ONE_DRAW = 4.0  # seconds


def add_landed(evidence: Evidence, landed: Landed) -> Evidence:
    board, lying = evidence.game.board, (evidence.game.board.keys() | evidence.seen.keys()) - evidence.gone
    back = {one.cell for one in landed.tiles if one.cell in evidence.gone and _is_back(evidence, one)}
    evidence = add_readings(evidence, (one for one in landed.tiles if one.cell in lying))
    evidence = replace(evidence, gone=evidence.gone - back, missing=evidence.missing - back)
    new = [one for one in landed.tiles if one.cell not in lying | back]
    if not new:
        return evidence
    if _last_tiles_move(evidence, new):
        evidence = _record_try(evidence, evidence.missing, landed.at)
    elif evidence.disturbed and (evidence.game.over or 2 * len(evidence.missing) > len(board)):
        # The table is being cleared.
        return replace(evidence, ignored={**evidence.ignored, **{one.cell: one for one in new}})
    evidence = take_back(evidence, landed.at)
    # A tile in the place of a settled one waits for the table to say what became of that.
    blocked = board.keys() - evidence.taken_back
    ignored = {cell: one for cell, one in evidence.ignored.items() if cell not in {one.cell for one in new}}
    evidence = replace(
        evidence,
        ignored=ignored | {one.cell: one for one in new if one.cell in blocked},
        missing=frozenset() if evidence.disturbed else evidence.missing & evidence.recent,
    )
    if not (tiles := tuple(one for one in new if one.cell not in blocked)):
        return evidence
    arms = dict.fromkeys((one.cell for one in tiles), None) | {tiles[0].cell: landed.arm}
    step = Step(Source.CAMERA, tiles, min(landed.since, landed.at), landed.at, landed.arm)
    return replace(evidence.with_step(step), arms={**evidence.arms, **arms})


def add_lifted(evidence: Evidence, cells: Iterable[Cell], at: float) -> Evidence:
    """A tile on the pad stays there for now: it may come back, or the game may be over."""
    left = frozenset(cells)
    scored = left & evidence.game.board.keys()
    return replace(
        _record_try(evidence, left & evidence.pending.keys(), at),
        gone=evidence.gone | scored,
        missing=evidence.missing | (scored - evidence.gone),
        ignored={cell: one for cell, one in evidence.ignored.items() if cell not in left},
    )


def add_readings(evidence: Evidence, readings: Iterable[Seen]) -> Evidence:
    """Better readings of doubtful tiles. One that is on the pad changes only for a sure one."""
    return evidence.with_readings(
        one
        for one in readings
        if one.cell in evidence.seen and not evidence.seen[one.cell].sure
        if one.cell in evidence.pending or overrules(evidence.game.board, one)
    )


def add_draw(evidence: Evidence, drew: Drew) -> Evidence:
    """Only a reach that follows an open turn says anything. One draw can take several reaches."""
    last = evidence.steps[-1] if evidence.steps else None
    if not last or (last.source is Source.DRAW and drew.at - last.at < ONE_DRAW):
        return evidence
    return replace(evidence, steps=(*evidence.steps, Step(Source.DRAW, (), drew.at, drew.at, drew.arm)))


def take_back(evidence: Evidence, at: float) -> Evidence:
    """Without the recent tiles of open turns that have left the table."""
    cells = frozenset() if evidence.disturbed else evidence.missing & evidence.recent & evidence.seen.keys()
    return _record_try(evidence, cells, at)


def _record_try(evidence: Evidence, cells: Set[Cell], at: float) -> Evidence:
    """Tiles that were tried still tell whose turn it was, and when."""
    if not cells:
        return evidence
    steps = tuple(
        replace(step, source=Source.TRIED, left_at=at)
        if step.cells and step.cells <= cells and (step.timed or step.player is not None)
        else step
        for step in evidence.steps
    )
    evidence = replace(evidence, steps=steps).without(cells)
    return replace(evidence, gone=evidence.gone - cells, missing=evidence.missing - cells)


def _is_back(evidence: Evidence, seen: Seen) -> bool:
    before = evidence.seen.get(seen.cell)
    return seen.tile == evidence.game.board[seen.cell] or bool(before and seen.tile == before.tile)


def _last_tiles_move(evidence: Evidence, tiles: Sequence[Seen]) -> bool:
    """Whether the player who went out has found a better place. That is no clearing of the table."""
    game = evidence.game
    if not game.over or evidence.settled >= len(game.turns):
        return False
    last = dict(game.turns[-1].tiles)
    moved = {last[cell] for cell in evidence.missing & last.keys()}
    return evidence.missing <= last.keys() and all(one.tile in moved for one in tiles)
