"""`qwirkle site`: writes the phone edition."""

from pathlib import Path

import click


@click.command("site")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write the phone edition into DIR: static files for any web host. It needs npm, and the internet."""
    from cli.site.building import build  # here, so that `--help` need not load Flask

    size = build(folder, lambda step: click.echo(step, err=True))
    click.echo(f"The phone edition is in {click.format_filename(folder)} ({size / 1e6:.0f} MB).")
    click.echo("Put these files on a web host with https, and open their address on a phone.")
