"""`qwirkle check`: the referee's verdict on moves written as JSON."""

from dataclasses import dataclass

import click
import rich
from rich.text import Text

from cli.cases import answer_cases
from cli.terminal import board_picture, verdict_text
from scorer.formats.parsing import Case, parse_new_tiles, required
from scorer.formats.public_json import Json, verdict_json
from scorer.game.table import warnings
from scorer.messages import Message
from scorer.rules.referee import Verdict, judge
from scorer.tiles import Board, Move


@dataclass(frozen=True, slots=True)
class CheckedMove:
    board: Board
    move: Move
    verdict: Verdict
    warnings: tuple[Message, ...]


@click.command("check")
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each case.")
def command(file: str, as_json: bool) -> None:
    """Judge and score the moves in a JSON file.

    FILE holds a case or a list of cases, each {"variant": ..., "board": [...], "move": [...]}.
    Give - to read standard input.
    """
    answer_cases(file, check, to_json if as_json else None, show)


def check(case: Case) -> CheckedMove:
    board, move = case.board, parse_new_tiles(required(case.fields, "move"), "move")
    return CheckedMove(
        board, move, judge(board, move), warnings(board, move, case.variant, opening=not board)
    )


def to_json(checked: CheckedMove) -> Json:
    return {**verdict_json(checked.verdict), "warnings": list(map(str, checked.warnings))}


def show(checked: CheckedMove) -> None:
    marked = [cell for fault in checked.verdict.faults for cell in fault.cells] or dict(checked.move)
    rich.print(board_picture({**checked.board, **dict(checked.move)}, marked))
    rich.print(verdict_text(checked.verdict))
    for warning in checked.warnings:
        rich.print(Text(str(warning), style="yellow"))
    rich.print()
