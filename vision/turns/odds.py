"""How people play, as probabilities. Stories are weighed by this one value and by nothing else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Spread(NamedTuple):
    """A share of some pauses, whose seconds follow a log-normal distribution."""

    share: float
    median: float
    sigma: float


Pause: TypeAlias = tuple[Spread, ...]


@dataclass(frozen=True, eq=False)
class Odds:
    """The shape of a turn was fitted to simulated games. The rest are judgements of a family's table."""

    # A player lays nothing.
    trade: float = 0.02
    early_trade: float = 0.035  # while the board is small, so that often nothing fits
    trade_again: float = 0.085  # after their last turn was one too
    # Between two players, a trade in reply to the opening looks just like a wrong arm in the opening. This is
    # low, so that the likelier story moves one turn and not the whole game, and high enough to be asked.
    first_reply: float = 0.0002
    passes: float = 0.005  # once the bag is empty; on so large a board, nearly every tile fits somewhere
    hidden_turn: float = 0.6  # or seems to; times the share of places beside the board that are out of sight

    # The shape of a turn, as log odds. People take the most points that they see.
    by_tiles: tuple[float, ...] = (0, -1.6, 0.1, 1.3, 1.1, 0.4, 0.1)
    by_points: tuple[tuple[float, float], ...] = (  # as a share of what such a hand usually scores here
        (0.3, -3.4),
        (0.5, -1.6),
        (0.7, -0.3),
        (1.0, 0.9),
        (1.4, 1.8),
        (2.0, 2.0),
    )
    opening_tile: float = 0.9  # for each, since the largest group opens
    singles: tuple[float, int] = (0.25, 8)  # the share of turns with one tile, until so many turns say more
    lone_opening: float = -3.0  # few hands hold no two tiles that match
    short_hand: float = 0.33  # for a single tile, with each tile that the hand lacks
    missed_points: float = 0.16  # the same tiles would have scored more elsewhere
    misses: tuple[float, int] = (0.15, 8)  # the share of turns that do so, until so many turns say more
    may_grow: float = 1.4  # the least for a turn that is not over: about what a usual one comes to
    first_usual: float = 3.0  # the usual points at first
    usual_follows: float = 0.25  # the weight of each turn in them

    # Slips.
    foul: float = 0.02  # a line gets a duplicate or a mismatch
    two_lines: float = 0.02  # for each tile that lies, for a while, outside the turn's line
    unfinished: float = 0.05  # the far tile is laid before the near one
    stands: float = 0.01  # play goes on over any of these three
    bridged: float = 0.3  # a gap is filled by a tile that the camera cannot see
    miscounted_bag: float = 0.002  # a player lays more than they should hold, or plays on after the end
    break_at_the_end: float = 0.03  # with the bag empty, the table falls still though nobody has gone out
    tried_elsewhere: float = 0.15  # a tile that is tried does not go on the turn's line
    try_in_vain: float = 0.005  # a player tries a tile, and then lays none
    false_try: float = 0.001  # a tile seemed to land and leave, and was no part of any turn

    # An arm reaches to the bag.
    draw: Spread = Spread(1, 4, 0.7)  # noqa: RUF009  # the pause after the turn's last tile
    late_draw: float = 0.3  # the next player has begun already
    false_draw: float = 0.0015  # it is no draw, nor a trade; for each second

    # Turns that were typed as points.
    miscount: float = 0.02  # the number is off by one
    miscount_falls: float = 0.75  # factor for each further point
    in_its_line: float = 0.05  # it was miscounted, and the next turn went on in the very same line
    never_seen: float = 0.002  # the camera sees later turns, and not this one
    not_yet_in_photo: float = 0.005  # the photo is older than what was typed

    # Photos.
    skipped_photo: float = 0.003  # for each new turn in one photo after the first
    skipped_while_typing: float = 0.03  # the same, at a table that types turns too
    misplaced_in_photo: float = 1e-5  # low, so that tiles which can be several legal turns are no foul

    # Pauses. The two habits are what a table is assumed to do, until that many tiles of its play say more.
    next_tile: Spread = Spread(1, 2.2, 0.5)  # noqa: RUF009
    long_think: Spread = Spread(1, 16, 0.8)  # noqa: RUF009
    next_turn: Pause = (Spread(0.17, 3, 0.5), Spread(0.83, 14, 0.7))  # a quick reply, or a usual one
    after_a_trade: Spread = Spread(0.8, 30, 0.5)  # noqa: RUF009  # the other trades hold nobody up
    any_pause: float = 0.001  # for each e-fold of time: a doorbell can ring at any moment
    piecemeal: tuple[float, int] = (0.75, 3)  # a turn's further tile lands by itself
    thinks: tuple[float, int] = (0.1, 12)  # it comes after a long think
    thinks_in_the_opening: float = 0.25  # as often: those tiles were chosen before the game began
    orders: float = 1.6  # in how many orders each further tile of a hidden turn may have been laid

    # Arms, against a player's seat.
    side_spread: float = 16  # degrees, until the seat's own arms say more
    other_hand: tuple[float, float] = (0.15, 50)  # the share of arms that differ more, and by how much
    other_side: float = 0.01  # the share that come from anywhere
    tint_spread: float = 0.2  # of a sleeve's colour, as a log ratio, until its own arms say more
    shade_spread: float = 0.3  # of its brightness
    sleeve_range: tuple[float, float] = (0.35, 0.6)  # the same two among all people's sleeves
    other_sleeve: float = 0.2  # bare skin shows, or a shadow falls on it; high, so that the side counts more
    stray: float = 0.01  # one tile is put down to an arm that was only passing; at least
    helped: float = 0.008  # a whole turn is laid by an arm that is not the player's usual one
    shared_seat: float = 0.04  # a player's arms look like another player's
    fading: float = 0.88  # the weight of each older turn in a seat, since people shift their chairs

    # Probabilities that the pad's totals are wrong, from which the table is asked.
    worth_asking: float = 0.04
    unclear_photo: float = 0.15  # the same, for a photo that shows typed turns
    worth_offering: float = 0.01  # from which another story is one of the answers


ODDS = Odds()
QUIET = 7.0  # seconds without a change, after which a move is written down, unless the table sets others


def tempo(quiet: float) -> float:
    """The factor on all pauses. A table that sets a long quiet time is slow, but seldom that slow."""
    return math.sqrt(quiet / QUIET)


def odds_ratio(habit: tuple[float, int], turns: Sequence[bool]) -> float:
    """By how much these turns raise the odds of a habit. It has an assumed share, and the weight of that."""
    assumed, weight = habit
    share = (sum(turns) + assumed * weight) / (len(turns) + weight)
    return share / (1 - share) * (1 - assumed) / assumed
