"""`qwirkle train`: makes the recognizer's model from rendered scenes."""

from importlib.util import find_spec
from pathlib import Path

import click

from cli.progress import progress_bar


@click.command("train")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option(
    "--scenes", type=click.IntRange(40), default=12000, show_default=True, help="How many to render."
)
@click.option(
    "--rounds", type=click.IntRange(1), default=32, show_default=True, help="Of the network's training."
)
def command(folder: Path, seed: int, scenes: int, rounds: int) -> None:
    """Train the model and write it to FOLDER. The one in vision/weights was made with the defaults."""
    if not all(map(find_spec, ("onnx", "sklearn", "torch"))):
        raise click.ClickException(
            'Training needs more packages. In the checkout, run: pip install ".[train]"'
        )
    from lab.train.pipeline import train

    with progress_bar("Training") as advance:
        train(folder, seed, scenes, rounds, advance)
    click.echo(f"The model is in {folder}")
