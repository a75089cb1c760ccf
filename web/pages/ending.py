"""What the pages show of a game's ending."""

from typing import Any

from scorer.game.pad import rounds
from web.games.sheet import Sheet
from web.pages.chart import race


def ending(sheet: Sheet) -> dict[str, Any]:
    game = sheet.game
    return {
        "race": race(rounds(game), game.totals),
        "winners": [game.players[seat] for seat in game.winners],
        "best": max((turn for turn in game.turns if turn.points), key=lambda turn: turn.points, default=None),
    }
