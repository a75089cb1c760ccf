"""`qwirkle demo`: the bundled game's photos, read and scored into the page one by one."""

import time
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import rich

from cli.serve import announce, until_stopped, wait_forever
from cli.terminal import score_table
from scorer.formats.parsing import decode_json, parse_variant
from scorer.game.events import End
from scorer.messages import Refusal

PATIENCE = 10  # seconds to wait for the browser, so that the first move is not missed


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@click.option("--pace", type=click.FloatRange(0, 60), default=2.0, show_default=True, help="Seconds a move.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--exit", "then_exit", is_flag=True, help="Stop serving when the game is over.")
def command(port: int, pace: float, no_browser: bool, then_exit: bool) -> None:
    """Watch a sample game being scored from its photos. Nothing is added to your history."""
    from web.host.server import serving  # here, so that `--help` need not load Flask

    sample = files("sample_images") / "game"
    about = decode_json((sample / "game.json").read_bytes())
    shots = sorted(
        (file for file in sample.iterdir() if file.name.endswith(".jpg")), key=lambda file: file.name
    )
    with until_stopped(), TemporaryDirectory() as folder, serving(Path(folder), port) as running:
        games = running.games
        game_id = games.start(about["players"], parse_variant(about["variant"]))
        announce(f"{running.url}/games/{game_id}#photo", no_browser)
        deadline = time.monotonic() + PATIENCE
        while not (no_browser or games.hub.listeners) and time.monotonic() < deadline:
            time.sleep(0.1)
        for shot in shots:
            time.sleep(pace)
            try:
                said = running.followers.take_photo(game_id, shot.read_bytes())[1].message
            except Refusal as refusal:  # the viewer may be trying the page meanwhile
                said = refusal.message
            click.echo(f"{shot.name}: {said}")
        time.sleep(pace)
        if not (game := games.get(game_id)).over:
            game = games.change(game_id, game.version, [End()])
        rich.print(score_table(game))
        if not then_exit:
            wait_forever()
