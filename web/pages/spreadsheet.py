"""Turns and results as CSV files for people: in their language and local time, and with their separator.

Like every export, they hold the true points.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from babel.numbers import get_decimal_symbol

from scorer.formats.csv_rows import JOIN, LEAVE, PAPER, Row, rows
from scorer.formats.exports import LoadedGame, escape_formula
from scorer.game.pad import handovers, names_at, turn_word
from scorer.game.paper import on_paper
from scorer.game.standings import Outcome
from scorer.messages import Message
from scorer.names import tile_name
from scorer.tiles import Variant
from web.games.store.summaries import Summary, local_time
from web.pages.i18n import language, say

TURN_COLUMNS = (
    Message("Date"),
    Message("Game"),
    Message("Turn"),
    Message("Player"),
    Message("Points"),
    Message("Going out"),
    Message("Qwirkles"),
    Message("Total"),
    Message("Tiles"),
)
RESULT_COLUMNS = (
    Message("Number"),
    Message("Date"),
    Message("Game"),
    Message("Player"),
    Message("Together with"),
    Message("Place"),
    Message("Winner"),
    Message("Total"),
    Message("Head start"),
    Message("Qwirkles"),
    Message("Best turn"),
    Message("Note"),
)
WORDS = {PAPER: Message("on paper"), JOIN: Message("joined"), LEAVE: Message("left")}
# A spreadsheet would turn these into a number, a date or a truth value: 007, 1/2, 1e3, May 5, true.
NO_TEXT = re.compile(
    r"[\W\d]*\d[\W\de]*|(jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]*\W?\d+"
    r"|true|false|wahr|falsch",
    re.IGNORECASE,
)


def write_turns(games: Iterable[LoadedGame]) -> bytes:
    return _write(TURN_COLUMNS, (row for one in games for row in _turn_rows(one)))


def write_results(finished: Iterable[Summary]) -> bytes:
    """A row for each game and player. The rows of one game share its number."""
    return _write(
        RESULT_COLUMNS,
        (
            [number, _when(one), _variant(one.variant), *row, _as_text(one.note)]
            for number, one in enumerate(finished, 1)
            if one.outcome and one.variant
            for row in _result_rows(one.outcome)
        ),
    )


def _write(columns: Iterable[Message], lines: Iterable[Sequence[object]]) -> bytes:
    writer = csv.writer(file := io.StringIO(), delimiter=_separator())
    writer.writerow(map(say, columns))
    writer.writerows(lines)
    return file.getvalue().encode("utf-8-sig")


def _turn_rows(loaded: LoadedGame) -> Iterator[Sequence[object]]:
    saved, game = loaded
    started = f"{saved.started:%Y-%m-%d}" if on_paper(game) else f"{local_time(saved.started):%Y-%m-%d %H:%M}"
    about, changes = [started, _variant(game.variant)], handovers(game)
    for row in rows(game):
        names = names_at(game.players, changes, row.number - 1 if row.number else len(game.turns))
        yield [*about, row.number or "", _as_text(names[row.seat]), *row.figures, _describe(row)]


def _result_rows(outcome: Outcome) -> Iterator[Sequence[object]]:
    """A winner has a 1, so that wins can be added up. Whoever left has no place."""
    for result in sorted(outcome.results, key=outcome.place):
        place = say(WORDS[LEAVE]) if result.left else outcome.place(result)
        of_turns = ("", "") if outcome.on_paper else (result.qwirkles, result.best_turn)
        for name in result.people:
            names = map(_as_text, (name, result.partner_of(name)))
            yield [*names, place, int(result.won), result.total, result.head_start, *of_turns]


def _when(summary: Summary) -> str:
    timed = summary.outcome and not summary.outcome.on_paper
    return f"{summary.started:%Y-%m-%d %H:%M}" if timed else str(summary.day)


def _variant(variant: Variant) -> str:
    return say(Message("Cubes") if variant.rolls else Message("Classic"))


def _separator() -> str:
    """Where the comma is the decimal mark, spreadsheets expect semicolons."""
    return ";" if get_decimal_symbol(language()) == "," else ","


def _as_text(typed: str) -> str:
    """On one line, since a spreadsheet that expects the other separator would begin a row with each."""
    text = escape_formula(" ".join(typed.split()), _separator())
    return f"'{text}" if NO_TEXT.fullmatch(text) and not text.startswith("'") else text


def _describe(row: Row) -> str:
    if row.turn is None:
        return say(WORDS[row.kind]) if row.kind in WORDS else ""
    word = turn_word(row.turn)
    return say(word) if word else ", ".join(say(tile_name(tile)) for _, tile in row.turn.tiles)
