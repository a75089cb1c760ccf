"""The line that tells the move and its points during ordinary play, with what "Wrong?" offers for it."""

from dataclasses import dataclass

from scorer.game.pad import turn_word
from scorer.messages import Message
from vision.turns.prompts import Kind, Prompt
from web.games.notices import Notice
from web.games.view import GameView


@dataclass(frozen=True, slots=True)
class MoveLine:
    message: Message
    notice: Notice | None = None
    to_confirm: int | None = None  # in the first round: whose move it is taken for


def move_line(view: GameView) -> MoveLine | None:
    """A foul or a question about the move takes its place. One about earlier turns stands beside it."""
    game, notice = view.game, view.move_notice
    call = view.notice.prompt if view.notice and view.notice.calls else None
    if game.over or (call and not about_earlier_turns(view, call)):
        return None
    if notice:
        earlier = len(game.turns) - (0 if view.move else 1)
        named = any(answer.player is not None for answer in notice.prompt.answers)
        first_round = named and not call and earlier < len(game.order)
        return MoveLine(notice.prompt.message, notice, notice.prompt.player if first_round else None)
    if call or not view.camera or not game.turns:
        return None
    turn = game.turns[-1]
    what = turn_word(turn) or turn.points_text
    return MoveLine(Message("%(name)s: %(what)s", name=game.players[turn.player], what=what))


def about_earlier_turns(view: GameView, call: Prompt) -> bool:
    """Beside a refused photo, which marks no tile, the last turn's points would seem to be that photo's."""
    move = dict(view.move).keys()
    return (
        call.kind not in (Kind.FOUL, Kind.JOIN) and bool(move or call.cells) and move.isdisjoint(call.cells)
    )
