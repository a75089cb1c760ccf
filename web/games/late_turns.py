"""A turn belongs to the moment at which someone began to enter it, not to the one at which it arrives."""

from dataclasses import dataclass, replace

from scorer.game.events import Event, Fill, Place, Play, Points
from scorer.game.game import Game
from scorer.game.pad import turn_word
from scorer.game.table import Turn
from scorer.messages import Message
from web.games.errors import AlreadyEntered, StaleVersion, TurnConflict
from web.games.masking import mask_game
from web.games.state import GameState


@dataclass(frozen=True, slots=True)
class EntryStart:
    turns: int  # on the pad at that moment
    since: int  # those of them that had been there long enough to be noticed
    seat: int | None  # whose turn the page said it was


def resolve_turn(state: GameState, play: Play, start: EntryStart) -> Event:
    """The event that enters the play for the turn that it was begun for, if that is still open."""
    game = state.game
    for index, turn in list(enumerate(game.turns))[start.since : start.turns + 1]:
        if isinstance(play, Place) and index in game.unfilled and _score(game, index, play) == turn.points:
            return Fill(index, play.tiles)
        if _is_same(turn, play) and index < start.turns:  # it may as well be the next player's own
            message = Message(
                "That is already on the pad: %(turn)s. If yours is the next turn, enter it again.",
                turn=_describe(state, index),
            )
            raise TurnConflict(message)
        if _is_same(turn, play):
            raise AlreadyEntered(
                Message("That is already on the pad: %(turn)s.", turn=_describe(state, index))
            )
    if len(game.turns) > start.turns:
        message = Message(
            "This turn was entered meanwhile: %(turn)s. If yours is the next turn, enter it again.",
            turn=_describe(state, start.turns),
        )
        raise TurnConflict(message)
    if len(game.turns) < start.turns:
        raise StaleVersion
    seat = next(one for one in (play.player, start.seat, state.feedback.player) if one is not None)
    return replace(play, player=None if seat == game.next else seat)


def _is_same(turn: Turn, play: Play) -> bool:
    if isinstance(play, Points):
        return isinstance(turn.play, Place | Points) and turn.points == play.points
    if isinstance(play, Place):
        return dict(turn.tiles) == dict(play.tiles)
    return type(turn.play) is type(play)


def _score(game: Game, index: int, place: Place) -> int:
    return game.before_turn(index).judge(place.tiles).points


def _describe(state: GameState, index: int) -> Message:
    turn = mask_game(state.game, state.hidden).turns[index]
    what = turn_word(turn) or turn.points_text
    return Message("%(what)s for %(name)s", what=what, name=state.game.players[turn.player])
