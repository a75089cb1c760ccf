"""Games as a CSV file for people: their language, their local time, and their spreadsheet's separator.

Like every export, it holds the true points.
"""

import csv
import io
from collections.abc import Iterable

from babel.numbers import get_decimal_symbol

from scorer.formats.csv_rows import JOIN, LEAVE, PAPER, Row, rows
from scorer.formats.exports import LoadedGame, escape_formula
from scorer.game.pad import handovers, names_at, turn_word
from scorer.game.paper import on_paper
from scorer.messages import Message
from scorer.names import tile_name
from web.games.store.summaries import local_time
from web.pages.i18n import language, say

COLUMNS = (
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
WORDS = {PAPER: Message("on paper"), JOIN: Message("joined"), LEAVE: Message("left")}


def write_spreadsheet(games: Iterable[LoadedGame]) -> bytes:
    """Where the comma is the decimal mark, spreadsheets expect semicolons."""
    file, separator = io.StringIO(), ";" if get_decimal_symbol(language()) == "," else ","
    writer = csv.writer(file, delimiter=separator)
    writer.writerow(map(say, COLUMNS))
    for saved, game in games:
        about = [
            f"{saved.started:%Y-%m-%d}" if on_paper(game) else f"{local_time(saved.started):%Y-%m-%d %H:%M}",
            say(Message("Cubes") if game.variant.rolls else Message("Classic")),
        ]
        changes = handovers(game)
        for row in rows(game):
            names = names_at(game.players, changes, row.number - 1 if row.number else len(game.turns))
            name = escape_formula(names[row.seat], separator)
            writer.writerow([*about, row.number or "", name, *row.figures, _describe(row)])
    return file.getvalue().encode("utf-8-sig")


def _describe(row: Row) -> str:
    if row.turn is None:
        return say(WORDS[row.kind]) if row.kind in WORDS else ""
    word = turn_word(row.turn)
    return say(word) if word else ", ".join(say(tile_name(tile)) for _, tile in row.turn.tiles)
