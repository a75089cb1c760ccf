"""What a photo adds to the evidence. It takes the place of any photo that is still in question."""

from collections.abc import Mapping
from dataclasses import replace

from scorer.rules.splits import in_one_line
from scorer.tiles import Cell
from vision.turns.changes import Photographed, Seen
from vision.turns.evidence.open_turns import Evidence, Source, Step
from vision.turns.evidence.settling import settle
from vision.turns.evidence.unsure_tiles import SURELY_A_TILE

Shown = Mapping[Cell, Seen]


def add_photo(evidence: Evidence, photo: Photographed) -> Evidence:
    filmed = (cell for step in evidence.steps if step.source is not Source.PHOTO for cell in step.cells)
    evidence = settle(evidence, frozenset(filmed))  # a photo knows nothing of how those were laid
    board, denied = evidence.game.board, _still_denied(evidence, photo)
    shown = {
        one.cell: _keep_named_tile(one, evidence.pending) for one in photo.tiles if one.cell not in denied
    }
    gone, earlier = frozenset(photo.lifted).intersection(board), _earlier_move(evidence, shown)
    taken_back = frozenset[Cell]()
    if _play_went_on(evidence, shown, earlier):
        taken_back = gone & evidence.missing.intersection(evidence.seen)  # two photos agree on that
    else:
        earlier = {}
    later = [
        one for cell, one in shown.items() if cell not in earlier and cell not in board.keys() - taken_back
    ]
    evidence = replace(
        evidence.without(taken_back.union(evidence.pending)),
        chosen=_player_said(evidence),
        photo=photo,
        gone=gone - taken_back,
        missing=(gone - taken_back) & evidence.recent,
        ignored=denied,
        obscured={},
    )
    for tiles in filter(None, (earlier.values(), later)):
        evidence = evidence.with_step(Step(Source.PHOTO, tuple(tiles)))
    return evidence


def _earlier_move(evidence: Evidence, shown: Shown) -> Shown:
    """The tiles of the photo that the one in question showed too."""
    pending = evidence.pending
    stayed = {cell: one for cell, one in shown.items() if cell in pending and _same_tile(pending[cell], one)}
    if not evidence.photo or stayed.keys() == pending.keys():
        return stayed
    # Each group that could be the opening had cells of its own, so it is known by its tiles.
    openings = [{one.tile for one in group} for group in evidence.photo.openings]
    runs = in_one_line({cell: one.tile for cell, one in shown.items()}) if openings else ()
    found = ({cell: shown[cell] for cell, _ in run} for run in runs if {tile for _, tile in run} in openings)
    return next(found, stayed)


def _play_went_on(evidence: Evidence, shown: Shown, earlier: Shown) -> bool:
    """Whether the photo shows a further move. Otherwise it shows the same one better, or mended."""
    game, before = evidence.game, evidence.photo
    further = shown.keys() - earlier.keys() - (game.board.keys() - evidence.missing)
    if not before or not further or not further.isdisjoint(before.hidden):
        return False
    all_stayed = bool(before.openings) or earlier.keys() == evidence.pending.keys()
    was_legal, is_legal = (
        game.judge([(cell, one.tile) for cell, one in tiles.items()]).legal for tiles in (earlier, shown)
    )
    return (was_legal and all_stayed) or not is_legal


def _still_denied(evidence: Evidence, photo: Photographed) -> Shown:
    """Where the table has said that no tile lies, and the photo is not sure of one either."""
    faint = {one.cell for one in photo.tiles if one.presence < SURELY_A_TILE}
    return {
        cell: one for cell, one in evidence.ignored.items() if cell in faint and one.presence < SURELY_A_TILE
    }


def _player_said(evidence: Evidence) -> int | None:
    """Whose move the table said it was, before the photo."""
    steps = (step for step in evidence.steps if not step.cells.isdisjoint(evidence.pending))
    return next((step.player for step in steps if step.player is not None), evidence.chosen)


def _keep_named_tile(seen: Seen, pending: Shown) -> Seen:
    """The table's word on a tile outlasts a retake."""
    before = pending.get(seen.cell)
    return before if before and before.named and _same_tile(before, seen) else seen


def _same_tile(before: Seen, seen: Seen) -> bool:
    return not dict(before.odds).keys().isdisjoint(dict(seen.odds))
