"""The link that hands a finished game to the app BG Stats. Making it sends nothing."""

import json
from urllib.parse import quote

from scorer.formats.public_json import Json
from scorer.game.game import Game
from scorer.game.standings import outcome
from web.games.store.summaries import Summary

ADDRESS = "https://app.bgstatsapp.com/createPlay.html?data="
# BG Stats remembers which of its games and players these ids mean, so none of them may ever change.
SOURCE = "Qwirkle score pad"
CLASSIC_GAME = {"name": "Qwirkle", "sourceGameId": "qwirkle", "bggId": 25669}
CUBES_GAME = {"name": "Qwirkle Cubes", "sourceGameId": "qwirkle-cubes"}


def bg_stats_link(summary: Summary, game: Game) -> str:
    return ADDRESS + quote(json.dumps(_play(summary, game), separators=(",", ":")), safe="")


def _play(summary: Summary, game: Game) -> Json:
    ended = outcome(game)
    opener = game.turns[0].player if game.turns else None
    in_teams = any(result.pair for result in ended.results)
    return {
        "sourceName": SOURCE,
        "sourcePlayId": summary.id,
        "playDate": f"{summary.day} 12:00:00" if ended.on_paper else _end_time(summary),
        "game": (CUBES_GAME if game.variant.rolls else CLASSIC_GAME) | {"highestWins": True},
        "players": [
            {
                "name": name,
                "sourcePlayerId": name.casefold(),
                "score": result.total,
                "rank": ended.place(result),
                "winner": result.won,
                "startPlayer": seat == opener,
                **({"team": result.name} if in_teams else {}),
            }
            for seat, result in enumerate(ended.results)
            for name in result.people
        ],
    }


def _end_time(summary: Summary) -> str:
    """In local time. The start stands in for an end that is not known."""
    return f"{summary.ended or summary.started:%Y-%m-%d %H:%M:%S}"
