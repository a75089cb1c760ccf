"""`qwirkle demo`: the bundled game's photos, read and scored into the page one by one."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click
import rich

from cli.serve import announce, until_stopped, wait_forever
from cli.terminal import score_table


@click.command("demo")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@click.option("--pace", type=click.FloatRange(0, 60), default=2.0, show_default=True, help="Seconds a move.")
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--exit", "then_exit", is_flag=True, help="Stop serving when the game is over.")
def command(port: int, pace: float, no_browser: bool, then_exit: bool) -> None:
    """Watch a sample game being scored from its photos. Nothing is added to your history."""
    # Imported here, so that `--help` need not load Flask.
    from web.host.demo import BROWSER_WAIT
    from web.host.server import serving

    with (
        until_stopped(),
        TemporaryDirectory() as folder,
        serving(Path(folder), port, temporary=True) as running,
    ):
        running.demo.pace = pace
        run = running.demo.show(0 if no_browser else BROWSER_WAIT)
        announce(running.url + run.path, no_browser)
        for name, said in run.results():
            click.echo(f"{name}: {said}")
        rich.print(score_table(run.game))
        if not then_exit:
            wait_forever()
