"""Games as a CSV file for people: their language, their local time, and their spreadsheet's separator."""

import csv
import io
from collections.abc import Iterable

from babel.numbers import get_decimal_symbol

from scorer.formats.archive import Played, as_text
from scorer.game.pad import boxes, handovers, turn_word
from scorer.messages import Message
from scorer.names import tile_name
from web.games.summaries import local_time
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


def spreadsheet(games: Iterable[Played]) -> bytes:
    """Where the comma is the decimal mark, spreadsheets expect semicolons."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, delimiter=";" if get_decimal_symbol(language()) == "," else ",")
    writer.writerow(map(say, COLUMNS))
    for saved, game in games:
        about = [
            f"{local_time(saved.started):%Y-%m-%d %H:%M}",
            say(Message("Cubes") if game.variant.rolls else Message("Classic")),
        ]
        changes = handovers(game)
        for box in boxes(game):
            turn, word = box.turn, turn_word(box.turn)
            tiles = say(word) if word else ", ".join(say(tile_name(tile)) for _, tile in turn.tiles)
            before = (one.old for one in changes if one.seat == turn.player and one.index > box.index)
            name = as_text(next(before, game.players[turn.player]))
            writer.writerow(
                [*about, box.index + 1, name, turn.points, turn.bonus, turn.qwirkles, box.total, tiles]
            )
        if (seat := game.went_out) is not None and not any(turn.bonus for turn in game.turns):
            total = game.totals[seat]
            writer.writerow(
                [*about, "", as_text(game.players[seat]), 0, total - game.scores[seat], 0, total, ""]
            )
    return sheet.getvalue().encode("utf-8-sig")
