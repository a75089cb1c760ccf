"""How long the review of a whole game takes. Times are the processor's, with nothing cached."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from flask.testing import FlaskClient

from lab.benchmark.growth import PLAYERS, ask, seconds
from lab.benchmark.pad import timing
from lab.render.games import play_out
from scorer.game.events import End, Place
from scorer.game.game import Game
from scorer.rules import referee
from scorer.tiles import ALL_TILES, CLASSIC, CUBES
from web.app import create_app
from web.games.service import Games
from web.games.store import Store

FOUL = (((50, 50), ALL_TILES[0]), ((51, 50), ALL_TILES[0]))  # out of every move's way
ADDRESSES = {
    "the review of a whole game": "/api/games/{}/review",
    "  a player's page of it": "/games/{}/review",
    "  a puzzle from it": "/puzzles?game={}",
}


def review_rows(count: int = 20) -> Iterator[tuple[str, str]]:
    """Half the games are Cubes. Half have a foul that stood, after which the search has more to do."""
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        client, ids = create_app(games := Games(store)).test_client(), []
        for game in map(seeded_game, range(count)):
            ids.append(games.start(game.players, game.variant))
            games.change(ids[-1], 0, [entry.event for entry in game.record])
        for title, address in ADDRESSES.items():
            spent = timing([cold_seconds(client, address.format(game_id)) for game_id in ids])
            yield title, f"{spent.median:.0f} ms, at worst {spent.worst:.0f} ms"


def seeded_game(seed: int) -> Game:
    variant = (CLASSIC, CUBES)[seed // 2 % 2]
    opening, *rest = (turn.tiles for turn in play_out(seed, variant.pieces, PLAYERS, variant).turns)
    game = Game.new(PLAYERS, variant)
    for move in [opening, *[FOUL] * (seed % 2), *rest]:
        if not game.over:  # the foul's tiles empty the bag sooner, and put the count of the hands out
            game = game.apply(Place(move, stands=True))
    return game if game.over else game.apply(End())


def cold_seconds(client: FlaskClient, address: str) -> float:
    referee.extensions.cache_clear()
    return seconds(partial(ask, client, address))
