"""Count it yourself."""

import re
from dataclasses import replace

import pytest

from scorer import CLASSIC, End, HouseRules, Points, Undo
from scorer.game.events import Rename, Replace, Resume
from tests.scorer.playing import place
from tests.web.calling import SAMPLE_PHOTOS, tiles
from tests.web.family import copy_in
from vision.turns.changes import Arm, Landed, Seen, Waited
from web.games import commands
from web.games.service import Games

OPENING, BENS = place("+r1 +r2 +r3"), place("r1 r2 r3 +r4 +r5")


@pytest.fixture
def game_id(games):
    games.change_profile("BEN", lambda profile: replace(profile, counts=True))
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [OPENING])
    return game_id


def told(client, game_id):
    """All that the game's page shows and says."""
    view = client.get(f"/ui/games/{game_id}/view").json
    regions = [view["regions"][name] for name in view["regions"] if name != "status"]
    return re.sub("<[^>]*>", " ", " ".join([*regions, *(sentence for _, sentence in view["speech"])]))


def test_the_points_stay_hidden_until_a_number_is_said(client, games, game_id):
    draft = client.post(f"/ui/games/{game_id}/draft", json={"sketch": {"move": tiles("r1 r2 r3 +r4 +r5")}})
    assert "5" not in re.sub("<[^>]*>", "", draft.json["regions"]["draft"])
    games.change(game_id, 1, [BENS])
    assert "5" not in told(client, game_id) and "Ben, how many points" in told(client, game_id)
    assert games.get(game_id).totals == (3, 5)
    edit = {"type": "replace", "index": 0, "play": {"type": "points", "points": 2}}
    assert "5" not in client.post(f"/ui/games/{game_id}/preview", json={"event": edit}).json["preview"]
    count = f"/ui/games/{game_id}/turns/2/count"
    assert "counted" not in re.findall(r'class="([^"]*)"', client.get(count).json["count-details"])
    for said in (4, 5):  # a second tap, or another page
        assert "You said 4. It is 5" in client.post(count, json={"said": said}).json["count-details"]
    assert "Ben scores 5" in told(client, game_id)
    assert Games(games._store).state(game_id).hidden == ()


def test_the_referee_tells_no_points_that_are_still_to_be_counted(client, games, game_id):
    def ruling(*cells, **sketch):
        answer = client.post("/ui/referee", json={"game": game_id}).json
        for action in [{"tap": {"x": x, "y": 0}} for x in cells] or [{}]:
            question = {"game": game_id, "sketch": answer["sketch"] | sketch, "action": action}
            answer = client.post("/ui/referee", json=question).json
        assert "Yes, legal" in answer["regions"]["ruling"]
        return "Points" in answer["regions"]["ruling"]

    assert (ruling(0, 1, 2), ruling(move=tiles(". . . +r4"))) == (True, False)
    games.change(game_id, 1, [BENS])
    assert (ruling(3, 4), ruling(move=tiles(". . . . . +r6"))) == (False, True)
    games.update(game_id, commands.count_turn, games.get(game_id).turns[-1].id, 5)
    assert ruling(3, 4)


def test_a_move_under_the_camera_can_be_counted_early_and_stays_one_turn(client, games, game_id):
    def land(at):
        cell, tile = BENS.tiles[at]
        games.tell(game_id, [Landed((Seen(cell, ((tile, 1.0),)),), 3 * at, 3 * at + 0.5, Arm(60, None))])

    land(0)
    assert "Ben: ? so far" in told(client, game_id) and "4" not in told(client, game_id)
    client.post(f"/ui/games/{game_id}/count", json={})
    assert [turn.points for turn in games.state(game_id).hidden] == [4]
    land(1)
    games.tell(game_id, [Waited(30)])
    assert [turn.points for turn in games.get(game_id).turns] == [3, 5]


@pytest.mark.parametrize(
    ("then", "shown"),
    [([Points(2)], (5, 0)), ([Points(2), Points(4)], (5, 9)), ([End()], (3, 5)), ([Undo()], (3, 0))],
    ids=["play goes on", "their next turn", "the end", "undo"],
)
def test_nothing_waits_for_the_count(games, game_id, then, shown):
    games.change(game_id, 1, [BENS, *then])
    assert games.view(game_id).game.totals == shown


def test_a_photo_and_its_question_tell_only_the_others_points(client, games, game_id):
    games.change_profile("Cy", lambda profile: replace(profile, counts=True))
    game_id = games.start(["Cy", "Di"], CLASSIC)
    for number, says in [(0, "Cy scores ?."), (2, "Cy ?")]:
        client.post(f"/api/games/{game_id}/photo", data={"photo": (SAMPLE_PHOTOS[number].open("rb"), "a")})
        assert says in told(client, game_id)
    assert re.search(r"Di \d", told(client, game_id)) and not re.search(r"Cy \d", told(client, game_id))


@pytest.mark.parametrize(
    "events", [[Points(4), Replace(1, BENS)], [BENS, End(), Resume()]], ids=["corrected", "not over yet"]
)
def test_points_that_were_shown_are_not_hidden_again(games, game_id, events):
    for version, event in enumerate(events, 1):
        games.change(game_id, version, [event])
    assert games.view(game_id).game.totals == Games(games._store).view(game_id).game.totals == (3, 5)


@pytest.mark.parametrize(("handover", "shown"), [(False, (3, 0)), (True, (3, 5))])
def test_a_new_name_goes_on_counting_and_a_new_person_does_not(games, game_id, handover, shown):
    games.change(game_id, 1, [BENS, Rename(1, "Benny", handover)])
    assert games.view(game_id).game.totals == shown


def test_turning_it_on_hides_only_later_moves_in_every_game(games):
    ids = [games.start(["Ann", "Ben"], CLASSIC) for _ in range(2)]
    for game_id in ids:
        games.change(game_id, 0, [OPENING, BENS])
    games = Games(games._store)
    games.state(ids[1])  # the other game is not open
    games.change_profile("ben", lambda profile: replace(profile, counts=True))
    assert [games.view(game_id).game.totals for game_id in ids] == [(3, 5), (3, 5)]
    games.change(ids[1], 2, [Points(2), place("r1 r2 r3 r4 r5 +r6")])
    assert games.view(ids[1]).game.totals == (5, 5)


def test_the_winning_move_waits_for_its_count_and_the_podium_with_it(client, games, game_id):
    game_id = games.start(["Ann", "Ben"], CLASSIC, rules=HouseRules(play_to=5))
    games.change(game_id, 0, [OPENING, BENS])
    waiting = told(client, game_id)
    assert "Ben, how many points" in waiting and "wins" not in waiting and "5" not in waiting
    client.post(f"/ui/games/{game_id}/turns/2/count", json={"said": 5})
    assert "Ben wins with 5 points" in told(client, game_id)


def won_by_ben(copy):
    """A game whose winning move, a 5, waits for its count."""
    copy.choose("Ben", counts=True)
    game_id = copy.games.start(["Ann", "Ben"], CLASSIC, rules=HouseRules(play_to=5))
    copy.games.change(game_id, 0, [OPENING, BENS])
    return game_id


def in_history(copy):
    """The totals on the game's card, how many wins it shows, and the players' best turns."""
    page = copy.client.get("/history").text
    card = re.findall(r'<article class="card past">.*?</article>', page, re.S)[-1]
    best = {one.name: one.best_turn for one in copy.games.statistics.standings()}
    return re.findall(r"<b>(\d+)</b>", card), card.count('class="won"'), best


WAITING, DECIDED = (["3", "0"], 0, {}), (["5", "3"], 1, {"Ann": 3, "Ben": 5})


def test_the_winning_move_waits_in_history_too_and_after_a_restart_or_a_backup(tmp_path):
    with copy_in(tmp_path / "old") as old:
        game_id = won_by_ben(old)
        assert in_history(old) == WAITING
    with copy_in(tmp_path / "old") as old, copy_in(tmp_path / "new") as new:
        new.take(waiting := old.backup())
        for copy in (old, new):
            assert (in_history(copy), copy.games.view(game_id).decided) == (WAITING, False)
        new.games.update(game_id, commands.count_turn, 2, 5)
        new.take(waiting)
        old.take(new.backup())
        for copy in (old, new):
            assert (in_history(copy), copy.games.view(game_id).decided) == (DECIDED, True)


@pytest.mark.parametrize(
    "then",
    [lambda copy: copy.choose("Ben", counts=False), lambda copy: copy.games.start(["Cy", "Di"], CLASSIC)],
    ids=["counting is turned off", "a new game"],
)
def test_a_winning_move_that_is_never_counted_does_not_wait_for_ever(tmp_path, then):
    with copy_in(tmp_path) as copy:
        game_id = won_by_ben(copy)
        then(copy)
        assert (in_history(copy), copy.games.view(game_id).decided) == (DECIDED, True)


def test_an_imported_export_does_not_wait(tmp_path):
    with copy_in(tmp_path / "old") as old, copy_in(tmp_path / "new") as new:
        game_id = won_by_ben(old)
        new.choose("Ben", counts=True)
        new.take(old.client.get("/api/export.json").data)
        assert (in_history(new), new.games.view(game_id).decided) == (DECIDED, True)


def test_a_game_that_ended_earlier_hides_nothing(games):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change(game_id, 0, [OPENING, BENS, End(1)])
    later = Games(games._store)
    later.change_profile("Ben", lambda profile: replace(profile, counts=True))
    assert later.view(game_id).decided
    later.change(game_id, 3, [Rename(0, "Anna")])
    assert later.view(game_id).decided
