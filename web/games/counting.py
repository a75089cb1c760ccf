"""Count it yourself: which turns' points stay hidden until their player has said a number."""

from collections.abc import Container, Sequence

from scorer.game.game import Game
from scorer.game.table import Turn
from web.games.profiles import Profile


def hidden_turns(
    game: Game, profiles: Sequence[Profile], counted: Container[int], awaited: int | None
) -> tuple[Turn, ...]:
    """The turns that wait to be counted, the oldest first. A player's next turn shows their last.

    In a game that is over, only the `awaited` turn may wait, and the result with it.
    """
    if game.over:
        return tuple(turn for turn in game.turns if turn.id == awaited and turn.id not in counted)
    last = {turn.player: turn for turn in game.turns}
    return tuple(
        turn
        for turn in game.turns
        if turn is last[turn.player] and profiles[turn.player].counts
        if can_be_counted(turn) and turn.id not in counted
    )


def can_be_counted(turn: Turn) -> bool:
    """Points that were typed are known to the table already."""
    return bool(turn.verdict and turn.points)
