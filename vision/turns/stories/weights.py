"""How likely one turn is: for its arms, its tiles and points, and its faults. All are logarithms."""

import math
from collections import Counter
from collections.abc import Set
from functools import lru_cache
from itertools import pairwise

from scorer.rules.referee import Reason
from scorer.tiles import HAND_SIZE, Cell, rim
from vision.turns.odds import Odds
from vision.turns.stories.seats import weigh_arms
from vision.turns.stories.starting_point import StartingPoint
from vision.turns.stories.story import Laying, Story

UNFINISHED = frozenset({Reason.GAP, Reason.NOT_CONNECTED})
MISPLACED = UNFINISHED | {Reason.NOT_IN_ONE_LINE}


def with_turn(story: Story, turn: Laying, starting_point: StartingPoint, finished: bool = False) -> Story:
    """The story with this as its last turn, and weighed for it."""
    odds = starting_point.odds
    weight = weigh_arms(turn.arms, turn.player, story.seats, odds)
    if turn.cells:
        weight += _weigh_points(turn, story, starting_point, finished)
        weight += math.log(
            odds.bridged
            if is_bridged(turn, starting_point.obscured)
            else _chance_of_faults(turn, finished, odds)
        )
        weight += math.log(odds.miscounted_bag) if len(turn.cells) > story.held_by(turn.player) else 0
    return story._replace(turn=turn, weight=weight, score=story.score + weight - story.weight)


def is_bridged(turn: Laying, unseen: Set[Cell]) -> bool:
    """Whether the turn is illegal only for want of a tile that may lie unseen."""
    if not unseen or turn.verdict.legal:
        return False
    return set(turn.verdict.reasons) <= UNFINISHED and not unseen.isdisjoint(rim(turn.cells))


def _chance_of_faults(turn: Laying, finished: bool, odds: Odds) -> float:
    if turn.verdict.legal:
        return 1
    reasons, chance = set(turn.verdict.reasons), odds.stands if finished else 1.0
    if turn.photographed and reasons & MISPLACED:
        chance *= odds.misplaced_in_photo
    elif Reason.NOT_IN_ONE_LINE in reasons:
        in_line = max(max(Counter(axis).values()) for axis in zip(*turn.cells, strict=True))
        chance *= odds.two_lines ** (len(turn.cells) - in_line)
    elif reasons & UNFINISHED:
        chance *= odds.unfinished
    return chance * (odds.foul if reasons - MISPLACED else 1)


def _weigh_points(turn: Laying, story: Story, starting_point: StartingPoint, finished: bool) -> float:
    """A turn that is not finished may yet make more of them."""
    odds, opening = starting_point.odds, not starting_point.board and not story.ended
    count, points, held = len(turn.cells), turn.points, story.held_by(turn.player)
    usual = max(2, story.usual * (held + 2) / (HAND_SIZE + 2))  # a smaller hand scores less
    shape = _weigh_shape(count, points, usual, opening and not turn.fills, odds) if turn.verdict.legal else 0
    if count == 1:
        shape += starting_point.singles + odds.short_hand * (HAND_SIZE - held) + odds.lone_opening * opening
    if not turn.fills:
        return shape if finished else max(shape, odds.may_grow)
    # The typed points are given, so only a turn that differs from them can be unlikely for its points.
    typed = turn.fills.points
    weight = shape - _weigh_shape(2, typed, usual, False, odds) if turn.verdict.legal else 0
    if points != typed:
        weight += math.log(odds.miscount * odds.miscount_falls ** min(abs(typed - points) - 1, 12))
    return weight if finished or points >= typed else max(weight, 0)


@lru_cache(maxsize=1024)
def _weigh_shape(tiles: int, points: int, usual: float, opening: bool, odds: Odds) -> float:
    curve = odds.by_points
    share = min(max(points / usual, curve[0][0]), curve[-1][0])
    (low, worse), (high, better) = next(pair for pair in pairwise(curve) if share <= pair[1][0])
    by_points = worse + (better - worse) * (share - low) / (high - low)
    return odds.by_tiles[min(tiles, HAND_SIZE)] + by_points + odds.opening_tile * tiles * opening
