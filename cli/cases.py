"""Reading a file of cases, for `check` and `hint`."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

from cli.errors import complain
from scorer.formats.parsing import LARGEST_JSON, Case, decode_json, parse_case
from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal

T = TypeVar("T")


def answer_cases(
    file: str, solve: Callable[[Case], T], to_json: Callable[[T], Json] | None, show: Callable[[T], None]
) -> None:
    """Prints one answer for each case, as JSON if `to_json` is given. A bad case does not stop the rest."""
    as_json = to_json is not None
    try:
        cases = read_cases(file)
    except Refusal as refusal:
        complain(file, str(refusal), as_json)
        raise SystemExit(1) from refusal
    failed = False
    for number, case in enumerate(cases, 1):
        try:
            answer = solve(parse_case(case))
        except Refusal as refusal:
            complain(file, f"Case {number}: {refusal}" if len(cases) > 1 else str(refusal), as_json)
            failed = True
            continue
        if to_json:
            click.echo(json.dumps(to_json(answer)))
        else:
            show(answer)
    if failed:
        raise SystemExit(1)


def read_cases(file: str) -> list[Any]:
    found = read_json(file)
    return found if isinstance(found, list) else [found]


def read_json(file: str) -> Any:
    try:
        with click.open_file(file, "rb") as stream:
            return decode_json(stream.read(LARGEST_JSON + 1))
    except OSError as error:
        raise Refusal(Message("The file cannot be read: %(cause)s.", cause=error.strerror)) from error
