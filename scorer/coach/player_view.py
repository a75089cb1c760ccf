"""What one player can know. The strategy is given nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from scorer.rules.supply import unseen
from scorer.tiles import HAND_SIZE, Board, Shape, Tile, Variant


class Rolling(StrEnum):
    """What rolling cubes again would cost the player now."""

    FREE = "free"  # they roll, and then place
    ENDS_TURN = "ends_turn"
    DONE = "done"  # they have rolled in this turn, and must place


@dataclass(frozen=True, slots=True)
class PlayerView:
    board: Board
    hand: Sequence[Tile]
    variant: Variant
    bag: int | None = None  # None when it is not known
    players: int = 2
    others: Sequence[
        Sequence[Tile]
    ] = ()  # the open hands in Cubes, the next player's first; as many as known
    rolling: Rolling = Rolling.FREE
    in_play: bool = False  # a fault that the table let stand does not count again
    counts: bool = False  # the player counts for themselves, so no sentence may tell a move's points

    @property
    def likely_bag(self) -> int:
        """The bag if it is known, or else what the board and full hands leave for it."""
        if self.bag is not None:
            return self.bag
        return max(0, self.variant.pieces - len(self.board) - HAND_SIZE * self.players)

    def hidden(self) -> list[Tile]:
        """The pieces in the bag and in hands that cannot be seen. Of a cube, only the colour counts."""
        seen = [*self.board.values(), *self.hand, *(tile for hand in self.others for tile in hand)]
        left = unseen(seen, self.variant)
        kinds = (tile for tile in left if not self.variant.rolls or tile.shape is Shape.CIRCLE)
        return [tile for tile in kinds for _ in range(left[tile])]
