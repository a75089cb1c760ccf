"""Who sits where, and what they wear."""

from itertools import accumulate
from math import dist
from random import Random

from lab.render.edition import hsv
from lab.simulator.habits import Habits
from lab.simulator.script import Person

EVENNESS = 3  # shape of the gamma shares of the free room; two mostly sit roughly opposite
DISTINCT = 50  # levels of BGR distance from which two sleeves look different
ALIKE = 4  # levels a channel between two sleeves of the same cloth
DRAB = 0.3  # the share of sleeves that are grey, black or white


def seat(players: int, habits: Habits, rng: Random) -> tuple[Person, ...]:
    """The players, clockwise."""
    return tuple(map(Person, _sides(players, habits, rng), _sleeves(players, habits, rng)))


def _sides(players: int, habits: Habits, rng: Random) -> list[float]:
    shares = [rng.gammavariate(EVENNESS, 1) for _ in range(players)]
    if rng.random() < habits.side_by_side:
        shares[rng.randrange(players)] = 0
    free = 360 - players * habits.elbow_room
    gaps = [habits.elbow_room + free * share / sum(shares) for share in shares]
    return [side % 360 for side in accumulate(gaps[:-1], initial=rng.uniform(0, 360))]


def _sleeves(players: int, habits: Habits, rng: Random) -> list[tuple[int, int, int]]:
    sleeves: list[tuple[int, int, int]] = []
    while len(sleeves) < players:
        saturation = rng.uniform(0, 0.12) if rng.random() < DRAB else rng.uniform(0.25, 0.8)
        blue, green, red = map(int, hsv(rng.uniform(0, 360), saturation, rng.uniform(0.15, 0.9)))
        if all(dist((blue, green, red), other) >= DISTINCT for other in sleeves):
            sleeves.append((blue, green, red))
    if rng.random() < habits.dressed_alike:
        one, other = rng.sample(range(players), 2)
        sleeves[other] = varied(sleeves[one], ALIKE, rng)
    return sleeves


def varied(color: tuple[int, int, int], spread: float, rng: Random) -> tuple[int, int, int]:
    """The colour with noise of `spread` levels in each channel."""
    blue, green, red = (min(255, max(0, round(rng.gauss(level, spread)))) for level in color)
    return blue, green, red
