"""What the best move of a hand that is not yet known will score, on average."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from scorer.coach.deals import Dealer, Deals, Hand
from scorer.rules.bits import MATES, Bits, each
from scorer.rules.board_index import BoardIndex, Lane, Slot
from scorer.rules.referee import FULL_LINE
from scorer.tiles import HAND_SIZE, Move

MOST_LACKING = 3  # tiles; a shorter line is too far from a Qwirkle to keep anything for


class Prospects(NamedTuple):
    """What can be scored on a board, and which of its lines may become a Qwirkle."""

    reach: list[tuple[int, Deals]]  # points, from the most down to 0, and the deals that score at least that
    wanted: set[Bits]  # for each line that is on its way to a Qwirkle, the tiles that it lacks


def lacking_tiles(slots: Iterable[Slot]) -> set[Bits]:
    """For each long line that can still become a Qwirkle, the tiles that it lacks."""
    return {
        slot.mates
        for slot in slots
        if (lacking := slot.mates.bit_count()) <= MOST_LACKING and lacking == len(slot.places) + slot.room
        if slot.length + slot.room == FULL_LINE
    }


class Forecast:
    """Finds the best move in every deal of the given hands, after any one move on a board."""

    def __init__(self, index: BoardIndex, dealer: Dealer, hands: Iterable[Hand]) -> None:
        self.index, self.dealer = index, dealer
        self.numbers = {hand: number for number, hand in enumerate(dict.fromkeys(hands))}
        self.holders = dealer.holders(self.numbers)
        self.pool = sum(tile for tile, deals in self.holders.items() if deals)
        self.every = (1 << dealer.count * len(self.numbers)) - 1
        self.fillers: dict[tuple[tuple[Bits, ...], Bits], list[Deals]] = {((), 0): [self.every]}
        self.searched = {lane: self.search_lane(lane) for lane in index.lanes.values()}

    def after(self, move: Move) -> Prospects:
        scoring: dict[int, Deals] = defaultdict(int)
        wanted: set[Bits] = set()
        for lane in self.index.after(move).lanes.values():
            offers, lacking = self.searched.get(lane) or self.search_lane(lane)
            wanted |= lacking
            for points, deals in offers.items():
                scoring[points] |= deals
        reach, so_far = [], 0
        for points in sorted(scoring, reverse=True):
            so_far |= scoring[points]
            reach.append((points, so_far))
        return Prospects([*reach, (0, self.every)], wanted)

    def points(self, prospects: Prospects, hand: Hand) -> float:
        """What the hand's best move scores, on average over its deals."""
        shift, every = self.numbers[hand] * self.dealer.count, self.dealer.every
        steps = pairwise(prospects.reach)
        total = sum(
            (deals >> shift & every).bit_count() * (more - less) for (more, deals), (less, _) in steps
        )
        return total / self.dealer.count

    def search_lane(self, lane: Lane) -> tuple[dict[int, Deals], set[Bits]]:
        """The deals that can score each number of points in a lane, and what its lines lack."""
        offers: dict[int, Deals] = defaultdict(int)
        slots = list(lane.slots(self.pool, HAND_SIZE))
        for slot in slots:
            for further, deals in enumerate(self.can_fill(slot.fits, slot.mates)[: slot.room + 1]):
                offers[slot.points(further)] |= deals
        return offers, lacking_tiles(slots)

    def can_fill(self, fits: tuple[Bits, ...], mates: Bits) -> list[Deals]:
        """The deals that can fill these cells from `mates`, with 0, 1, 2, … further tiles in the line."""
        if (found := self.fillers.get((fits, mates))) is not None:
            return found
        if fits:
            found, firsts, start = [], fits[0] & mates, 0
        else:
            firsts, start = mates & -mates, 1
            found = list(self.can_fill((), mates ^ firsts))
        for tile in each(firsts):
            holders = self.holders[tile]
            for further, rest in enumerate(self.can_fill(fits[1:], mates & MATES[tile]), start):
                if not (deals := holders & rest):
                    break
                if further < len(found):
                    found[further] |= deals
                else:
                    found.append(deals)
        self.fillers[fits, mates] = found
        return found
