"""Adds a mishap to a script: when it happens, and what people do about it. The game stays the same."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import dist
from random import Random

from lab.simulator.habits import seconds
from lab.simulator.script import Action, HiddenSpell, Incident, Mishap, Reach, Script
from scorer.rules.moves import largest_group
from scorer.tiles import Cell, neighbors

WHEN = (0.2, 0.6)  # the part of a game's placing turns in which a mishap begins
LEAST_TURNS = 4  # placing turns: two before a mishap, one in it and one after it
BREAK = 4.0  # seconds that play stops for, while somebody moves a carton or the camera
CLEAR = 3.0  # seconds between a mishap and a spell in which the camera sees nothing

KNOCKED_TILES = 3
KNOCK_TIME, PUT_BACK_TIME = 0.4, 0.9  # seconds for which the hand stays
LIES_ASKEW = (4, 15)  # seconds
PUT_BACK_EVERY = 1.7  # seconds from one tile to the next
CARTON_TURNS, OUTGROWN_TURNS, PHONE_TURNS = 4, 3, 1  # placing turns for which each lasts
SIDE_BY_SIDE = 48  # degrees between two who sit on one sofa
SORTING_TIME = 25.0  # seconds by which the opening is later


def with_mishap(script: Script, mishap: Mishap, seed: int) -> Script:
    """`film_of` then shows it. A script has one mishap at most."""
    if script.incident or len(_placing(script)) < LEAST_TURNS:
        raise ValueError(f"A mishap needs a script that has none yet, and {LEAST_TURNS} turns with tiles.")
    return WRITERS[mishap](script, Random(seed))


def _knock_tiles(script: Script, rng: Random) -> Script:
    turn = rng.choice(_stretches(script, 1))[0]
    player, at = script.game.turns[turn].player, _end_before(script, turn) + BREAK
    cells = _exposed(list(script.game.before_turn(turn).board), rng)
    first = at + seconds(LIES_ASKEW, rng)
    reaches = [
        Reach(Action.KNOCK, player, turn - 1, at, KNOCK_TIME, cells),
        *(
            Reach(Action.STRAIGHTEN, player, turn - 1, first + count * PUT_BACK_EVERY, PUT_BACK_TIME, (cell,))
            for count, cell in enumerate(cells)
        ),
    ]
    script = _delayed(script, turn, reaches[-1].until + BREAK)
    script = replace(script, acts=_in_order([*script.acts, *reaches]))
    return _with_incident(script, Incident(Mishap.KNOCKED, at, reaches[-1].until, player))


def _exposed(board: list[Cell], rng: Random) -> tuple[Cell, ...]:
    """A tile at the end of a line, and those nearest to it."""
    end = min(board, key=lambda cell: (sum(near in board for near in neighbors(cell)), rng.random()))
    return tuple(sorted(board, key=lambda cell: dist(cell, end))[:KNOCKED_TILES])


def _put_down_carton(script: Script, rng: Random) -> Script:
    return _lasting(script, Mishap.CARTON, rng.choice(_stretches(script, CARTON_TURNS)))


def _outgrow_picture(script: Script, rng: Random) -> Script:
    def growth(turns: Sequence[int]) -> float:
        old = script.game.before_turn(turns[0]).board
        new = [cell for turn in turns for cell, _ in script.game.turns[turn].tiles]
        return max(
            max(way * cell[axis] for cell in new) - max(way * cell[axis] for cell in old)
            for axis in (0, 1)
            for way in (-1, 1)
        )

    return _lasting(script, Mishap.OUTGROWN, max(_stretches(script, OUTGROWN_TURNS), key=growth))


def _take_phone(script: Script, rng: Random) -> Script:
    return _lasting(script, Mishap.PHONE_TAKEN, rng.choice(_stretches(script, PHONE_TURNS)))


def _bare_arms(script: Script, rng: Random) -> Script:
    people = [replace(person, sleeve=script.people[0].sleeve) for person in script.people]
    mover = rng.randrange(len(people))
    people[mover] = replace(people[mover], side=(people[mover - 1].side + SIDE_BY_SIDE) % 360)
    return replace(script, people=tuple(people), incident=Incident(Mishap.BARE_ARMS, 0, script.length))


def _sort_hand(script: Script, rng: Random) -> Script:
    others = [player for player in range(len(script.people)) if player != script.game.first]
    player = max(others, key=lambda player: (len(largest_group(script.dealt[player])), rng.random()))
    script = _delayed(script, 0, script.reaches[0].at + SORTING_TIME)
    return replace(script, incident=Incident(Mishap.SORTED_HAND, 0, script.length, player))


WRITERS: dict[Mishap, Callable[[Script, Random], Script]] = {
    Mishap.KNOCKED: _knock_tiles,
    Mishap.CARTON: _put_down_carton,
    Mishap.OUTGROWN: _outgrow_picture,
    Mishap.PHONE_TAKEN: _take_phone,
    Mishap.BARE_ARMS: _bare_arms,
    Mishap.SORTED_HAND: _sort_hand,
}


def _placing(script: Script) -> list[int]:
    return [index for index, turn in enumerate(script.game.turns) if turn.tiles]


def _stretches(script: Script, length: int) -> list[list[int]]:
    """The runs of placing turns that a mishap may last for. They are shorter in a short game."""
    turns = _placing(script)
    first, last = (max(2, round(share * len(turns))) for share in WHEN)
    return [turns[:-1][start : start + length] for start in range(first, last + 1)]


def _lasting(script: Script, mishap: Mishap, turns: Sequence[int]) -> Script:
    """Play goes on during the mishap, and stops for a moment when it begins and when it ends."""
    at = _end_before(script, turns[0]) + BREAK
    script = _delayed(script, turns[0], at + BREAK)
    until = _end_before(script, turns[-1] + 1) + BREAK
    return _with_incident(_delayed(script, turns[-1] + 1, until + BREAK), Incident(mishap, at, until))


def _end_before(script: Script, turn: int) -> float:
    """The time at which the last action of the earlier turns ends."""
    return max(reach.until for reach in script.reaches if reach.turn < turn)


def _delayed(script: Script, turn: int, earliest: float) -> Script:
    """The script with this turn and all later ones postponed, so that none begins before that time."""
    start = min(reach.at for reach in script.reaches if reach.turn >= turn)
    delay = max(0, earliest - start)
    acts: list[Reach | HiddenSpell] = [
        *(replace(one, at=one.at + delay) if one.turn >= turn else one for one in script.reaches),
        *(
            HiddenSpell(one.at + delay, one.until + delay) if one.at >= start else one
            for one in script.spells
        ),
    ]
    fouls = (
        replace(foul, at=foul.at + delay, until=foul.until + delay) if foul.turn >= turn else foul
        for foul in script.fouls
    )
    return replace(script, acts=_in_order(acts), fouls=tuple(fouls), length=script.length + delay)


def _with_incident(script: Script, incident: Incident) -> Script:
    """The script with the incident, and without the hidden spells that overlap it."""
    acts = (
        act
        for act in script.acts
        if isinstance(act, Reach) or act.until < incident.at - CLEAR or act.at > incident.until + CLEAR
    )
    return replace(script, acts=tuple(acts), incident=incident)


def _in_order(acts: Sequence[Reach | HiddenSpell]) -> tuple[Reach | HiddenSpell, ...]:
    return tuple(sorted(acts, key=lambda act: act.at))
