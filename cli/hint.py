"""`qwirkle hint`: the best moves for a hand."""

from dataclasses import dataclass
from functools import partial

import click
import rich
from rich.text import Text

from cli.cases import answer_cases
from cli.terminal import board_picture, tile_text
from scorer.coach import Hint, Swap, best_moves, swap
from scorer.formats.parsing import Case, parse_hand, required, whole_number
from scorer.formats.serial import Json, move_json, tile_json
from scorer.tiles import Board


@dataclass(frozen=True, slots=True)
class Advice:
    board: Board
    hints: tuple[Hint, ...]
    swap: Swap | None


@click.command("hint")
@click.argument("file")
@click.option("--top", type=click.IntRange(1, 100_000), default=10, show_default=True, help="How many moves.")
@click.option("--all", "every", is_flag=True, help="List every legal move.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each case.")
def command(file: str, top: int, every: bool, as_json: bool) -> None:
    """Find the best moves for the hands in a JSON file.

    FILE holds a case or a list of cases, each {"variant": ..., "board": [...], "hand": [...]}.
    Give - to read standard input.
    """
    answer_cases(file, partial(advise, count=None if every else top), to_json if as_json else None, show)


def advise(case: Case, count: int | None) -> Advice:
    hand = parse_hand(required(case.fields, "hand"))
    bag = max(0, whole_number(case.fields["bag"], "bag")) if "bag" in case.fields else None
    hints = best_moves(case.board, hand, case.variant, count, bag)
    return Advice(
        case.board, hints, swap(case.board, hand, case.variant, bag) if hand and not hints else None
    )


def to_json(advice: Advice) -> Json:
    answer: Json = {
        "moves": [
            {"tiles": move_json(hint.tiles), "points": hint.points, "notes": list(map(str, hint.notes))}
            for hint in advice.hints
        ]
    }
    if stuck := advice.swap:
        answer["stuck"] = {
            "advice": str(stuck.advice),
            "give": list(map(tile_json, stuck.give)),
            "keep": list(map(tile_json, stuck.keep)),
        }
    return answer


def show(advice: Advice) -> None:
    best = dict(advice.hints[0].tiles) if advice.hints else {}
    rich.print(board_picture({**advice.board, **best}, best))
    for hint in advice.hints:
        tiles = (Text.assemble(tile_text(tile), f"{x},{y} ") for (x, y), tile in hint.tiles)
        rich.print(Text.assemble((f"{hint.points:>3} ", "bold"), *tiles, " ".join(map(str, hint.notes))))
    if stuck := advice.swap:
        give, keep = map(tile_text, stuck.give), map(tile_text, stuck.keep)
        rich.print(Text.assemble(f"{stuck.advice} ", *give, " Keep: " if stuck.keep else "", *keep))
    rich.print()
