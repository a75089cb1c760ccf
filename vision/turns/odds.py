"""How people play, as probabilities. Stories are weighed by these and by nothing else.

The three tables of a turn's shape were fitted to simulated games. The rest are judgements of a family's
table, of which only the order of magnitude matters: a wrong story keeps paying, turn after turn.
"""

import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

# Of one turn.
TRADE = 0.03  # the player lays nothing, while the bag holds tiles
PASS = 0.04  # the same, once it is empty: hands shrink, but the board is large
OUT_OF_ORDER = 0.03  # a person enters a turn for someone who was not next

# Of a turn's shape, as log odds for cutting a run of tiles into turns just so. People take the most points
# that they see, so a story is unlikely if it needs a turn far below this table's usual.
BY_TILES = (0, -1.2, 0.2, 1.1, 0.9, 0.0, -0.5)  # by their number
BY_POINTS = (
    (0.3, -3.2),
    (0.5, -1.2),
    (0.7, -0.3),
    (0.85, 0.35),
    (1.0, 0.85),
    (1.3, 1.4),
    (1.8, 2.0),
)  # by share of the usual
USUAL_TILES = 2
OPENING_TILE = 1.2  # for each, since the largest group opens
MAY_GROW = -0.5  # the least for a turn that is not over
FIRST_USUAL, USUAL_FOLLOWS = 3.0, 0.25  # the usual points at first, and the weight of each turn in them

FOUL = 0.02  # a line gets a duplicate or a mismatch
TWO_LINES = 0.02  # for each tile that lies, for a while, outside the turn's line
UNFINISHED = 0.05  # the far tile is laid before the near one
STANDS = 0.01  # play goes on over any of these three
MISCOUNTED_BAG = 0.002  # a player lays more than they should hold, or play goes on after going out
BREAK_AT_THE_END = 0.1  # with the bag empty, the table falls still though nobody has gone out

# Of a turn that was typed as points.
MISCOUNT = 0.02  # the number is off by one
MISCOUNT_FALLS = 0.75  # factor for each further point
IN_ITS_LINE = 0.05  # it was miscounted, and the next turn went on in the very same line
NEVER_SEEN = 0.002  # the camera sees later turns, and not this one
NOT_YET_IN_PHOTO = 0.005  # the photo is older than what was typed

# Of a photo.
SKIPPED_PHOTO = 0.003  # for each new turn in it after the first
SKIPPED_WHILE_TYPING = 0.03  # the same, where it holds typed turns too: this table does not take every photo
MISPLACED_IN_PHOTO = 1e-5  # so low, because tiles that can be several legal turns are asked about

CONTRADICTED = 1e-12  # what the table has said is wrong; not zero, so that some story is always left

# What a table's own habits are assumed to be, and how many tiles of its play outweigh that.
PIECEMEAL, PIECEMEAL_WEIGHT = 0.75, 3  # a turn's further tile lands by itself, not with the one before
THINKS, THINKS_WEIGHT = 0.1, 12  # it comes after a long think

THINKS_IN_THE_OPENING = 0.25  # as often: that group of tiles was chosen before the game began

QUIET = 7.0  # seconds; the usual quiet time


def tempo(quiet: float) -> float:
    """The factor on all pauses. A table that sets a long quiet time is slow, but seldom that slow."""
    return math.sqrt(quiet / QUIET)


class Pause(NamedTuple):
    """Seconds between two tiles, as a log-normal distribution."""

    median: float
    spread: float

    def within(self, least: float, most: float) -> float:
        low, high = (
            math.erf(math.log(end / self.median) / (self.spread * math.sqrt(2))) for end in (least, most)
        )
        return (high - low) / 2 + ANY_PAUSE * math.log(most / least)


ANY_PAUSE = 0.001  # for each e-fold of time: a doorbell can ring at any moment
NEXT_TILE, LONG_THINK = Pause(2.2, 0.5), Pause(14, 0.9)
QUICK_REPLY, NEXT_TURN, AFTER_A_TRADE = Pause(3, 0.5), Pause(14, 0.7), Pause(30, 0.55)
QUICK = 0.17  # share of the turns that are quick replies
READY_TO_TRADE = 0.3  # share of the trades that hold nobody up
UNSEEN_TURN = 20.0  # seconds that the table must be hidden for one more turn in that time to be no surprise
TWO_AT_ONCE = 0.005  # two players' tiles come to light together, though the table was not hidden


def between_turns(least: float, most: float, skipped: int) -> float:
    plain = QUICK * QUICK_REPLY.within(least, most) + (1 - QUICK) * NEXT_TURN.within(least, most)
    if not skipped:
        return plain
    slow = AFTER_A_TRADE.within(2 * least / (1 + skipped), 2 * most / (1 + skipped))
    return READY_TO_TRADE * plain + (1 - READY_TO_TRADE) * slow


@lru_cache(maxsize=1024)
def shape(tiles: int, points: int, usual: float, opening: bool) -> float:
    """The log odds of a turn that is over."""
    share = min(max(points / usual, BY_POINTS[0][0]), BY_POINTS[-1][0])
    (low, worse), (high, better) = next(pair for pair in pairwise(BY_POINTS) if share <= pair[1][0])
    by_points = worse + (better - worse) * (share - low) / (high - low)
    return BY_TILES[min(tiles, len(BY_TILES) - 1)] + by_points + OPENING_TILE * tiles * opening


def miscounted(typed: int, counted: int) -> float:
    return 1.0 if typed == counted else MISCOUNT * MISCOUNT_FALLS ** min(abs(typed - counted) - 1, 12)


# Of an arm, against those that laid a player's earlier turns.
# The share of one person's arms, and the degrees by which they differ: one arm, and the left from the right.
SIDES = ((0.77, 18.0), (0.2, 50.0))
OTHER_SIDE = 0.03  # the rest come from anywhere
TINT_SPREAD, SHADE_SPREAD = 0.3, 0.45  # a sleeve's colour and brightness from turn to turn, as log ratios
SAME_SLEEVE, OTHER_SLEEVE = 3.0, 0.2  # likelihood ratios, of sleeves that look alike and that do not
NEW_ARM = 0.6  # an arm that is not the player's usual one is nobody else's either
HELPED = 0.04  # turns; the weight of "a whole turn laid by an unusual arm" against the remembered ones
FADING, REMEMBERED = 0.85, 8  # the weight of each older turn, and how many turns count
SEATS_CHANGED = 0.002  # before this turn, so that all that was learned is void
