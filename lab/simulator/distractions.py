"""Gestures and blocked views: what happens during a game without changing the board."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from lab.simulator.habits import Habits, seconds
from lab.simulator.script import REACH_TIME, Action, HiddenSpell, Reach
from scorer.game.game import Game
from scorer.tiles import Cell, rim

SOON = (1.8, 6)  # seconds between a turn's tiles and a gesture about them: the arm has been back
OWN_GESTURE = 0.7  # the share of gestures made by whoever's turn it is; the others help or check


def with_gestures(play: Sequence[Reach], game: Game, habits: Habits, rng: Random) -> list[Reach]:
    """The reaches of the game, with gestures added wherever a player has a hand free."""
    reaches = list(play)
    for gesture in _gestures(play, game, habits, rng):
        if not any(_clash(gesture, other) for other in reaches if other.player == gesture.player):
            reaches.append(gesture)
    return reaches


def _clash(one: Reach, other: Reach) -> bool:
    return one.at < other.until + 2 * REACH_TIME and other.at < one.until + 2 * REACH_TIME


def _gestures(play: Sequence[Reach], game: Game, habits: Habits, rng: Random) -> Iterator[Reach]:
    board: set[Cell] = set()
    for index, turn in enumerate(game.turns):
        touches = [reach.at for reach in play if reach.turn == index and reach.cells]
        if not touches or not turn.verdict:
            continue
        anyone = rng.randrange(len(game.players))
        player = turn.player if rng.random() < OWN_GESTURE else anyone
        stay = seconds(habits.finger_stays, rng)
        before = Reach(Action.POINT, player, index, touches[0] - stay - seconds(SOON, rng), stay)
        after = replace(before, at=touches[-1] + seconds(SOON, rng))
        if board and rng.random() < habits.points:
            yield replace(before, cells=(rng.choice(sorted(rim(board))),))
        if rng.random() < habits.straightens:
            yield replace(after, action=Action.STRAIGHTEN, cells=(rng.choice(turn.tiles)[0],))
        if rng.random() < habits.counts:
            yield replace(after, cells=max((line.cells for line in turn.verdict.lines), key=len))
        if rng.random() < habits.sorts:
            at = touches[-1] + seconds(habits.between_turns, rng)
            if at < play[-1].at:
                yield Reach(Action.SORT, anyone, index, at, seconds(habits.rummages, rng))
        board |= {cell for cell, _ in turn.tiles}


def hidden_spells(start: float, end: float, habits: Habits, rng: Random) -> Iterator[HiddenSpell]:
    """Spells that begin at random between two times, and never overlap."""
    if not habits.hidden_spells:
        return
    rate, now = habits.hidden_spells / (end - start), start
    while (now := now + rng.expovariate(rate)) < end:
        spell = HiddenSpell(now, now + seconds(habits.hidden_lasts, rng))
        yield spell
        now = spell.until + 2 * REACH_TIME
