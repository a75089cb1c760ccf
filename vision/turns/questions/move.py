"""The move under way, or the last one: its points, and the taps that say what else it was."""

from collections.abc import Iterator

from scorer.game.events import Pass, Place, Reroll, Trade
from scorer.messages import Message
from scorer.rules.referee import judge_in_play
from scorer.tiles import Cell
from vision.turns.changes import Whose
from vision.turns.evidence.open_turns import cells_of
from vision.turns.prompts import Answer, Kind, Prompt
from vision.turns.questions.situation import Situation
from vision.turns.stories.story import Laying
from vision.turns.writing import no_tiles


def move_under_way(now: Situation) -> Prompt:
    game, turn = now.game, now.turns[-1]
    if turn.fills:
        return Prompt(Kind.MOVE, now.about, Message("These tiles go to the turn that was entered as points."))
    message = Message("%(name)s: %(points)d so far.", name=game.players[turn.player], points=turn.points)
    if turn.skipped and turn.cells.isdisjoint(game.board):
        name = game.players[turn.skipped[0]]
        message = Message("%(move)s %(name)s seems to have laid nothing this round.", move=message, name=name)
    answers = (now.accepting(Message("Done")), *_other_answers(now, turn), *_laid_nothing(now, turn))
    verdict = turn.verdict if turn.verdict.legal else None
    return Prompt(
        Kind.MOVE, now.about, message, answers, verdict=verdict, turn=turn.cells, player=turn.player
    )


def last_move(now: Situation) -> Prompt | None:
    """The pad's last turn, while it is the engine's own."""
    game, turns = now.game, now.stories[0].turns
    if (
        game.over
        or not turns
        or turns[-1].fills
        or turns[-1].cells != cells_of(game.turns[-1:])
        or now.evidence.pending
    ):
        return None
    turn = turns[-1]
    message = Message(
        "%(name)s scores %(points)d.", name=game.players[turn.player], points=game.turns[-1].points
    )
    answers = tuple(_other_answers(now, turn))
    return Prompt(
        Kind.MOVE, f"turn {game.turns[-1].id}", message, answers, turn=turn.cells, player=turn.player
    )


def new_turn(now: Situation, turn: Laying) -> Iterator[Answer]:
    """The tiles that landed last are the next player's, if those before them are a move by themselves."""
    later = next(step.cells & turn.cells for step in reversed(now.evidence.steps) if step.cells & turn.cells)
    earlier = turn.cells - later
    if earlier and _legal(now, later) and _legal(now, earlier, later):
        following = now.game.following(turn.player)
        said = Whose(turn.player, tuple(sorted(earlier))), Whose(following, tuple(sorted(later)))
        yield Answer(Message("New turn"), said=said)


def _other_answers(now: Situation, turn: Laying) -> Iterator[Answer]:
    game, cells = now.game, tuple(sorted(turn.cells))
    yield from same_turn(now, turn)
    yield from new_turn(now, turn)
    expected = (*turn.skipped, turn.player)[0]
    others = [
        seat for step in range(len(game.order)) if (seat := game.following(expected, step)) != turn.player
    ]
    for seat in others:
        yield Answer(
            Message("That was %(name)s", name=game.players[seat]), said=(Whose(seat, cells),), player=seat
        )


def same_turn(now: Situation, turn: Laying) -> Iterator[Answer]:
    turns, before = now.stories[0].turns, now.before
    if len(turns) > 1 and not turns[-2].fills:
        player, cells = turns[-2].player, turns[-2].cells
    elif before.record and isinstance(before.record[-1].event, Place):
        player, cells = before.turns[-1].player, cells_of(before.turns[-1:])
    else:
        return
    if _legal(now, cells | turn.cells):
        yield Answer(Message("Same turn"), said=(Whose(player, tuple(sorted(cells | turn.cells))),))


def _laid_nothing(now: Situation, turn: Laying) -> Iterator[Answer]:
    game = now.game
    if (
        game.turns
        and turn.player == game.next
        and turn.cells == now.evidence.pending.keys()
        and not turn.said
    ):
        name, play = game.players[game.next], no_tiles(game, game.bag)
        labels = {
            Pass: Message("%(name)s passed", name=name),
            Trade: Message("%(name)s traded", name=name),
            Reroll: Message("%(name)s rolled again", name=name),
        }
        following = Whose(game.following(game.next), tuple(sorted(turn.cells)))
        yield Answer(labels[type(play)], (play,), (following,))


def _legal(now: Situation, cells: frozenset[Cell], unlaid: frozenset[Cell] = frozenset()) -> bool:
    board = {cell: tile for cell, tile in now.board.items() if cell not in cells | unlaid}
    return judge_in_play(board, [(cell, now.board[cell]) for cell in sorted(cells)]).legal
