"""How every command reports a file that it cannot use."""

import json

import click


def complain(file: str, cause: str, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"file": file, "error": cause}))
    else:
        click.echo(f"{click.format_filename(file)}: {cause}", err=True)
