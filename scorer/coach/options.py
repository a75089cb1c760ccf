"""The things that a player could do with a turn, and what each is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations, islice

from scorer.coach.best_moves import Hint, hints_for, swap
from scorer.coach.counting import without
from scorer.coach.deals import Hand
from scorer.coach.player_view import PlayerView, Rolling
from scorer.coach.weights import Features
from scorer.rules.bits import Bits
from scorer.rules.board_index import BoardIndex
from scorer.rules.moves import largest_group, moves_in_play, moves_on
from scorer.rules.referee import GOING_OUT_BONUS
from scorer.tiles import HAND_SIZE, Move, Tile

MOST_MOVES = 150  # looked at, the highest scores first; a hand of six of a kind has thousands
GROUPS_TO_KEEP = 2  # a trade keeps one of the hand's largest groups


@dataclass(frozen=True, slots=True)
class Option:
    """A move, or without one a turn spent on trading or rolling."""

    move: Move
    points: int
    hand: Hand  # the player's hand after the turn

    @property
    def goes_out(self) -> bool:
        return self.hand == Hand()


class Term(Enum):
    """One part of what an option is worth."""

    POINTS = auto()  # scored now
    REPLY = auto()  # what the others can score afterwards
    NEXT_TURN = auto()  # what the player can score afterwards
    WAITING = auto()  # tiles kept for lines that are on their way to a Qwirkle
    TWINS = auto()
    PAIRS = auto()  # tiles kept that can share a line
    UNSEEN = auto()  # how the tiles kept suit those still to come
    FRESH = auto()  # tiles that leave the hand
    ENDGAME = auto()  # with the bag empty, the rest of the game


@dataclass(frozen=True, slots=True)
class Evaluation:
    """What an option is worth, and why."""

    option: Option
    terms: dict[Term, float]  # in points of lead at the end of the game
    features: Features = field(default_factory=dict)  # what was counted; empty once the bag is
    awaited: tuple[Bits, ...] = ()  # the lines that tiles are kept for, as the tiles they lack; best first
    out_first: bool = False  # whether the player went out in most games played on from here

    @property
    def total(self) -> float:
        return sum(self.terms.values())


def move_options(view: PlayerView, index: BoardIndex, count: int | None) -> list[Option]:
    """Moves, the most points first. There are enough to choose `count` from, or all if it is None."""
    bag = view.likely_bag
    bonus, shuffles = GOING_OUT_BONUS * (bag == 0), count is None
    found = (
        moves_in_play(view.board, view.hand, bonus, shuffles)
        if view.in_play
        else moves_on(index, view.hand, bonus, shuffles)
    )
    if not view.board:  # the rules leave the opener no choice of how many
        size = len(largest_group(view.hand))
        found = ((move, points) for move, points in found if len(move) == size)
    options = []
    for move, points in islice(found, None if count is None else max(count, MOST_MOVES)):
        kept = tuple(sorted(without(view.hand, [tile for _, tile in move])))
        options.append(Option(move, points, Hand(kept, min(bag, HAND_SIZE - len(kept)))))
    return sorted(options, key=lambda option: -option.points)


def hints_of(view: PlayerView, *options: Option) -> tuple[Hint, ...]:
    moves = ((option.move, option.points) for option in options)
    return hints_for(moves, view.board, view.hand, view.variant, view.likely_bag)


def exchange_options(view: PlayerView, stuck: bool) -> list[Option]:
    """Ways to spend the turn on trading, or on rolling where that ends the turn."""
    cubes, bag = view.variant.rolls, view.likely_bag
    if not view.board or not bag or (cubes and view.rolling is not Rolling.ENDS_TURN):
        return []
    if not stuck and len(view.hand) < HAND_SIZE:  # the rest of the hand is not known, and may play well
        return []
    size = len(largest_group(view.hand))
    keeps = [group for group in groups_in(view.hand)[:GROUPS_TO_KEEP] if len(group) == size]
    if not cubes and len(view.hand) - size > bag:
        keeps = []
    if stuck:
        keeps.append(swap(view.board, view.hand, view.variant, bag).keep)
    hands = (
        keep_and_roll(view.hand, kept) if cubes else Hand(kept, len(view.hand) - len(kept)) for kept in keeps
    )
    return [Option((), 0, hand) for hand in hands if len(hand.kept) < len(view.hand)]


def groups_in(hand: Sequence[Tile]) -> list[tuple[Tile, ...]]:
    """The different tiles of each colour and of each shape, the largest group first."""
    tiles = sorted(set(hand))
    groups = dict.fromkeys(tuple(one for one in tiles if trait in one) for tile in tiles for trait in tile)
    return sorted(groups, key=len, reverse=True)


def roll_choices(hand: Sequence[Tile]) -> Iterator[Hand]:
    """Each way to keep cubes that can share a line, and to roll the others."""
    parts = (
        part for group in groups_in(hand) for size in range(len(hand)) for part in combinations(group, size)
    )
    return (keep_and_roll(hand, kept) for kept in dict.fromkeys(parts))


def keep_and_roll(hand: Sequence[Tile], kept: Sequence[Tile]) -> Hand:
    return Hand(tuple(kept), rolled=tuple(sorted(without(hand, kept))))
