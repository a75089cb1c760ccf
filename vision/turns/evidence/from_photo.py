"""What a photo adds to the evidence. It takes the place of any photo that is still in question."""

from collections.abc import Set
from dataclasses import replace

from scorer.tiles import Cell
from vision.turns.changes import Photographed, Seen
from vision.turns.evidence.open_turns import Evidence, Source, Step
from vision.turns.evidence.settling import settle
from vision.turns.evidence.unsure_tiles import SURELY_A_TILE


def add_photo(evidence: Evidence, photo: Photographed) -> Evidence:
    filmed = frozenset(
        cell for step in evidence.steps if step.source is not Source.PHOTO for cell in step.cells
    )
    evidence = settle(evidence, filmed)  # a photo knows nothing of how those were laid
    board, earlier = evidence.game.board, evidence.pending
    denied = {
        one.cell: evidence.ignored[one.cell]
        for one in photo.tiles
        if one.cell in evidence.ignored
        and max(one.presence, evidence.ignored[one.cell].presence) < SURELY_A_TILE
    }
    shown = {one.cell: _as_known(one, earlier) for one in photo.tiles if one.cell not in denied}
    stayed = {cell for cell, one in earlier.items() if cell in shown and _same_tile(one, shown[cell])}
    gone = frozenset(photo.lifted) & board.keys()
    if _play_went_on(evidence, shown, stayed):
        taken_back = gone & evidence.missing & evidence.seen.keys()  # two photos agree on that
    else:
        stayed, taken_back = set(), frozenset()
    if not stayed and (said := _player_said(evidence)) is not None:
        evidence = replace(evidence, chosen=said)
    evidence = evidence.without((earlier.keys() - stayed) | taken_back).with_readings(
        map(shown.__getitem__, stayed)
    )
    new = tuple(
        one for cell, one in shown.items() if cell not in stayed and (cell in taken_back or cell not in board)
    )
    gone -= taken_back
    evidence = replace(
        evidence, photo=photo, gone=gone, missing=gone & evidence.recent, ignored=denied, obscured=frozenset()
    )
    return evidence.with_step(Step(Source.PHOTO, new)) if new else evidence


def _play_went_on(evidence: Evidence, shown: dict[Cell, Seen], stayed: Set[Cell]) -> bool:
    """Whether the photo shows a further move. Otherwise it shows the same one better, or mended."""
    game, before = evidence.game, evidence.photo
    further = shown.keys() - stayed - (game.board.keys() - evidence.missing)
    if not before or not further or not further.isdisjoint(before.hidden):
        return False
    was_legal = game.judge(evidence.as_read(evidence.pending)).legal
    is_legal = game.judge([(cell, one.tile) for cell, one in shown.items()]).legal
    return (was_legal and stayed == evidence.pending.keys()) or not is_legal


def _player_said(evidence: Evidence) -> int | None:
    """Whose move the table said it was, before the photo."""
    return next((step.player for step in evidence.steps if step.cells & evidence.pending.keys()), None)


def _as_known(seen: Seen, earlier: dict[Cell, Seen]) -> Seen:
    """The table's word on a tile outlasts a retake."""
    before = earlier.get(seen.cell)
    return before if before and before.named and _same_tile(before, seen) else seen


def _same_tile(before: Seen, seen: Seen) -> bool:
    return not dict(before.odds).keys().isdisjoint(dict(seen.odds))
