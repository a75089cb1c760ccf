"""What people do to the evidence: by writing on the pad, and by naming a tile or a player."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.game.events import Place
from scorer.game.game import Game
from scorer.game.seating import seat_objection
from scorer.game.table import Turn
from scorer.messages import Message, Refusal
from scorer.tiles import Cell, Tile
from vision.turns.changes import Seen
from vision.turns.evidence.open_turns import MOST_CHECKED, Evidence, Source, Step, cells_of
from vision.turns.evidence.settling import settle


def start_from_pad(evidence: Evidence, game: Game) -> Evidence:
    """The evidence for the pad as a person has left it.

    All up to the last entry that they touched is settled. Tiles that lie on the table and are not on the
    pad stay pending if a camera saw them. Those of a photo are forgotten.
    """
    before, board = evidence.game, game.board
    if game.record == before.record:
        return evidence if game.version == before.version else replace(evidence, game=game)
    before_undo = evidence.before_undo or evidence
    if evidence.before_undo and game == before_undo.game:
        return replace(before_undo, game=game, now=evidence.now)
    if not before.board and not board.keys() <= evidence.seen.keys() | evidence.arms.keys():
        evidence = replace(evidence, steps=(), ignored={})  # an opening by hand has an origin of its own
    same_turns = [turn.id for turn in game.turns] == [turn.id for turn in before.turns]
    photo = evidence.photo if same_turns and not game.can_redo else None
    still_open, (undone, struck) = _untouched_end(evidence, game), _taken_off(evidence, game)

    settled = (evidence.seen.keys() & board.keys()) - cells_of(still_open)
    steps = [
        step
        for step in evidence.without(settled | struck.keys() | (evidence.gone - board.keys())).steps
        if step.cells or still_open
        if step.source is not Source.PHOTO or photo or step.cells <= board.keys()
    ]
    if still_open and not game.can_redo:  # it may grow, but it stays with its player
        first = next(step for step in steps if step.cells & cells_of(still_open))
        steps = [
            replace(first, player=still_open[0].player),
            *(step for step in steps if step is not first and step.cells),
        ]
    accepted = evidence.pending and evidence.pending.keys() <= board.keys()
    forgotten = (turn for turn in undone if not any(step.cells & cells_of([turn]) for step in steps))
    after = replace(
        evidence.having_shown(game),
        game=game,
        settled=len(game.turns) - len(still_open),
        steps=(*map(_as_step, forgotten), *steps),
        on_hold=game.can_redo
        or (len(game.turns) <= len(before.turns) and (evidence.on_hold or bool(undone))),
        before_undo=before_undo if game.can_redo else None,
        chosen=evidence.chosen if same_turns else None,
        photo=photo,
        accepted=(*evidence.accepted, evidence.photo) if accepted and evidence.photo else evidence.accepted,
        supplied=frozenset(),
        typed=_typed(evidence, game),
        gone=evidence.gone.intersection(board),
        missing=evidence.missing.intersection(board),
        ignored={cell: one for cell, one in evidence.ignored.items() if cell not in evidence.gone} | struck,
        settled_at=evidence.settled_at if still_open else None,
    )
    corrected = (
        cell
        for cell in after.seen.keys() & board.keys() & before.board.keys()
        if board[cell] != before.board[cell]
    )
    return after.with_readings(after.seen[cell].named_as(board[cell]) for cell in corrected)


def name_tile(evidence: Evidence, cell: Cell, tile: Tile | None) -> Evidence:
    if cell not in evidence.pending:
        raise Refusal(Message("No tile lies there."))
    return evidence.with_readings([evidence.seen[cell].named_as(tile)]) if tile else evidence.ignoring({cell})


def name_next_player(evidence: Evidence, player: int, move: frozenset[Cell]) -> Evidence:
    """Says whose the move under way is. If there is none, the last turn is over, and that player is next."""
    if refusal := seat_objection(evidence.game, player):
        raise refusal
    if not move:
        return replace(settle(evidence, frozenset(evidence.seen)), chosen=player)
    if evidence.last_source is not Source.PHOTO:
        return name_player(evidence, player, move)
    # A photo may show several turns, and this is who began them.
    steps = (replace(step, player=player) if step.cells & move else step for step in evidence.steps)
    return replace(evidence, steps=tuple(steps))


def name_player(evidence: Evidence, player: int, cells: frozenset[Cell]) -> Evidence:
    """The tiles become one step that begins a turn of that player. It may still grow."""
    if refusal := seat_objection(evidence.game, player):
        raise refusal
    if not cells <= evidence.seen.keys():
        evidence = _reopen_last_turn(evidence, cells)
    places = [at for at, step in enumerate(evidence.steps) if step.cells & cells]
    first, last = places[0], places[-1]
    tiles = tuple(one for cell, one in evidence.seen.items() if cell in cells)
    said = replace(evidence.steps[last], tiles=tiles, player=player, whole=True)
    among = tuple(step for step in evidence.steps[first : last + 1] if step.cells)  # tries no longer matter
    others = replace(evidence, steps=among).without(cells).steps
    return replace(
        evidence, steps=(*evidence.steps[:first], *others, said, *evidence.steps[last + 1 :]), chosen=None
    )


def _reopen_last_turn(evidence: Evidence, cells: frozenset[Cell]) -> Evidence:
    """The table can say that the last settled turn is not over."""
    game, at = evidence.game, evidence.settled - 1
    turns, entries = game.turns[at:], game.record[at - len(game.turns) :]
    in_a_row = at >= 0 and [entry.id for entry in entries] == [turn.id for turn in turns]
    placed = in_a_row and isinstance(turns[0].play, Place)
    if not placed or not cells <= cells_of(turns[:1]).union(evidence.seen):
        raise Refusal(Message("No tile lies there."))
    return replace(
        evidence, settled=at, steps=(_as_step(turns[0]), *evidence.steps), written=turns, settled_at=None
    )


def _untouched_end(evidence: Evidence, game: Game) -> Sequence[Turn]:
    """The last turns of the pad, as far back as they are the engine's own open ones.

    Only an undo leaves several open. After any other edit, no turn must move unasked.
    """

    def outline(turn: Turn) -> object:
        return turn.id, turn.player, type(turn.play), cells_of([turn])

    written, count = set(map(outline, evidence.written)), 0
    for entry, turn in zip(reversed(game.record), reversed(game.turns), strict=False):
        if (
            entry.id != turn.id
            or outline(turn) not in written
            or not cells_of([turn]) <= evidence.seen.keys()
        ):
            break
        count += 1
    turns = game.turns[len(game.turns) - count :]
    return turns if game.can_redo else [turn for turn in turns[-1:] if turn.tiles]


def _taken_off(evidence: Evidence, game: Game) -> tuple[list[Turn], dict[Cell, Seen]]:
    """What a camera saw land, and a person has taken off the pad: turns at its end, and tiles before."""
    turns, lying = evidence.game.turns, evidence.arms.keys() - evidence.gone - game.board.keys()
    kept = (at + 1 for at, turn in enumerate(turns) if turn.tiles and cells_of([turn]) <= game.board.keys())
    end = max(kept, default=0)
    off = [replace(turn, tiles=tuple(laid for laid in turn.tiles if laid[0] in lying)) for turn in turns]
    struck = {cell: Seen.certain(cell, tile) for turn in off[:end] for cell, tile in turn.tiles}
    return [turn for turn in off[end:] if turn.tiles], struck


def _typed(evidence: Evidence, game: Game) -> dict[int, int]:
    waiting = {game.turns[at].id: game.turns[at].points for at in game.unfilled}
    earlier = {turn: points for turn, points in evidence.typed.items() if turn not in waiting}
    return earlier | waiting if len(waiting) <= MOST_CHECKED else earlier


def _as_step(turn: Turn) -> Step:
    return Step(Source.PAD, tuple(Seen.certain(cell, tile) for cell, tile in turn.tiles), whole=True)
