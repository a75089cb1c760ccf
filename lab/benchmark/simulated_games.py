"""How often the turn engine ends a whole game with the true pad: simulated people, and no pixels."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import accumulate, groupby
from random import Random
from typing import NamedTuple

from lab.simulator.camera_reports import Report, changes_of
from lab.simulator.habits import USUAL, Habits
from lab.simulator.script_writer import write_script
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.game.table import Turn
from scorer.tiles import Cell
from vision.turns.changes import Change, Edited, Waited
from vision.turns.engine import Engine
from vision.turns.evidence.open_turns import cells_of
from vision.turns.prompts import Kind, Prompt
from vision.turns.stories.story import Laying
from vision.turns.writing import retell_turns

LATEST = 3  # rounds after which a wrong turn is noticed, at most
LINGERING = 120  # seconds for which the table stays as it is after the last tile


class GameReport(NamedTuple):
    """How one game ended."""

    exact: bool  # every placing turn with its tiles, player, points and bonus
    silent: bool  # some turns are wrong, and no question ever marked a tile of them
    questions: int
    corrections: int = 0  # that people made by themselves
    spoiled: int = 0  # settled turns that were right, until a true answer or correction


class MuteTable:
    """An engine with its pad. Somebody has tapped who opens, and nobody touches the screen again."""

    def __init__(self, truth: Game) -> None:
        self.truth = truth
        self.engine = Engine.start(Game.new(truth.players, truth.variant, truth.first))
        self._true = _outlines(truth.turns).keys()
        self.asked: dict[str, set[Cell]] = {}  # the tiles that each question has marked

    @property
    def game(self) -> Game:
        return self.engine.game

    def sees(self, change: Report | Waited) -> None:
        while self.engine.feedback.due <= change.at:
            self.tell(Waited(self.engine.feedback.due))
        self.tell(change)

    def tell(self, change: Change, *entered: Event) -> None:
        self.engine = self.engine.take(change, self.game.apply(*entered))[0]
        for prompt in self.engine.feedback.prompts:
            if prompt.kind.asks:
                self.asked.setdefault(prompt.key, set()).update(prompt.cells)

    def wrong_runs(self, game: Game) -> Iterator[list[Turn]]:
        """The placing turns that are not as they were played, those in a row together."""
        runs = groupby(_outlines(game.turns).items(), lambda item: item[0] in self._true)
        return ([turn for _, turn in run] for right, run in runs if not right)

    def ending(self) -> GameReport:
        exact, marked = (
            placing_turns(self.game) == placing_turns(self.truth),
            set().union(*self.asked.values()),
        )
        runs = list(self.wrong_runs(self.game))
        silent = (
            any(cells_of(run).isdisjoint(marked) for run in runs)
            if runs
            else not exact and not self.engine.feedback.question
        )
        return GameReport(exact, silent, len(self.asked))


class HelpfulTable(MuteTable):
    """It answers every question truly, and corrects a wrong turn when it notices."""

    def __init__(self, truth: Game, seed: int) -> None:
        super().__init__(truth)
        self.has_helped = False
        self._corrections = self._spoiled = 0
        rng = Random(seed)
        # How many tiles lie on the table when somebody looks again at each turn.
        laid = [len(cells_of(truth.turns[: at + 1])) for at in range(len(truth.turns))]
        late = (at + rng.randint(1, LATEST * len(truth.players)) for at in range(len(laid)))
        self._noticed = {
            cell: laid[min(at, len(laid) - 1)]
            for turn, at in zip(truth.turns, late, strict=True)
            for cell, _ in turn.tiles
        }

    def sees(self, change: Report | Waited) -> None:
        before = self.game
        super().sees(change)
        if self.game is not before:
            self._look_at_the_pad()

    def _look_at_the_pad(self) -> None:
        for question in [one for one in self.engine.feedback.prompts if one.kind is Kind.TURNS][:1]:
            self._answer(question)
        for run in list(self.wrong_runs(self.game))[:1]:
            if len(self.game.board) >= min(self._noticed.get(cell, 0) for cell in cells_of(run)):
                self._correct(run)

    def ending(self) -> GameReport:
        for _ in self.truth.turns:  # at the end, nothing is left for later
            if self.engine.feedback.question or any(self.wrong_runs(self.game)):
                self._look_at_the_pad()
        return super().ending()._replace(corrections=self._corrections, spoiled=self._spoiled)

    def _answer(self, question: Prompt) -> None:
        """With the answer after which the marked tiles are in their true turns, if there is one."""
        for answer in question.answers:
            after, marked = self.game.apply(*answer.events), set(question.cells)
            if marked <= after.board.keys() and all(
                cells_of(run).isdisjoint(marked) for run in self.wrong_runs(after)
            ):
                self._say(answer.events, answer.said)
                return

    def _correct(self, run: list[Turn]) -> None:
        """In one step, as the pad's dialog does it. A turn that is still being laid is left for later."""
        turns, cells = self.game.turns, cells_of(run)
        true = [turn for turn in self.truth.turns if cells & cells_of([turn])]
        if cells_of(true) == cells:
            told = [Laying(turn.player, cells_of([turn])) for turn in true]
            self._corrections += 1
            self._say([retell_turns(self.game, turns.index(run[0]), turns.index(run[-1]), told)], ())

    def _say(self, events: Sequence[Event], said: Sequence[Change]) -> None:
        self.has_helped = True
        right = self._true & _outlines(self.game.turns[: self.engine.evidence.settled]).keys()
        for at, change in enumerate(said or [Edited()]):
            self.tell(change, *(() if at else events))
        self._spoiled += len(right - _outlines(self.game.turns).keys())


def placing_turns(game: Game) -> list[tuple[int, int, int, list[object]]]:
    return [
        (
            turn.player,
            turn.points,
            turn.bonus,
            [tile for _, tile in sorted(turn.tiles, key=lambda laid: laid[1])],
        )
        for turn in game.turns
        if turn.tiles
    ]


def simulate(seed: int, habits: Habits = USUAL) -> tuple[GameReport, GameReport]:
    """The game at a table that never touches the screen, and at one that helps."""
    script = write_script(seed, habits)
    reports = changes_of(script, seed)
    mute, helpful = MuteTable(script.game), HelpfulTable(script.game, seed)
    for change in (*reports, Waited(reports[-1].at + LINGERING)):
        helpful.sees(change)
        if helpful.has_helped:
            mute.sees(change)
        else:  # until then, the two are one
            mute.engine, mute.asked = helpful.engine, deepcopy(helpful.asked)
    return mute.ending(), helpful.ending()


def _outlines(turns: Sequence[Turn]) -> dict[object, Turn]:
    """The placing turns, by all that must be right: who laid which tiles when, and for how many points."""
    placing = [turn for turn in turns if turn.tiles]
    laid = accumulate(len(turn.tiles) for turn in placing)
    return {
        (turn.player, turn.points, frozenset(turn.tiles), count): turn
        for turn, count in zip(placing, laid, strict=True)
    }
