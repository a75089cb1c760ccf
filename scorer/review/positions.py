"""Each turn of a game with the board that it was played on, as far as that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scorer.game.events import Points
from scorer.game.game import Game
from scorer.game.playback import play_each
from scorer.game.table import Turn
from scorer.rules.referee import Verdict, judge_in_play
from scorer.tiles import HAND_SIZE, Board, Tile


@dataclass(frozen=True)
class Position:
    index: int  # in `Game.turns`
    turn: Turn
    board: Board  # before the turn
    known: bool  # the board lacks nothing, and the turn's tiles are its own

    @property
    def hand(self) -> tuple[Tile, ...]:
        """The tiles that were laid. Nobody has seen the rest of the hand."""
        return tuple(tile for _, tile in self.turn.tiles)

    @cached_property
    def verdict(self) -> Verdict:
        """On the turn's tiles. If its points were typed, they may differ."""
        return self.turn.verdict or judge_in_play(self.board, self.turn.tiles)


def positions(game: Game) -> list[Position]:
    """One for each turn."""
    found, before = list[Position](), game.opening
    for table, new in play_each(before, game.record):
        if new:
            turn = game.turns[len(found)]
            tiles_known = len(turn.tiles) <= HAND_SIZE and bool(turn.tiles or not turn.points)
            found.append(Position(len(found), turn, before.board, tiles_known and not before.unfilled))
        before = table
    mixed = mixed_up(found)
    return [replace(one, known=False) if one.index in mixed else one for one in found]


def mixed_up(played: Sequence[Position]) -> set[int]:
    """The turns, by index, among which nobody knows when each tile was laid.

    When a photo's tiles cannot be shared out among typed turns, one of those gets them all and the others
    none. The one that got them is the nearest whose tiles are no legal move, or else do not make its points.
    """
    typed = [one for one in played if isinstance(one.turn.play, Points) and one.turn.play.tiles is not None]
    heaps = [one.index for one in typed if not one.verdict.legal]
    holders = heaps or [
        one.index for one in typed if one.turn.tiles and one.verdict.points != one.turn.points
    ]
    mixed = set(heaps)
    for empty in (one.index for one in typed if one.turn.points and not one.turn.tiles):
        holder = min(holders, key=lambda index: abs(index - empty), default=empty)
        mixed.update(range(min(empty, holder), max(empty, holder) + 1))
    return mixed
