"""`qwirkle samples`: draws the bundled pictures again."""

from pathlib import Path

import click

from lab.render.samples import write_samples


@click.command("samples")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Draw the sample game and board into FOLDER."""
    write_samples(folder)
