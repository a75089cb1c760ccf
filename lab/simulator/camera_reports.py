"""What a camera would tell the turn engine about a script, without any pixels."""

from collections.abc import Iterator
from random import Random
from typing import TypeAlias

from lab.simulator.script import Action, HiddenSpell, Reach, Script
from lab.simulator.seating import varied
from scorer.tiles import Cell, Tile
from vision.turns.changes import Arm, Drew, Landed, Lifted, Seen

Report: TypeAlias = Landed | Lifted | Drew

COVERED_BEFORE = (0.2, 0.4)  # seconds for which the hand is over a cell before the tile lands
SEEN_AFTER = (0.5, 0.9)  # seconds until the cell shows again; less than lies between two tiles
SIDE_NOISE = 12  # degrees of standard deviation: either hand, and any part of the board
SLEEVE_NOISE = 12  # levels of standard deviation in each channel: folds, shadows and exposure

# Reaches to the bag, at the rates that the watcher achieves in rendered films.
BAG_IN_SIGHT = 0.4  # of games
DRAWS_TO_LEARN = 9  # that go unseen, until the bag's place is known
DRAW_SEEN = 0.8  # of the later ones
DRAW_SEEN_AFTER = 0.9  # seconds
DRAW_SIDE_NOISE = 28  # degrees of standard deviation
DRAW_STRAY = 0.1


def changes_of(
    script: Script, seed: int, unknown: float = 0.10, wrong: float = 0.02, bag_in_sight: float = BAG_IN_SIGHT
) -> list[Report]:
    """In time order, and in the true game's cells.

    A tile comes without an arm with probability `unknown`, and with another player's with `wrong`.
    """
    rng, spells = Random(seed), script.spells
    changes = [change for spell in spells for change in _after_spell(script, spell)]
    for reach in script.reaches:
        if reach.tile is None or any(spell.at < reach.at <= spell.until for spell in spells):
            continue
        at = min(
            [reach.at + rng.uniform(*SEEN_AFTER), *(spell.at for spell in spells if spell.at >= reach.at)]
        )
        if reach.action is Action.LIFT:
            changes.append(Lifted(reach.cells, at))
        else:
            since, arm = reach.at - rng.uniform(*COVERED_BEFORE), _arm(script, reach, unknown, wrong, rng)
            changes.append(Landed((_sure(reach.cells[0], reach.tile),), since, at, arm))
    changes += _draws(script, rng) if rng.random() < bag_in_sight else []
    return sorted(changes, key=lambda change: change.at)


def _draws(script: Script, rng: Random) -> Iterator[Drew]:
    for reach in [one for one in script.reaches if one.action is Action.DRAW][DRAWS_TO_LEARN:]:
        hidden = any(
            spell.at < reach.at + DRAW_SEEN_AFTER and reach.at <= spell.until for spell in script.spells
        )
        if not hidden and rng.random() < DRAW_SEEN:
            side = rng.gauss(script.people[reach.player].side, DRAW_SIDE_NOISE) % 360
            yield Drew(reach.at + DRAW_SEEN_AFTER, Arm(side, None, DRAW_STRAY))


def _after_spell(script: Script, spell: HiddenSpell) -> Iterator[Report]:
    before, after = script.board_at(spell.at).items(), script.board_at(spell.until).items()
    if gone := sorted(before - after):
        yield Lifted(tuple(cell for cell, _ in gone), spell.until)
    if new := sorted(after - before):
        yield Landed(tuple(_sure(cell, tile) for cell, tile in new), spell.at, spell.until)


def _sure(cell: Cell, tile: Tile) -> Seen:
    return Seen(cell, ((tile, 1.0),))


def _arm(script: Script, reach: Reach, unknown: float, wrong: float, rng: Random) -> Arm | None:
    luck, player = rng.random(), reach.player
    if luck < unknown:
        return None
    if luck < unknown + wrong:
        player = rng.choice([other for other in range(len(script.people)) if other != player])
    person = script.people[player]
    return Arm(rng.gauss(person.side, SIDE_NOISE) % 360, varied(person.sleeve, SLEEVE_NOISE, rng))
