"""What people do to the evidence: by writing on the pad, and by saying whose move it is."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.game.events import Place
from scorer.game.game import Game
from scorer.game.seating import seat_objection
from scorer.game.table import Turn
from scorer.messages import Message, Refusal
from scorer.tiles import Cell, Tile
from vision.turns.changes import Seen, Whose
from vision.turns.evidence import MOST_CHECKED, Evidence, Source, Step, cells_of


def start_from_pad(evidence: Evidence, game: Game) -> Evidence:
    """The evidence for the pad as a person has left it.

    All up to the last entry that they touched is settled. Tiles that lie on the table and are not on the
    pad stay pending if a camera saw them. Those of a photo are forgotten.
    """
    before, board = evidence.game, game.board
    still_open = _untouched_end(evidence, game)
    turns_changed = [turn.id for turn in game.turns] != [turn.id for turn in before.turns]
    if not before.board and board and not board.keys() <= evidence.seen.keys() | evidence.arms.keys():
        evidence = replace(evidence, steps=(), ignored={})  # an opening by hand has an origin of its own
    undone, struck = _taken_off(evidence, game)
    dropped = (evidence.seen.keys() & board.keys()) - cells_of(still_open)
    dropped |= struck.keys() | (evidence.gone - board.keys())
    steps = evidence.without(dropped).steps
    if turns_changed or game.can_redo:
        steps = tuple(step for step in steps if step.source is not Source.PHOTO or step.cells <= board.keys())
    if not still_open:
        steps = tuple(step for step in steps if step.cells)
    lying = {cell for step in steps for cell in step.cells}
    recalled = tuple(_as_step(turn) for turn in undone if lying.isdisjoint(dict(turn.tiles)))
    after = replace(
        evidence,
        game=game,
        settled=len(game.turns) - len(still_open),
        steps=recalled + steps,
        holds=game.can_redo or (len(game.turns) <= len(before.turns) and (evidence.holds or bool(undone))),
        chosen=None if turns_changed else evidence.chosen,
        photo=None if turns_changed or game.can_redo else evidence.photo,
        supplied=frozenset(),
        typed=_typed(evidence, game),
        gone=evidence.gone & board.keys(),
        missing=evidence.missing & board.keys(),
        ignored={cell: one for cell, one in evidence.ignored.items() if cell not in evidence.gone} | struck,
        settled_at=evidence.settled_at if still_open else None,
    )
    corrected = (
        cell
        for cell in after.seen
        if cell in before.board and board.get(cell, before.board[cell]) != before.board[cell]
    )
    return after.with_readings(after.seen[cell].named_as(board[cell]) for cell in corrected)


def name_tile(evidence: Evidence, cell: Cell, tile: Tile | None) -> Evidence:
    if cell not in evidence.pending:
        raise Refusal(Message("No tile lies there."))
    return evidence.with_readings([evidence.seen[cell].named_as(tile)]) if tile else evidence.ignoring({cell})


def name_player(evidence: Evidence, whose: Whose) -> Evidence:
    """The tiles become one step that begins a turn of that player. It may still grow."""
    game, cells = evidence.game, frozenset(whose.cells)
    if refusal := seat_objection(game, whose.player):
        raise refusal
    if not cells:
        return replace(evidence, chosen=whose.player)
    if not cells <= evidence.seen.keys():
        evidence = _reopen_last_turn(evidence, cells)
    merged = [step for step in evidence.steps if step.cells & cells]
    tiles = tuple(one for cell, one in evidence.seen.items() if cell in cells)
    said = replace(merged[-1], tiles=tiles, player=whose.player, whole=True)
    # What was tried among these tiles no longer says anything.
    first = evidence.steps.index(merged[0])
    earlier, later = evidence.steps[:first], (step for step in evidence.steps[first:] if step.cells)
    rest = replace(evidence, steps=tuple(later)).without(cells).steps
    steps = (
        *earlier,
        *(step for step in rest if step.at <= said.at),
        said,
        *(step for step in rest if step.at > said.at),
    )
    return replace(evidence, steps=steps, chosen=None)


def name_first_player(evidence: Evidence, player: int) -> Evidence:
    """Says who began the last photo, which may show several turns."""
    if refusal := seat_objection(evidence.game, player):
        raise refusal
    last = next(step for step in reversed(evidence.steps) if step.cells)
    return replace(
        evidence, steps=tuple(replace(one, player=player) if one is last else one for one in evidence.steps)
    )


def _reopen_last_turn(evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """The table can say that the last settled turn is not over."""
    game, at = evidence.game, evidence.settled - 1
    turns, entries = game.turns[at:], game.record[at - len(game.turns) :]
    in_a_row = at >= 0 and [entry.id for entry in entries] == [turn.id for turn in turns]
    if not (
        in_a_row and isinstance(turns[0].play, Place) and cells <= cells_of(turns[:1]) | evidence.seen.keys()
    ):
        raise Refusal(Message("No tile lies there."))
    step = replace(_as_step(turns[0]), player=turns[0].player)
    return replace(evidence, settled=at, steps=(step, *evidence.steps), written=turns, settled_at=None)


def _untouched_end(evidence: Evidence, game: Game) -> Sequence[Turn]:
    """The last turns of the pad, as far back as they are the engine's own open ones."""
    written = {turn.id: _outline(turn) for turn in evidence.written}
    count = 0
    for entry, turn in zip(reversed(game.record), reversed(game.turns), strict=False):
        if written.get(entry.id) != _outline(turn) or not dict(turn.tiles).keys() <= evidence.seen.keys():
            break
        count += 1
    return game.turns[len(game.turns) - count :]


def _typed(evidence: Evidence, game: Game) -> dict[int, int]:
    waiting = {game.turns[at].id: game.turns[at].points for at in game.unfilled}
    earlier = {turn: points for turn, points in evidence.typed.items() if turn not in waiting}
    return earlier | waiting if len(waiting) <= MOST_CHECKED else earlier


def _outline(turn: Turn) -> object:
    return turn.id, turn.player, type(turn.play), frozenset(dict(turn.tiles))


def _taken_off(evidence: Evidence, game: Game) -> tuple[list[Turn], dict[Cell, Seen]]:
    """What a camera saw land, and a person has taken off the pad: turns at its end, and tiles before."""
    turns = evidence.game.turns
    end = max(
        (at + 1 for at, turn in enumerate(turns) if game.board.keys() >= dict(turn.tiles).keys() != set()),
        default=0,
    )
    lying = evidence.arms.keys() - evidence.gone - game.board.keys()
    undone = [
        replace(turn, tiles=tiles)
        for turn in turns[end:]
        if (tiles := tuple(laid for laid in turn.tiles if laid[0] in lying))
    ]
    struck = {
        cell: Seen.certain(cell, tile) for turn in turns[:end] for cell, tile in turn.tiles if cell in lying
    }
    return undone, struck


def _as_step(turn: Turn) -> Step:
    return Step(Source.PAD, tuple(Seen.certain(cell, tile) for cell, tile in turn.tiles), whole=True)
