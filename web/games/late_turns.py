"""A turn belongs to the moment at which someone began to enter it, not to the one at which it arrives."""

from dataclasses import dataclass, replace

from scorer.game.events import Event, Fill, Place, Play, Points
from scorer.game.game import Game
from scorer.game.pad import turn_word
from scorer.game.table import Turn
from scorer.messages import Message, Refusal
from web.games.state import GameState, StaleVersion


class TurnConflict(Refusal):
    """The turn was entered otherwise meanwhile."""


class AlreadyEntered(TurnConflict):
    """It was entered just so."""


class NeedsConfirmation(Refusal):
    """Probably a slip. It is taken if it is sent again as `sure`."""


@dataclass(frozen=True, slots=True)
class EntryStart:
    turns: int  # on the pad at that moment
    since: int  # those of them that had been there long enough to be noticed
    seat: int | None  # whose turn the page said it was


def resolve_turn(sheet: GameState, play: Play, begun: EntryStart) -> Event:
    """The event that enters the play for the turn that it was begun for, if that is still open."""
    game = sheet.game
    for index, turn in list(enumerate(game.turns))[begun.since : begun.turns + 1]:
        if isinstance(play, Place) and index in game.unfilled and _points(game, index, play) == turn.points:
            return Fill(index, play.tiles)
        if _same(turn, play) and index < begun.turns:  # it may as well be the next player's own
            message = Message(
                "That is already on the pad: %(turn)s. If yours is the next turn, enter it again.",
                turn=_told(game, turn),
            )
            raise TurnConflict(message)
        if _same(turn, play):
            raise AlreadyEntered(Message("That is already on the pad: %(turn)s.", turn=_told(game, turn)))
    if len(game.turns) > begun.turns:
        message = Message(
            "This turn was entered meanwhile: %(turn)s. If yours is the next turn, enter it again.",
            turn=_told(game, game.turns[begun.turns]),
        )
        raise TurnConflict(message)
    if len(game.turns) < begun.turns:
        raise StaleVersion
    seat = next(one for one in (play.player, begun.seat, sheet.feedback.player) if one is not None)
    return replace(play, player=None if seat == game.next else seat)


def _same(turn: Turn, play: Play) -> bool:
    if isinstance(play, Points):
        return isinstance(turn.play, Place | Points) and turn.points == play.points
    if isinstance(play, Place):
        return dict(turn.tiles) == dict(play.tiles)
    return type(turn.play) is type(play)


def _points(game: Game, index: int, place: Place) -> int:
    return game.before_turn(index).judge(place.tiles).points


def _told(game: Game, turn: Turn) -> Message:
    return Message(
        "%(what)s for %(name)s", what=turn_word(turn) or turn.points, name=game.players[turn.player]
    )
