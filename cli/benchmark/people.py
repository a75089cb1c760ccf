"""How often the turn engine ends a whole game with the true pad: simulated people, and no pixels."""

from typing import NamedTuple

from scorer.game.game import Game
from scorer.tiles import Cell
from vision.render.people.script import write_script
from vision.render.people.witness import changes_of
from vision.turns.changes import Change, Landed, Lifted, Linked, Waited, Whose
from vision.turns.engine import Engine
from vision.turns.outlook import Answer, Kind, Prompt

ANSWERS = 2
LINGERING = 120  # seconds for which the table stays as it is after the last tile


class Ending(NamedTuple):
    """How one game ended."""

    exact: bool  # every placing turn with its tiles, player, points and bonus
    wrong: bool  # the totals
    asking: bool  # a question is open
    questions: int


class Table:
    """An engine with its pad, and people who answer up to some number of questions truthfully."""

    def __init__(self, truth: Game, answers: int) -> None:
        self.engine = Engine.start(Game.new(truth.players, truth.variant, truth.first))
        self.asked: set[str] = set()
        self._turns = {cell: turn for turn in truth.turns for cell, _ in turn.tiles}
        self._answers = answers

    def sees(self, change: Landed | Lifted | Waited) -> None:
        while self.engine.outlook.due <= change.at:
            self._tell(Waited(self.engine.outlook.due))
        self._tell(change)

    def _tell(self, change: Change) -> None:
        self.engine = self.engine.take(change, self.engine.game)[0]
        if question := self.engine.outlook.question:
            self.asked.add(question.key)
            if self._answers and (answer := self._true_answer(question)):
                self._answers -= 1
                self._tell(answer.said[0])

    def _true_answer(self, question: Prompt) -> Answer | None:
        def true(answer: Answer) -> bool:
            match answer.said[0]:
                case Whose(player, (_, _) as cell):
                    return self._player(cell) == player
                case Linked(cell, other, together):
                    return (self._turns.get(cell) is self._turns.get(other)) == together
            return False

        return next(filter(true, question.answers), None) if question.kind is Kind.WHOSE else None

    def _player(self, cell: Cell) -> int | None:
        return self._turns[cell].player if cell in self._turns else None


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


def simulate(seed: int, unknown: float = 0.1, wrong: float = 0.02) -> tuple[Ending, Ending]:
    """The game at a table that never answers, and at one that answers two questions."""
    script = write_script(seed)
    changes = changes_of(script, seed, unknown, wrong)
    mute = Table(script.game, 0)
    helpful = Table(script.game, ANSWERS)
    for change in (*changes, Waited(changes[-1].at + LINGERING)):
        mute.sees(change)
        if mute.asked:
            helpful.sees(change)
        else:  # until the first question, the two are one
            helpful.engine = mute.engine
    return _ending(mute, script.game), _ending(helpful, script.game)


def _ending(table: Table, truth: Game) -> Ending:
    game = table.engine.game
    return Ending(
        placing_turns(game) == placing_turns(truth),
        game.totals != truth.totals,
        table.engine.outlook.question is not None,
        len(table.asked),
    )
