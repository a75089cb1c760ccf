"""What one photo did to its game, in the words of the HTTP interface."""

from dataclasses import dataclass
from typing import Literal

from scorer.game.events import Place
from scorer.game.game import Game
from scorer.messages import Message
from scorer.rules.referee import Reason
from scorer.tiles import Move
from vision.turns.changes import Photographed
from vision.turns.prompts import Feedback, Kind

NOTHING_NEW = Message("Nothing has changed: no new tile touches the board.")
LACKS_TILES = Message(
    "This photo has no new tile, and lacks some that are on the pad. If the pad is wrong, tap Undo until it "
    "is right, and send the photo again."
)
NOTHING_IN_SIGHT = Message(
    "No new tile can be seen. A part of the board's edge is covered or outside the photo: if the move lies "
    "there, take another."
)


@dataclass(frozen=True, slots=True)
class PhotoOutcome:
    result: Literal["scored", "unchanged", "illegal", "unsure"]
    message: Message
    move: Move = ()
    reasons: tuple[Reason, ...] = ()


def outcome_of(before: Game, game: Game, feedback: Feedback, photo: Photographed) -> PhotoOutcome:
    for prompt in feedback.prompts:
        if prompt.kind is Kind.FOUL and prompt.verdict:
            return PhotoOutcome(
                "illegal", prompt.verdict.faults[0].sentence, feedback.move, prompt.verdict.reasons
            )
        if prompt.kind is Kind.MISSING or (prompt.kind.asks and feedback.move):
            return PhotoOutcome("unsure", prompt.message, feedback.move)
    grown = [turn for turn in game.turns if not dict(turn.tiles).items() <= before.board.items()]
    if not grown and game.board.keys() & photo.lifted:
        return PhotoOutcome("unchanged", LACKS_TILES)
    if not grown:
        return PhotoOutcome("unchanged", NOTHING_IN_SIGHT if photo.hidden else NOTHING_NEW)
    turn = grown[-1]
    if isinstance(turn.play, Place):
        message = Message("%(name)s scores %(points)d.", name=game.players[turn.player], points=turn.points)
    else:
        message = Message("The new tiles were added to the turn that you entered as points.")
    return PhotoOutcome("scored", message, turn.tiles)
