"""`qwirkle benchmark`: accuracy and speed on this computer."""

from pathlib import Path

import click

from lab.benchmark.parts import PARTS, in_folder, phone


@click.command("benchmark")
@click.argument("folders", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--only", type=click.Choice(list(PARTS)), multiple=True, help="Run this part alone; may be repeated."
)
@click.option(
    "--on-phone",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Give the phone edition a labelled video or game of photos, or photos to time; may be repeated.",
)
def command(folders: tuple[Path, ...], only: tuple[str, ...], on_phone: tuple[Path, ...]) -> None:
    """Measure accuracy and speed on rendered scenes, or on FOLDERS of labelled photos or of videos."""
    names = only or (() if folders or on_phone else tuple(PARTS))
    parts = [PARTS[name]() for name in names if name != "phone"]
    if on_phone or "phone" in names:
        parts.append(phone(on_phone, rendered="phone" in names))
    for rows in [*parts, *map(in_folder, folders)]:
        for title, figures in rows:
            click.echo(f"{title:44}{figures}")
