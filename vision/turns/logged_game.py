"""Restores the engine from a game and its log, and writes and reads both as a bug report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from scorer.formats.event_json import MOST_EVENTS, event_json, parse_event
from scorer.formats.exports import SavedGame
from scorer.formats.parsing import (
    Malformed,
    fields_of,
    list_of,
    parse_players,
    parse_variant,
    required,
    whole_number,
)
from scorer.formats.public_json import Json
from scorer.formats.rules_json import parse_rules, rules_json
from scorer.game.events import Event
from scorer.game.game import Game
from scorer.messages import Message, Refusal
from vision.turns.engine import Engine
from vision.turns.log import MOST_CHANGES, Line, Logged, change_json, parse_change
from vision.turns.old_logs import upgrade

FORMAT, FORMAT_VERSION = "qwirkle-log", 5


class BugReport(NamedTuple):
    start: Game
    steps: tuple[Event | Line, ...]  # what people entered and what the engine was told, in order


def restore_engine(saved: SavedGame, log: Sequence[Logged]) -> Engine:
    """The engine as the log left it. The pad is the saved one, whatever this engine would have written."""
    game = saved.opening()
    engine = Engine.start(game)
    for logged in log:
        game = game.restore(saved.events[game.version : logged.version])
        with suppress(Refusal):  # an answer to a question that this engine does not ask
            engine = engine.take(upgrade(logged.change, engine), game)[0]
    return engine


def report_json(saved: SavedGame, log: Sequence[Logged], program: str) -> Json:
    """It leaves out the engine's own events, so that a replay has to find them again."""
    rules = rules_json(saved.rules, saved.players)
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "program": program,
        "players": list(saved.players),
        "variant": saved.variant.name,
        "first": saved.first,
        **rules,
        "totals": list(saved.play().totals),
        "steps": list(_steps(saved, log)),
    }


def parse_report(document: object, players: Sequence[str] | None = None) -> BugReport:
    fields = fields_of(document, "FILE") if isinstance(document, dict) else {}
    if fields.get("format") != FORMAT:
        raise Malformed(Message("This is not a log that was saved for a bug report."))
    if whole_number(required(fields, "version"), "version") > FORMAT_VERSION:
        raise Malformed(Message("This file comes from a newer version. Update the program to import it."))
    named = parse_players(required(fields, "players"))
    if players and len(players) != len(named):
        raise Refusal(Message("This game has %(count)d players.", count=len(named)))
    variant, first = (
        parse_variant(required(fields, "variant")),
        whole_number(required(fields, "first"), "first"),
    )
    steps = (
        fields_of(step, "STEP")
        for step in list_of(required(fields, "steps"), "steps", MOST_EVENTS + MOST_CHANGES)
    )
    rules = parse_rules(fields, named, variant)
    return BugReport(
        Game.new(players or named, variant, first, replace(rules, pairs=()) if players else rules),
        tuple(
            parse_event(step["event"]) if "event" in step else parse_change(required(step, "change"))
            for step in steps
        ),
    )


def _steps(saved: SavedGame, log: Sequence[Logged]) -> Iterator[Json]:
    done = 0
    for logged in log:
        yield from ({"event": event_json(event)} for event in saved.events[done : logged.version])
        yield {"change": change_json(logged.change)}
        done = logged.version + logged.wrote
    yield from ({"event": event_json(event)} for event in saved.events[done:])
