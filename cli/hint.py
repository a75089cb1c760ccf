"""`qwirkle hint`: the best moves for a hand."""

from dataclasses import dataclass
from functools import partial

import click
import rich
from rich.text import Text

from cli.cases import answer_cases
from cli.terminal import board_picture, tile_text
from scorer.coach import Exchange, Hint, PlayerView, Rolling, advise, best_moves, swap
from scorer.formats.parsing import Case, Malformed, list_of, one_of, parse_hand, required, whole_number
from scorer.formats.public_json import Json, move_json, tile_json
from scorer.messages import Message
from scorer.names import FEWEST_PLAYERS, MOST_PLAYERS

ROLLING = {rolling.replace("_", ""): rolling for rolling in Rolling}  # as `one_of` spells them


@dataclass(frozen=True, slots=True)
class CaseHints:
    case: Case
    hints: tuple[Hint, ...]
    swap: Exchange | None
    reason: Message | None = None  # of the strategy


@click.command("hint")
@click.argument("file")
@click.option("--strategy", is_flag=True, help="Rank by the chance to win, not by points, and say why.")
@click.option("--top", type=click.IntRange(1, 100_000), default=10, show_default=True, help="How many moves.")
@click.option("--all", "every", is_flag=True, help="List every legal move.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each case.")
def command(file: str, strategy: bool, top: int, every: bool, as_json: bool) -> None:
    """Find the best moves for the hands in a JSON file.

    FILE holds a case or a list of cases, each {"variant": ..., "board": [...], "hand": [...]}.
    For --strategy a case may add "bag" and "players", and for Cubes "others" and "rolling".
    Give - to read standard input.
    """
    solve = partial(rank_by_strategy if strategy else rank_by_points, count=None if every else top)
    answer_cases(file, solve, to_json if as_json else None, show)


def rank_by_points(case: Case, count: int | None) -> CaseHints:
    hand = parse_hand(required(case.fields, "hand"))
    bag = max(0, whole_number(case.fields["bag"], "bag")) if "bag" in case.fields else None
    hints = best_moves(case.board, hand, case.variant, count, bag)
    return CaseHints(case, hints, swap(case.board, hand, case.variant, bag) if hand and not hints else None)


def rank_by_strategy(case: Case, count: int | None) -> CaseHints:
    advice = advise(parse_view(case), count)
    return CaseHints(case, advice.hints, advice.swap, advice.reason)


def parse_view(case: Case) -> PlayerView:
    fields, variant = case.fields, case.variant
    hand = parse_hand(required(fields, "hand"))
    bag = parse_number_between(fields["bag"], "bag", 0, variant.pieces) if "bag" in fields else None
    others = list_of(fields.get("others", []), "others", MOST_PLAYERS - 1) if variant.rolls else []
    fewest = max(FEWEST_PLAYERS, 1 + len(others))
    players = parse_number_between(fields.get("players", fewest), "players", fewest, MOST_PLAYERS)
    rolling = one_of(ROLLING, fields.get("rolling", "free") if variant.rolls else "free", "rolling", Rolling)
    try:
        return PlayerView(case.board, hand, variant, bag, players, tuple(map(parse_hand, others)), rolling)
    except Malformed as error:
        raise Malformed(Message('In "others": %(cause)s', cause=error.message)) from error


def parse_number_between(value: object, what: str, least: int, most: int) -> int:
    if least <= (number := whole_number(value, what)) <= most:
        return number
    raise Malformed(
        Message('"%(what)s" must lie between %(least)d and %(most)d.', what=what, least=least, most=most)
    )


def to_json(answer: CaseHints) -> Json:
    found: Json = {
        "moves": [
            {
                "tiles": move_json(hint.tiles),
                "points": hint.points,
                "bonus": hint.bonus,
                "notes": list(map(str, hint.notes)),
            }
            for hint in answer.hints
        ]
    }
    if answer.reason:
        found["reason"] = str(answer.reason)
    if change := answer.swap:
        give, keep = list(map(tile_json, change.give)), list(map(tile_json, change.keep))
        if answer.reason and give:
            found["reroll" if answer.case.variant.rolls else "trade"] = give
        if not answer.hints:
            found["stuck"] = {"advice": str(change.advice), "give": give, "keep": keep}
    return found


def show(answer: CaseHints) -> None:
    best = dict(answer.hints[0].tiles) if answer.hints and not answer.swap else {}
    rich.print(board_picture({**answer.case.board, **best}, best))
    if change := answer.swap:
        give, keep = map(tile_text, change.give), map(tile_text, change.keep)
        rich.print(Text.assemble(f"{change.advice} ", *give, " Keep: " if change.keep else "", *keep))
    if answer.reason:
        rich.print(Text(str(answer.reason), style="bold"))
    for hint in answer.hints:
        tiles = (Text.assemble(tile_text(tile), f"{x},{y} ") for (x, y), tile in hint.tiles)
        addends = f"({hint.points} + {hint.bonus}) " if hint.bonus else ""
        notes = " ".join(map(str, hint.notes))
        rich.print(Text.assemble((f"{hint.total:>3} ", "bold"), *tiles, addends, notes))
    rich.print()
