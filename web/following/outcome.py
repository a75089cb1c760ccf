"""What one photo did to its game, in the words of the HTTP interface."""

from dataclasses import dataclass
from typing import Literal

from scorer.game.events import Place
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.referee import Reason
from scorer.tiles import Move
from vision.turns.outlook import Kind, Outlook

NOTHING_NEW = Message("Nothing has changed: no new tile touches the board.")
NOTHING_IN_SIGHT = Message(
    "No new tile can be seen. A part of the board's edge is covered or outside the photo: if the move lies "
    "there, take another."
)


@dataclass(frozen=True, slots=True)
class Outcome:
    result: Literal["scored", "unchanged", "illegal", "unsure"]
    message: Message
    move: Move = ()
    reasons: tuple[Reason, ...] = ()


def outcome_of(before: Game, game: Game, outlook: Outlook, cut: bool) -> Outcome:
    """`cut` says that the photo does not show every place beside the board."""
    for prompt in outlook.prompts:
        if prompt.kind is Kind.FOUL and prompt.verdict:
            return Outcome("illegal", prompt.verdict.faults[0].sentence, outlook.move, prompt.verdict.reasons)
        if prompt.kind is Kind.MISSING or (prompt.kind.asks and outlook.move):
            return Outcome("unsure", prompt.message, outlook.move)
    grown = [turn for turn in game.turns if not dict(turn.tiles).items() <= before.board.items()]
    if not grown:
        return Outcome("unchanged", NOTHING_IN_SIGHT if cut else NOTHING_NEW)
    turn = grown[-1]
    if isinstance(turn.play, Place):
        message = Message("%(name)s scores %(points)d.", name=game.players[turn.player], points=turn.points)
    else:
        message = Message("The new tiles were added to the turn that you entered as points.")
    return Outcome("scored", message, turn.tiles)
