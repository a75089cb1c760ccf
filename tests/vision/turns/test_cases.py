"""Plays `cases.txt`, which explains its own words."""

import re
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import pytest

from scorer.game.corrections import give_turn
from scorer.game.events import (
    Agree,
    Correct,
    Delete,
    End,
    Insert,
    Join,
    Leave,
    Place,
    Points,
    Redo,
    Rename,
    Trade,
    Undo,
)
from scorer.game.house_rules import HouseRules
from scorer.game.pad import joins
from scorer.tiles import VARIANTS
from tests.vision.tables import column, row, tile
from tests.vision.turns.table import Table
from vision.turns.changes import (
    Arm,
    Closed,
    Drew,
    Landed,
    Lifted,
    Named,
    Obscured,
    Paced,
    Photographed,
    Seen,
    Whose,
)

BLOCKS = (Path(__file__).parent / "cases.txt").read_text(encoding="utf-8").split("\n\n")
CASES = {block.splitlines()[0]: block.splitlines()[1:] for block in BLOCKS if not block.startswith("#")}
SLEEVES = {"red": (40, 40, 200), "blue": (200, 80, 30), "green": (50, 160, 50)}
NEXT_TILE, NEXT_TURN = 2, 13  # seconds


def cell_at(word):
    return tuple(map(int, word.split(",")))


def sights(words):
    """`r1 r2 > 0,0 & b1|g1 v 0,1`: tiles in a row or a column from a cell. Two names are a doubt."""
    found = []
    for names, way, start in re.findall(r"([^&>v]+) ([>v]) (\S+)", words):
        guesses = [name.rstrip("?").split("|") for name in names.split()]
        cells = (row if way == ">" else column)(" ".join(one[0] for one in guesses), *cell_at(start))
        for cell, one, name in zip(cells, guesses, names.split(), strict=True):
            odds = (0.83,) if name.endswith("?") else (0.99,) if len(one) == 1 else (0.55, 0.35)
            found.append(Seen(cell, tuple(zip(map(tile, one), odds, strict=True)), sum(odds)))
    return found


def stairs(up=False):
    """Single tiles of 2 points each, down and to the left of the opening, or up and to the right."""
    for step in count():
        color, shape = "bgyopr"[step // 2 % 6], ("234561" if up else "134562")[(step + 1) // 2 % 6]
        x, y = -((step + 1) // 2), step // 2 + 1
        yield f"{color}{shape} > {1 - x},{-y}" if up else f"{color}{shape} > {x},{y}"


class Case(Table):
    def __init__(self, players="Ann Ben", variant="classic", **rules):
        super().__init__(players.split(), VARIANTS[variant], HouseRules(**rules))
        sides = zip(self.game.players, (180, 60, -60), SLEEVES.values(), strict=False)
        self.arms = {"Somebody": None} | {name: Arm(side, sleeve) for name, side, sleeve in sides}
        self.stairs = stairs()
        self.photographed = {}  # what lies on the table, as photos have shown it; None where a tile has gone

    def take_photo(self, hidden):
        board, lying = self.game.board, self.photographed
        lifted = tuple(
            cell
            for cell, seen in lying.items()
            if cell in board and not (seen and board[cell] in dict(seen.odds))
        )
        tiles = tuple(seen for cell, seen in lying.items() if seen and (cell in lifted or cell not in board))
        self.tell(Photographed(tiles, lifted, hidden))

    def do(self, line):
        match line.split():
            case ["players", *names]:
                self.__init__(" ".join(names))
            case ["cubes"]:
                self.__init__(variant="cubes")
            case ["cubes", "with", "free", "rolls"]:
                self.__init__(variant="cubes", reroll_ends_turn=False)
            case ["play", "to", points]:
                self.__init__(play_to=int(points))
            case ["head", "starts", *points]:
                self.__init__(head_starts=tuple(map(int, points)))
            case [name, "sits", "at", side, "in", sleeve]:
                self.arms[name] = Arm(int(side), SLEEVES[sleeve])
            case [name, "lays", *words]:
                for seen in sights(" ".join(words)):
                    self.wait(NEXT_TILE)
                    self.tell(Landed((seen,), self.now - 1, self.now, self.arms[name]))
            case ["scattered"]:
                self.stairs = chain.from_iterable(zip(stairs(), stairs(up=True), strict=True))
            case ["opening"]:
                self.do("Ann lays r1 r2 > 0,0")
                self.wait(NEXT_TURN)
            case [name, "begins"]:
                self.do(f"{name} lays {next(self.stairs)}")
            case ["then", *names]:
                for name in names:
                    self.do(f"{name} lays {next(self.stairs)}")
                    self.wait(NEXT_TURN)
            case ["after", seconds, "hidden", *words]:
                self.wait(int(seconds))
                self.tell(Landed(tuple(sights(" ".join(words))), self.now - int(seconds), self.now))
            case ["cannot", "see", *cells]:
                self.tell(Obscured(tuple(map(cell_at, cells)), self.now))
                self.hidden_since = self.now
            case ["uncovered", *words]:
                self.tell(Landed(tuple(sights(" ".join(words))), self.hidden_since, self.now))
                self.tell(Obscured((), self.now))
            case [name, "draws"]:
                self.wait(NEXT_TILE)
                self.tell(Drew(self.now, self.arms[name]._replace(sleeve=None, stray=0.1)))
            case [name, "joins", "after", other]:
                self.enter(Join(name, self.game.players.index(other)))
            case [name, "leaves"]:
                self.enter(Leave(self.game.players.index(name)))
            case ["agree", "on", *points]:
                self.enter(Agree(tuple(map(int, points))))
            case ["rename", name]:
                self.enter(Rename(self.game.players.index(name), "Dora"))
            case ["delete", number]:
                self.enter(Delete(int(number) - 1, shift=False))
            case ["insert", points, "before", number]:
                self.enter(Insert(int(number) - 1, Points(int(points))))
            case ["give", number, "to", name]:
                self.enter(give_turn(self.game, int(number) - 1, self.game.players.index(name)))
            case ["keep"]:
                self.kept = self.game.turns
            case ["lift", *cells]:
                self.wait(NEXT_TILE)
                self.tell(Lifted(tuple(map(cell_at, cells)), self.now))
            case ["photo", *words]:
                lifted = tuple(cell_at(word[5:]) for word in words if word.startswith("gone:"))
                new = sights(" ".join(word for word in words if ":" not in word))
                self.photographed = {**self.photographed, **dict.fromkeys(lifted)} | {
                    one.cell: one for one in new
                }
                self.take_photo(tuple(cell_at(word[4:]) for word in words if word.startswith("cut:")))
            case ["wait", seconds]:
                self.wait(float(seconds))
            case ["restart"]:
                self.restart()
            case ["tap", *label]:
                self.tap(" ".join(label))
            case ["close"]:
                self.tell(Closed(self.prompts[0].key))
            case ["total", name]:
                self.tell(Whose(self.game.players.index(name)))
            case ["quiet", seconds]:
                self.tell(Paced(int(seconds)))
            case ["name", cell, "as", name]:
                named = Named(cell_at(cell), tile(name))
                self.enter(Correct(named.cell, named.tile)) if named.cell in self.game.board else self.tell(
                    named
                )
            case ["join", first, second, "next", name]:
                answer = next(prompt for prompt in self.prompts if prompt.kind == "join").answers[0]
                given = {"totals": (int(first), int(second)), "next": self.game.players.index(name)}
                self.enter(replace(answer.events[0], **given), said=answer.said)
            case ["type", number, "for", name]:
                self.enter(Points(int(number), self.game.players.index(name)))
            case ["type", *numbers]:
                for number in numbers:
                    self.enter(Trade() if number == "trade" else Points(int(number)))
            case ["enter", *words]:
                self.enter(Place([(seen.cell, seen.tile) for seen in sights(" ".join(words))]))
            case [("undo" | "redo" | "end") as word]:
                self.enter({"undo": Undo, "redo": Redo, "end": End}[word]())
            case _:
                self.check(line)

    def check(self, line):
        game, (word, _, rest) = self.game, line.partition(": ")
        pad = ", ".join(f"{game.players[turn.player]} {turn.points}" for turn in game.turns)
        match word:
            case "pad" if rest.startswith("… "):
                assert pad[-len(rest) + 2 :] == rest[2:]
            case "pad":
                assert (pad or "empty") == rest
            case "kept":
                assert game.turns[: int(rest)] == self.kept[: int(rest)]
            case "tiles":
                assert len(game.board) == int(rest)
            case "totals":
                assert " ".join(map(str, game.totals)) == rest
            case "so far":
                assert [" ".join(map(str, join.totals)) for join in joins(game)] == [rest]
            case "says":
                assert rest in " ".join(str(prompt.message) for prompt in self.prompts)
            case "no longer says":
                assert rest not in " ".join(str(prompt.message) for prompt in self.prompts)
            case "tile":
                cell, name = rest.split(" is by ")
                assert [
                    game.players[one.player] for one in game.turns if cell_at(cell) in dict(one.tiles)
                ] == [name]
            case "open":
                assert (" ".join(one.kind for one in self.prompts if one.kind != "move") or "nothing") == rest
            case "raised":
                assert (" ".join(prompt.kind for prompt in self.raised.values()) or "nothing") == rest
            case "next":
                assert game.players[self.engine.feedback.player] == rest
            case "over":
                assert game.over == (rest == "yes")
            case _:
                raise ValueError(line)


@pytest.mark.parametrize("title", CASES)
def test_case(title):
    case = Case()
    for line in CASES[title]:
        for step in line.strip().split("; "):
            print(step)
            case.do(step)
    case.restart()
