"""Two promises, over seeded mixes of camera, good and bad photos, typing, answers, edits and restarts."""

import random
from contextlib import suppress
from copy import copy

import pytest

from lab.render.games import play_out
from scorer import Refusal
from scorer.game.corrections import give_turn
from scorer.game.events import Points, Redo, Undo
from scorer.tiles import ALL_TILES, rim
from tests.vision.turns.table import Table
from vision.turns.changes import Arm, Landed, Photographed, Seen

TURNS = 9


class Evening(Table):
    """It plays a true game, each turn in one of several ways, and sometimes meddles in between."""

    def __init__(self, seed):
        super().__init__(["Ann", "Ben", "Cy"][: 2 + seed % 2])
        self.chance, self.lying, self.unfilmed = random.Random(seed), {}, []

    def twin(self):
        twin = copy(self)
        twin.chance, twin.events, twin.log = copy(self.chance), list(self.events), list(self.log)
        twin.lying, twin.unfilmed = dict(self.lying), list(self.unfilmed)
        return twin

    @property
    def pad(self):
        return [(turn.player, turn.points, sorted(turn.tiles)) for turn in self.game.turns]

    def photo(self, lying=None, hidden=()):
        lying, board = self.lying if lying is None else lying, self.game.board
        tiles = tuple(
            Seen(cell, ((tile, 0.99),)) for cell, tile in sorted(lying.items()) if cell not in board
        )
        self.tell(Photographed(tiles, tuple(cell for cell in board if cell not in {*lying, *hidden}), hidden))

    def play(self, number, turn):
        self.lying |= dict(turn.tiles)
        way = self.chance.choice(["camera", "camera", "photo", "photo", "type"])
        if way == "type":
            self.enter(Points(turn.points))
        elif way == "photo":
            self.photo()
        else:
            for cell in self.lying.keys() - self.engine.known.lying.keys():
                self.wait(2)
                arm = Arm(120 * (number % len(self.game.players)))
                self.tell(Landed((Seen(cell, ((self.lying[cell], 0.99),)),), self.now - 1, self.now, arm))
        self.wait(13)
        self.meddle()

    def meddle(self):
        question, way = (
            self.engine.feedback.question,
            self.chance.choice(["answer", "edit", "restart", "", ""]),
        )
        if way == "answer" and question and question.answers:
            self.enter(*question.answers[0].events, said=question.answers[0].said)
        elif way == "edit" and self.game.turns:
            with suppress(Refusal):
                self.enter(give_turn(self.game, self.chance.randrange(len(self.game.turns)), 0))
        elif way == "restart":
            self.restart()

    def bad_photo(self, move):
        """It is cut, doubtful or misread; or it lacks a tile or the last turn, and is undone if it scores."""
        (cell, tile), lying, version = move[-1], dict(self.lying), self.game.version
        match self.chance.choice(["cut", "doubtful", "misread", "short", "older"]):
            case "cut":
                self.photo({at: one for at, one in lying.items() if at != cell}, (cell,))
            case "doubtful":
                rest = (
                    Seen(at, ((one, 0.99),))
                    for at, one in lying.items()
                    if at not in {cell, *self.game.board}
                )
                self.tell(
                    Photographed(
                        (*rest, Seen(cell, ((tile, 0.5), (self.chance.choice(ALL_TILES), 0.4)), 0.9))
                    )
                )
            case "misread":
                self.photo(lying | {min(rim(lying)): self.chance.choice(ALL_TILES)})
            case "short":
                self.photo({at: one for at, one in lying.items() if at != cell})
            case "older":
                self.photo(
                    {
                        at: one
                        for at, one in self.game.board.items()
                        if at not in dict(self.game.turns[-1].tiles)
                    }
                )
        for _ in range(self.game.version - version):
            self.enter(Undo())


def games(seed):
    """The evening just before some turn, and the turns from there on."""
    turns, evening = [turn for turn in play_out(seed, TURNS).turns if turn.tiles], Evening(seed)
    stop = 2 + seed % (len(turns) - 3)
    for number, turn in enumerate(turns[:stop]):
        evening.play(number, turn)
    return evening, list(enumerate(turns))[stop:]


@pytest.mark.parametrize("seed", range(30))
def test_undo_then_redo_changes_nothing(seed):
    plain, later = games(seed)
    undone, steps = plain.twin(), 1 + seed % 2
    for step in [Undo()] * steps + [Redo()] * steps:
        undone.enter(step)
        undone.wait(0.1)
    assert undone.pad == plain.pad
    for evening in (plain, undone):
        evening.lying |= dict(later[0][1].tiles)
        evening.photo()
    assert undone.pad == plain.pad


@pytest.mark.parametrize("seed", range(30))
def test_a_bad_photo_and_its_retake_give_the_pad_of_the_retake_alone(seed):
    plain, later = games(seed)
    plain.photo()
    while question := plain.engine.feedback.move and plain.engine.feedback.question:
        plain.enter(*question.answers[0].events, said=question.answers[0].said)
    move = later[0][1].tiles
    plain.lying |= dict(move)
    retaken = plain.twin()
    retaken.bad_photo(move)
    for evening in (plain, retaken):
        evening.photo()
    assert retaken.pad == plain.pad
    retaken.restart()
