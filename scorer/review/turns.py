"""One turn, held against the most that its own tiles could have scored."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from scorer.game.game import Game
from scorer.review.positions import Position
from scorer.review.set_ups import SetUp, set_ups
from scorer.rules.moves import moves_in_play
from scorer.tiles import Board, Move, Tile


@dataclass(frozen=True, slots=True)
class TurnReview:
    position: Position
    best: int  # without the bonus for going out; 0 if a foul's tiles fitted nowhere
    best_move: Move  # the move that was made, unless another scores more
    best_sets_up: tuple[SetUp, ...]
    set_up: tuple[SetUp, ...]  # by the move that was made

    @property
    def missed(self) -> int:
        """The points left on the table. None are after a foul, or if keeping a tile had cost going out."""
        turn, verdict = self.position.turn, self.position.verdict
        if not verdict.legal or (turn.bonus and len(self.best_move) < len(turn.tiles)):
            return 0
        return self.best - verdict.points


def review_turn(game: Game, position: Position) -> TurnReview | None:
    """None unless the turn laid tiles, and both they and the board are known."""
    if not (position.known and position.turn.tiles):
        return None
    board, hand, made = position.board, position.hand, position.turn.tiles
    nobody_follows = game.over and position.index == len(game.turns) - 1

    def sets_up(move: Move) -> tuple[SetUp, ...]:
        return () if nobody_follows else set_ups(board, move, hand, game.variant)

    best, moves = top_moves(board, hand)
    if position.verdict.legal and position.verdict.points >= best:
        own = sets_up(made)
        return TurnReview(position, position.verdict.points, made, own, own)
    move = next((move for move in moves if not sets_up(move)), moves[0] if moves else ())
    return TurnReview(position, best, move, sets_up(move), sets_up(made))


def top_moves(board: Board, hand: Sequence[Tile]) -> tuple[int, list[Move]]:
    """The most that all or some of the tiles can score, and the moves that score it."""
    moves = moves_in_play(board, hand, shuffles=False)
    if (first := next(moves, None)) is None:
        return 0, []
    move, best = first
    return best, [move, *(other for other, _ in takewhile(lambda found: found[1] == best, moves))]
