"""No template can reach the points that a child has yet to count, whatever it asks of its values."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pytest
from flask import template_rendered

import web
from scorer import CLASSIC, HouseRules
from scorer.game.game import Game
from scorer.messages import Message
from tests.scorer.playing import place
from tests.web.calling import tiles
from vision.turns.changes import Arm, Landed, Seen
from vision.turns.engine import Engine
from web.games import commands
from web.games.state import GameState

UNMASKED = (Game, GameState, Engine)
OWN_PACKAGES = ("scorer", "vision", "web")
FIVE_REDS, BENS = "+r1 +r2 +r3 +r4 +r5", ". . . . . +r6 / . . . . . +b6 / . . . . . +g6"
# Ben's move scores 12 + 3, on top of a head start. No other value of these games is one of those numbers.
HEAD_START = 700
SECRETS = {15, HEAD_START + 15}


def reachable(value, path, seen):
    """Every value that a template could get from this one, with the way to it."""
    if id(value) in seen:
        return
    seen[id(value)] = value
    yield path, value
    if isinstance(value, UNMASKED):
        children = ()
    elif isinstance(value, Mapping):
        children = value.items()
    elif isinstance(value, list | tuple | set | frozenset):
        children = enumerate(value)
    elif type(value).__module__.startswith(OWN_PACKAGES):
        children = attributes(value)
    else:
        children = ()
    for name, child in children:
        yield from reachable(child, f"{path}.{name}", seen)


def attributes(value):
    for name in dir(value):
        declared = getattr(type(value), name, None)
        if not name.startswith("_") and (isinstance(declared, cached_property) or not callable(declared)):
            yield name, getattr(value, name, None)


def leaks(client, game_id):
    """Visits every page and dialog of the game, and says where a template was given a secret."""
    ui, found = f"/ui/games/{game_id}", []
    shorter = {"type": "replace", "index": 0, "play": {"type": "points", "points": 2}}
    hand = {"seat": 1, "hands": [None, {"tiles": [{"color": "yellow", "shape": "star8"}]}]}

    def inspect(_, template, context, **__):
        for path, value in reachable(context, template.name, {}):
            if isinstance(value, UNMASKED) or (type(value) is int and value in SECRETS):
                found.append(path)

    with template_rendered.connected_to(inspect, client.application):
        for page in ("/", "/history", "/player?name=Ben", f"/referee?game={game_id}", "/ui/resume"):
            assert client.get(page).status_code == 200
        for page in ("", "/replay", "/review"):
            assert client.get(f"/games/{game_id}{page}").status_code == 200
        for part in ("view", "seats", "last-board", "players/1", "players/1/ledger", "replay/1", "replay/2"):
            assert client.get(f"{ui}/{part}").status_code == 200
        for part in (
            "turns/1",
            "turns/2",
            "turns/2/count",
            "picture.svg",
        ):  # each exists only at some moments
            assert client.get(f"{ui}/{part}").status_code in (200, 409, 422)
        assert client.post(f"{ui}/draft", json={"turn": 2}).status_code in (200, 409)
        assert client.post(f"{ui}/preview", json={"event": shorter}).status_code == 200
        assert client.post(f"{ui}/coach", json=hand).status_code == 200
        assert client.post("/ui/referee", json={"game": game_id}).status_code == 200
    return found


def begin(games, play_to=None):
    games.change_profile("Ben", lambda profile: replace(profile, counts=True))
    game_id = games.start(["Ann", "Ben"], CLASSIC, rules=HouseRules((0, HEAD_START), play_to))
    games.change(game_id, 0, [place(FIVE_REDS)])
    games.update(game_id, commands.set_coached, True)
    return game_id


@pytest.mark.parametrize("play_to", [None, HEAD_START + 1], ids=["in play", "the winning move"])
def test_a_turn_cannot_be_reached_until_it_is_counted(games, client, play_to):
    games.change(game_id := begin(games, play_to), 1, [place(BENS)])
    assert games.get(game_id).totals == (5, HEAD_START + 15)
    assert leaks(client, game_id) == []
    games.update(game_id, commands.count_turn, 2, 15)
    assert {path.split(".")[0] for path in leaks(client, game_id)} >= {"history", "parts/pad", "parts/turn"}


def test_a_move_under_the_camera_cannot_be_reached(games, client):
    seen = tuple(Seen(cell, ((tile, 1.0),)) for cell, tile in place(BENS).tiles)
    state = games.tell(game_id := begin(games), [Landed(seen, 1, 1.5, Arm(60))])
    assert state.feedback.under_way.verdict.points == 15
    assert leaks(client, game_id) == []


def test_nothing_but_the_view_itself_uses_its_state():
    files = [path for path in Path(web.__file__).parent.rglob("*") if path.suffix in (".py", ".html")]
    assert [path.name for path in files if re.search(r"view\._\w", path.read_text(encoding="utf-8"))] == []


def test_the_search_finds_points_within_a_sentence():
    assert 15 in [value for _, value in reachable([Message("%(points)d", points=15)], "", {})]


def test_a_turn_that_was_entered_twice_does_not_tell_its_points(games, client):
    games.change(game_id := begin(games), 1, [place(BENS)])
    again = {"event": {"type": "place", "tiles": tiles(BENS)}, "begun": {"turns": 1, "since": 1}}
    answer = client.post(f"/ui/games/{game_id}/events", json=again)
    assert answer.json["error"] == "That is already on the pad: ? for Ben."
