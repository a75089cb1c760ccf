"""Whatever is sent to a route, the answer is a result or a cause, and the pages still draw."""

import io
import itertools
import random
import re

import pytest
from PIL import Image

from tests.web.calling import SAMPLE_PHOTOS, post, start, tiles
from tests.web.damage import spoiled_bytes, spoiled_json
from web.app import create_app
from web.following.followers import Followers

TILE, CELL = {"color": "red", "shape": "clover"}, {"x": 3, "y": 0}
PLAY = {"type": "place", "tiles": tiles(". . . +r4"), "player": 1, "stands": True}
SKETCH = {
    "tool": "move",
    "board": tiles("+r1 +r2"),
    "move": tiles(". . +r3"),
    "cursor": CELL,
    "held": TILE,
    "asked": [CELL],
}
RULES = {"head_starts": {"Ben": 5}, "play_to": 50, "reroll_ends_turn": False}
ACTIONS = [{"tap": CELL}, {"pick": TILE}, {"step": CELL}, {"back": True}, {"press": True}]
EVENTS = [
    PLAY,
    {"type": "points", "points": 14, "qwirkles": 1, "tiles": tiles(". / +b1")},
    {"type": "trade", "count": 2},
    {"type": "bag", "count": 1},
    {"type": "end", "went_out": 1},
    {"type": "adopt", "board": tiles("+r1"), "totals": [3, 4], "next": 1},
    {"type": "replace", "index": 1, "play": PLAY},
    {"type": "insert", "index": 1, "play": {"type": "pass", "player": 0}, "shift": False},
    {"type": "delete", "index": 0, "shift": False},
    {"type": "reassign", "index": 0, "player": 1},
    {"type": "fill", "index": 1, "tiles": tiles(". / +b1")},
    {"type": "rename", "player": 1, "name": "Cy", "handover": True},
    {"type": "rename", "player": 1, "name": "Cy", "partner": "Di"},
    {"type": "agree", "head_starts": [0, 5], "play_to": 50},
    {"type": "swap", "player": 0, "other": 1},
    {"type": "order", "seats": [1, 0]},
    {"type": "join", "name": "Cy", "after": 0, "total": 5},
    {"type": "rejoin", "player": 1, "after": 0},
    {"type": "amend", "id": 1, "totals": [3, 4], "next": 1},
    {
        "type": "retell",
        "start": 1,
        "entries": [PLAY, {"type": "points", "points": 3, "id": 2}],
        "joins": True,
    },
    {"type": "correct", "cell": {"x": 0, "y": 0}, "tile": TILE},
]
PHOTO = {"groups": [{"board": [{"x": 0, "y": 0, **TILE}]}] * 2, "advice": ["100%"], "chosen": 1}
BODIES = {
    "/api/games": [
        {"players": ["Ann", "Ben"], "variant": "cubes", "first": "Ben", **RULES},
        {"players": ["Ann", "Cy & Di"], "pairs": [["Cy", "Di"]]},
    ],
    "/api/games/<game_id>/turns": [{"version": 2, **PLAY, "player": "Ann"}, {"version": 2, "trade": 2}],
    "/api/games/<game_id>/undo": [{"version": 2}],
    "/api/games/<game_id>/redo": [{"version": 2}],
    "/api/games/<game_id>/end": [{"version": 2, "went_out": "Ann"}],
    "/api/games/<game_id>/seats": [
        {"version": 2, "swap": ["Ann", "Ben"]},
        {"version": 2, "order": ["Ben", "Ann"]},
        {"version": 2, "join": "Cy", "after": "Ann", "total": 5},
        {"version": 2, "leave": "Ben"},
        {"version": 2, "opener": "Ben"},
    ],
    "/api/games/<game_id>/check": [PLAY],
    "/ui/photos/remove": [{"keep": "3"}],
    "/ui/player/choices": [{"name": "Ann", "number": 1}],
    "/ui/import": [],
    "/api/import": [],  # an export, made in the test
    "/ui/games/<game_id>/events": [
        *({"version": 2, "event": event, "action_id": "a"} for event in EVENTS),
        *(
            {"begun": {"turns": 2, "since": 1, "seat": 1}, "sure": True, "event": event}
            for event in EVENTS[:3]
        ),
    ],
    "/ui/games/<game_id>/preview": [{"event": event} for event in EVENTS],
    "/ui/games/<game_id>/mend": [
        {"version": 2, "type": "reassign", "index": 0, "player": 1, "shift": False},
        {"version": 2, "type": "merge", "index": 1},
        {"version": 2, "type": "split", "index": 0, "tiles": [2], "player": 1},
        {"version": 2, "type": "move", "index": 0, "tiles": [2], "way": "after"},
    ],
    "/ui/games/<game_id>/note": [{"note": "Cocoa", "was": ""}],
    "/ui/paper": [{"date": "2020-05-01", "today": "2020-05-02", "players": ["A", "B"], "totals": [1, "2"]}],
    "/ui/games/<game_id>/rematch": [{}],
    "/ui/games/<game_id>/current": [{}],
    "/ui/games/<game_id>/answer": [{"call": "a", "choice": 0, "totals": [1, 2], "next": 1}],
    "/ui/games/<game_id>/whose": [{"player": 1}],
    "/ui/games/<game_id>/turns/<int:turn_id>/count": [{"said": 3}],
    "/ui/games/<game_id>/players/<int:seat>": [
        {"color": "pink", "picture": "owl", "hints": "nudge", "counts": True}
    ],
    "/ui/games/<game_id>/count": [{}],
    "/ui/games/<game_id>/coached": [{"on": True}],
    "/ui/games/<game_id>/timer": [{"seconds": 60}],
    "/ui/games/<game_id>/coach": [
        {
            "hands": [{"tiles": [TILE, TILE], "since": 0, "unsure": [[TILE]]}, None],
            "seat": 0,
            "covered": False,
        },
        {"hands": [{"tiles": [TILE]}], "step": "place", "version": 2, "shown": 1, "rolled": True},
    ],
    "/ui/games/<game_id>/draft": [{"sketch": SKETCH, "action": a, "turn": 2, "player": 1} for a in ACTIONS],
    "/ui/games/<game_id>/camera": [{"device": "phone", "quiet": 7}, {"state": "paused"}],
    "/ui/games/<game_id>/camera/correct": [{"version": 2, "cell": {"x": 0, "y": 0}, "tile": TILE}],
    "/ui/puzzle": [
        {
            "board": SKETCH["board"],
            "hand": [TILE],
            "step": "place",
            "sketch": {"cursor": CELL},
            "action": action,
        }
        for action in ACTIONS
    ],
    "/ui/referee": [{"sketch": SKETCH, "action": action, "photo": PHOTO} for action in ACTIONS],
}
PHOTO_ROUTES = [
    "/api/games/<game_id>/photo",
    "/ui/games/<game_id>/hand",
    "/ui/games/<game_id>/holding",
    "/ui/games/<game_id>/last-board",
    "/ui/referee/photo",
]
FRAME_ROUTE = "/ui/games/<game_id>/camera/frame"


def game_under_way(client):
    game = start(client)
    post(client, game, tiles=tiles("+r1 +r2 +r3"))
    game_id = post(client, game, points=2).json["id"]
    client.post(f"/ui/games/{game_id}/coached", json={"on": True})
    return game_id


def test_every_route_that_takes_a_body_is_listed_here(client):
    rules = client.application.url_map.iter_rules()
    assert {rule.rule for rule in rules if "POST" in rule.methods} == {
        *BODIES,
        *PHOTO_ROUTES,
        FRAME_ROUTE,
        "/demo/<path:rest>",
        "/pair",
        "/ui/pairing",
        "/ui/photos/order",
    }


@pytest.mark.parametrize("route", BODIES)
def test_malformed_json(client, games, route):
    chance, game_id = random.Random(route), game_under_way(client)
    bodies = BODIES[route] or [client.get("/api/export.json").json]
    for body in bodies * max(40, 120 // len(bodies)):
        data = spoiled_json(body, chance)
        answer = client.post(re.sub(r"<int:\w+>", "1", route.replace("<game_id>", game_id)), data=data)
        assert answer.status_code < 300 or (answer.status_code < 500 and answer.json["error"]), data
        if games.get(game_id).version != 2:
            assert answer.status_code == 200, data
            assert games.history.stored(game_id).parse().play() == games.get(game_id), data
            for page in [
                f"/games/{game_id}",
                f"/ui/games/{game_id}/replay/2",
                f"/api/games/{game_id}/export.csv",
            ]:
                assert client.get(page).status_code == 200, data
            game_id = game_under_way(client)
    assert client.get("/history").status_code == 200


@pytest.mark.parametrize("route", PHOTO_ROUTES)
@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_damaged_pictures(client, route, form):
    chance, path = random.Random(route + form), route.replace("<game_id>", game_under_way(client))
    Image.open(SAMPLE_PHOTOS[0]).reduce(6).save(picture := io.BytesIO(), form)
    assert client.post(path, data={"photo": "no file"}).status_code == 400
    for _ in range(10):
        answer = client.post(
            path, data={"photo": (io.BytesIO(spoiled_bytes(picture.getvalue(), chance)), "a")}
        )
        assert answer.status_code == 200 or (answer.status_code < 500 and answer.json["error"])


def test_damaged_frames(games):
    client = create_app(games, Followers(games, clock=itertools.count().__next__)).test_client()
    chance, path = random.Random(0), FRAME_ROUTE.replace("<game_id>", game_under_way(client))
    for _ in range(30):
        Image.open(SAMPLE_PHOTOS[0]).resize((chance.randint(16, 300), chance.randint(16, 300))).save(
            picture := io.BytesIO(), "JPEG"
        )
        frame = chance.choice([picture.getvalue(), spoiled_bytes(picture.getvalue(), chance)])
        answer = client.post(f"{path}?device=phone", data=frame)
        assert answer.status_code == 200 or (answer.status_code < 500 and answer.json["error"])
