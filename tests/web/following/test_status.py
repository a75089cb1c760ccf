"""The camera's status, through all that can happen to a camera."""

from itertools import chain

import pytest

from lab.render.staged_film import NEAR
from scorer import CLASSIC
from scorer.game.events import End, Place, Points
from tests.vision.tables import column, row
from tests.web.following.test_camera import Phone
from vision.watch.arms import Movers
from web.following import follower


@pytest.fixture
def phone(games):
    phone = Phone(games)
    phone.lay(row("r1 r2"))
    return phone


def spoken(phone):
    return [sentence for _, sentence in phone.client.get(f"/ui/games/{phone.id}/view").json["speech"]]


def test_every_way_to_lose_the_camera_shows_and_is_spoken(phone):
    def lose():
        phone.film.now += 10
        phone.followers.check()

    upsets = [
        (lambda: phone.client.post(phone.url, json={"state": "paused"}), "The camera is paused."),
        (lambda: phone.client.post(phone.url, json={"state": "off"}), "The camera is off."),
        (lose, "The camera is lost."),
        (phone.restart, "The camera is off."),
    ]
    for upset, status in upsets:
        assert phone.status == "Watching: all 2 tiles match."
        assert not [sentence for sentence in spoken(phone) if "camera" in sentence]
        upset()
        assert (phone.status, status in spoken(phone)) == (status, True)
        phone.client.post(phone.url, json={"device": "phone"})
        assert phone.status == "Waiting for the camera…"
        phone.send(phone.film.wait(1))


def test_a_busy_program_does_not_blame_the_camera_but_looks_at_the_board_afresh(phone):
    def check(after, late):
        phone.film.now += after
        phone.followers.check(late)
        return phone.status

    list(phone.film.lay(column("b1 g1", y=1), NEAR))  # none of these frames is taken
    assert check(after=20, late=21) == "Watching: all 2 tiles match."
    phone.send(phone.film.wait(5))
    assert "could not see" in phone.said
    assert check(after=20, late=19) == "Watching: all 4 tiles match."
    assert check(after=6, late=0) == "The camera is lost."


def test_a_frame_that_fails_loses_no_tile(phone, monkeypatch):
    def fail(*_):
        monkeypatch.undo()
        raise RuntimeError("no arm")

    monkeypatch.setattr(Movers, "arm", fail)
    frames = chain(phone.film.lay(column("b1 g1", y=1), NEAR), phone.film.wait(3))
    with pytest.raises(RuntimeError, match="no arm"):
        for frame, _ in frames:
            phone.followers.find(phone.id).take_frame(frame)
    phone.send(phone.film.wait(5))
    assert phone.status == "Watching: all 4 tiles match."


def test_the_referees_page_shows_it_too(phone):
    regions = phone.client.post("/ui/referee", json={"game": phone.id}).json["regions"]
    assert "all 2 tiles match" in regions["camera-status"]


def test_a_game_by_hand_has_no_status_until_a_camera_starts_again(phone):
    phone.client.post(phone.url, json={"by_hand": True})
    phone.followers.check()
    assert (phone.status, phone.send(phone.film.wait(0.2)).status_code) == ("", 409)
    phone.restart()
    assert phone.status == ""
    phone.client.post(phone.url, json={"device": "phone"})
    phone.restart()
    assert phone.status == "The camera is off."


def test_a_camera_that_has_seen_no_tile_yet_is_missed_after_a_restart(games):
    phone = Phone(games)
    assert phone.status == "Watching for the first tiles."
    phone.restart()
    assert phone.status == "The camera is off."


def test_a_game_that_no_camera_has_filmed_has_no_status(games, client):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [Points(4)])
    assert client.get(f"/ui/games/{game_id}/view").json["regions"]["camera-status"].strip() == ""


def test_a_turn_laid_during_a_pause_may_have_been_laid_at_any_time_in_it(phone, games):
    phone.client.post(phone.url, json={"state": "paused"})
    phone.send(phone.film.wait(20))
    phone.lay(column("b1 g1", y=1), then=1)
    phone.client.post(phone.url, json={"state": "watching"})
    phone.send(phone.film.wait(2))
    landed = [one.change for one in games.history.log(phone.id)[1] if hasattr(one.change, "since")][-1]
    assert (len(landed.tiles), landed.at - landed.since > 20) == (2, True)


def test_what_was_hidden_before_a_pause_is_not_taken_for_hidden_after_it(phone):
    phone.lay(column("b1 g1 y1", y=1))
    phone.film.change(covers=((3, 0), (3, 0)))
    phone.send(phone.film.wait(14))
    assert phone.status.startswith("Part of the board is hidden.")
    assert ["on the right" in text for text in (phone.status, " ".join(spoken(phone)))] == [True, True]
    phone.client.post(phone.url, json={"state": "paused"})
    phone.film.change(covers=())
    phone.client.post(phone.url, json={"state": "watching"})
    phone.send(phone.film.wait(2))
    phone.lay(row("r3", x=2))
    assert (phone.scores[-1], phone.said) == (("Ann", 3), "")


@pytest.mark.parametrize("restart", [False, True])
def test_a_rematch_waits_for_the_old_board_to_be_swept(phone, games, restart):
    phone.lay(column("b1 g1", y=1))
    phone.lay(row("r3 r4 r5", x=2))
    games.change(phone.id, games.get(phone.id).version, [End()])
    phone.id = games.rematch(phone.id)
    phone.url = f"/ui/games/{phone.id}/camera"
    if restart:
        phone.restart()
    phone.send(phone.film.wait(5))
    assert (phone.status.startswith("The camera is not ready."), phone.said, phone.scores) == (True, "", [])
    phone.send(phone.film.take(phone.film.board, NEAR))
    phone.send(phone.film.wait(3))
    phone.lay(row("y1 y2 y3"), then=9)
    assert (phone.scores, phone.status) == ([("Ben", 3)], "Watching: all 3 tiles match.")


def test_the_old_board_is_that_of_the_game_last_played_not_last_started(games):
    def played(board):
        game_id = games.start(["Ann", "Ben"], CLASSIC)
        games.change(game_id, 0, [Place(tuple(board.items()))])
        return game_id

    resumed = played(row("r1 r2"))
    played(row("b1 b2 b3"))
    games.make_current(resumed)
    assert games.history.board_before(games.start(["Ann", "Ben"], CLASSIC)) == row("r1 r2")


def test_a_table_that_plays_on_is_not_asked_again_whether_the_game_is_over(phone):
    phone.lay(column("b1 g1", y=1))
    phone.lay(row("r3 r4", x=2))
    phone.send(phone.film.take(phone.film.board, NEAR))
    phone.send(phone.film.wait(follower.SWEPT_AFTER + 12))
    phone.tap("Keep playing")
    phone.send(phone.film.wait(3))
    assert "Is the game over?" not in phone.said
    assert phone.status.startswith("The camera cannot see the board.")
