"""How every command reports a file that it cannot use, and shows text that came from outside."""

import json
import re

import click

# Control characters, the marks that reverse the text's direction, and bytes of a name that are not UTF-8.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def complain(file: str, cause: str, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps({"file": file, "error": cause}))
    else:
        click.echo(printable(f"{file}: {cause}"), err=True)


def printable(text: str) -> str:
    """The text with its control characters spelled out, as in `\\x1b`, so that no terminal obeys them."""
    return UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)
