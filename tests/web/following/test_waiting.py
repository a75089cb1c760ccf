"""No request waits while a photo is read or the engine thinks."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from scorer import CLASSIC
from scorer.game.events import Points, Undo
from tests.web.calling import SAMPLE_PHOTOS
from vision.turns.engine import Engine
from web.app import create_app
from web.following import follower, photos
from web.games.service import Games

DEADLOCK = 60  # seconds; only a request that waits for the one that started it takes so long


def interrupt(monkeypatch, owner, name, meanwhile):
    """In the middle of the first call, another thread has to do `meanwhile`. Returns all calls' arguments."""
    original, calls = getattr(owner, name), []

    def interrupted(*arguments):
        calls.append(arguments)
        if len(calls) == 1:
            ThreadPoolExecutor(1).submit(meanwhile).result(DEADLOCK)
        return original(*arguments)

    monkeypatch.setattr(owner, name, interrupted)
    return calls


def send(client, game_id, number):
    photo = io.BytesIO(SAMPLE_PHOTOS[number].read_bytes()), "photo.jpg"
    return client.post(f"/api/games/{game_id}/photo", data={"photo": photo}).json


SLOW_STEPS = {"a photo is read": (photos, "locate"), "the engine thinks": (Engine, "take")}


@pytest.mark.parametrize(("owner", "name"), SLOW_STEPS.values(), ids=SLOW_STEPS)
def test_all_else_goes_on_while(games, client, monkeypatch, owner, name):
    game_id, other = (games.start(["Ann", "Ben"], CLASSIC) for _ in "12")

    def meanwhile():
        second = client.application.test_client()
        assert second.get(f"/ui/games/{game_id}/view").status_code == 200
        assert second.post(f"/ui/games/{game_id}/camera", json={"state": "off"}).status_code == 200
        assert send(second, other, 0)["result"] == "scored"
        assert second.post(f"/ui/games/{game_id}/whose", json={"player": 1}).status_code == 200

    interrupt(monkeypatch, owner, name, meanwhile)
    assert [turn["player"] for turn in send(client, game_id, 0)["turns"]] == ["Ben"]


def test_a_camera_can_be_stopped_while_its_frame_is_read(games, client, monkeypatch):
    url = f"/ui/games/{games.start(['Ann', 'Ben'], CLASSIC)}/camera"
    stop = client.application.test_client().post
    interrupt(monkeypatch, follower.Watcher, "see", lambda: stop(url, json={"state": "off"}))
    client.post(f"{url}/frame?device=phone", data=SAMPLE_PHOTOS[0].read_bytes())
    assert games.state(games.current()).camera.state == "off"


def test_all_else_goes_on_while_a_game_is_opened_after_a_restart(games, client, monkeypatch):
    game_id, other = (games.start(["Ann", "Ben"], CLASSIC) for _ in "12")
    send(client, game_id, 0)
    restarted = Games(games._store)

    def meanwhile():
        restarted.change(other, 0, [Points(4)])
        restarted.change(game_id, restarted.get(game_id).version, [Points(5)])

    interrupt(monkeypatch, Engine, "take", meanwhile)
    assert (restarted.get(game_id).totals[1], restarted.get(other).totals) == (5, (4, 0))


def test_only_photos_whose_tiles_are_on_the_pad_help_to_place_the_next(games, monkeypatch):
    client, game_id = create_app(games).test_client(), games.start(["Ann", "Ben"], CLASSIC)
    calls = interrupt(monkeypatch, photos, "locate", lambda: None)
    send(client, game_id, 0)
    assert send(client, game_id, 2)["result"] == "unsure"
    assert send(client, game_id, 1)["result"] == "scored"
    games.change(game_id, games.get(game_id).version, [Undo()])
    send(client, game_id, 1)
    send(client, game_id, 2)
    none, first, after_question, after_undo, second = (call[-1] for call in calls)
    assert none is None
    assert first is after_question is after_undo is not second
