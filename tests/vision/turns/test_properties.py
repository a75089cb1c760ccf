"""Any mix of typed turns, photos, camera changes, taps, undo and restarts."""

import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from lab.render.games import play_out
from scorer import Refusal
from scorer.game.events import Correct, Delete, Place, Points, Reassign, Redo, Trade, Undo
from scorer.tiles import ALL_TILES
from tests.vision.turns.table import Table
from vision.replay import Replay
from vision.turns.changes import Arm, Closed, Landed, Lifted, Photographed, Seen, Whose
from vision.turns.logged_game import parse_report, report_json


class Pinned(Table):
    """Checks after every change that what people entered is still there, and still theirs."""

    def __init__(self, players):
        super().__init__(players)
        self.entered = set()

    def enter(self, *events, said=()):
        before = {turn.id for turn in self.game.turns}
        if not isinstance(events[0] if events else None, Undo | Redo):
            self.entered |= (
                {turn.id for turn in self.game.apply(*events).turns} - before if not said else set()
            )
        super().enter(*events, said=said)

    def tell(self, change):
        def pinned():
            return [
                (
                    turn.id,
                    turn.player,
                    turn.points if isinstance(turn.play, Points) else replace(turn.play, player=None),
                )
                for turn in self.game.turns
                if turn.id in self.entered
            ]

        def twice():
            return {
                cell
                for cell, n in Counter(c for turn in self.game.turns for c, _ in turn.tiles).items()
                if n > 1
            }

        before, doubled = pinned(), twice()
        super().tell(change)
        assert pinned() == before
        assert twice() <= doubled


def seen(move, chance):
    return tuple(
        Seen(
            cell,
            ((tile, 0.99),) if chance.random() > 0.06 else ((tile, 0.5), (chance.choice(ALL_TILES), 0.4)),
        )
        for cell, tile in move
    )


def meddle(table, chance):
    game, prompts = table.game, table.prompts
    seat, index = chance.randrange(len(game.players)), chance.randrange(len(game.turns) + 1)
    answers = [answer for prompt in prompts for answer in prompt.answers]
    cells = sorted(table.engine.known.lying)
    match chance.choice(
        ["undo", "undo", "redo", "restart", "edit", "total", "tap", "tap", "close", "lift", "wait"]
    ):
        case "undo":
            table.enter(Undo())
        case "redo":
            table.enter(Redo())
        case "restart":
            table.restart()
        case "edit" if cells:
            correct = Correct(chance.choice(cells), chance.choice(ALL_TILES))
            table.enter(chance.choice([Delete(index), Reassign(index, seat), Trade(), correct]))
        case "total":
            table.tell(Whose(seat))
        case "tap" if answers:
            answer = chance.choice(answers)
            try:
                Table.enter(table, *answer.events, said=answer.said)
            except Refusal as refusal:
                pytest.fail(f"{answer.label} was offered, and refused: {refusal}")
        case "close" if prompts:
            table.tell(Closed(chance.choice(prompts).key))
        case "lift" if cells:
            table.tell(Lifted((chance.choice(cells),), table.now))
        case "wait":
            table.wait(100)


@pytest.mark.parametrize("seed", range(40))
def test_any_mix(seed):
    chance = random.Random(seed)
    table, unseen = Pinned(["Ann", "Ben", "Cy"][: 2 + seed % 2]), []
    for number, turn in enumerate(play_out(seed, 12).turns):
        unseen += turn.tiles
        for way in chance.sample(["type", "tiles", "photo", "camera", "camera"], chance.choice([1, 1, 2])):
            with suppress(Refusal):
                if way == "type":
                    table.enter(Points(turn.points + (chance.random() < 0.15)))
                elif way == "tiles":
                    table.enter(Place(turn.tiles))
                elif way == "photo":
                    table.tell(Photographed(seen(unseen, chance)))
                    unseen = []
                else:
                    for one in seen(unseen, chance):
                        table.wait(2)
                        arm = Arm(120 * (number % len(table.game.players)))
                        table.tell(Landed((one,), table.now - 1, table.now, arm))
                    unseen = []
            while chance.random() < 0.35:
                with suppress(Refusal):
                    meddle(table, chance)
        table.wait(chance.choice([1, 9, 20]))
    table.restart()
    start, steps = parse_report(json.loads(json.dumps(report_json(table.saved, table.log, "1"))))
    (replay := Replay(start)).add_log(steps)
    assert replay.game == table.game == table.saved.play()
