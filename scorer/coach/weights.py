"""What the strategy counts about a move, and how many points of lead at the end of the game each is worth."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import TypeAlias


class Feature(StrEnum):
    """Something that can be counted about the board and the hand after a move."""

    REPLY = auto()  # points that the next player can expect
    NEXT_TURN = auto()  # points that the player can expect in their next turn
    FRESH = auto()  # tiles that leave the hand, and so make room for new ones
    TWINS = auto()  # second copies kept, which can never go down with the first
    PAIRS = auto()  # pairs of tiles kept that can share a line
    MATES_UNSEEN = auto()  # 1 for each tile kept that has twice as many unseen mates as an average tile
    COPIES_UNSEEN = auto()  # unseen copies of the tiles kept, above the average: they may take their places

    # Lines that can still become a Qwirkle, by their length and by how many tiles are kept for them.
    FIVE_KEPT_1 = auto()
    FOUR_KEPT_1 = auto()
    FOUR_KEPT_2 = auto()
    THREE_KEPT_1 = auto()
    THREE_KEPT_2 = auto()
    THREE_KEPT_3 = auto()
    RIVAL_COPIES = auto()  # unseen copies, beyond one, of the only tile kept for a line of four or five
    MISSING_COPIES = auto()  # unseen copies, beyond two, of the one tile that such a line would still lack


Features: TypeAlias = dict[Feature, float]  # how much of each a move has
Weights: TypeAlias = Mapping[Feature, float]  # points for one of each

# Fitted to classic games of two players. `qwirkle fit-coach` fits them again, and prints this table.
WEIGHTS: Weights = {
    Feature.REPLY: -1.1,
    Feature.NEXT_TURN: 0.8,
    Feature.FRESH: 1.0,
    Feature.TWINS: -0.4,
    Feature.PAIRS: 0.45,
    Feature.MATES_UNSEEN: 1.3,
    Feature.COPIES_UNSEEN: -0.2,
    Feature.FIVE_KEPT_1: 1.1,
    Feature.FOUR_KEPT_1: 1.5,
    Feature.FOUR_KEPT_2: 1.8,
    Feature.THREE_KEPT_1: 0.5,
    Feature.THREE_KEPT_2: 1.1,
    Feature.THREE_KEPT_3: 1.1,
    Feature.RIVAL_COPIES: -0.5,
    Feature.MISSING_COPIES: 0.4,
}
