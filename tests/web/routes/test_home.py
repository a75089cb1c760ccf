"""What the first screen remembers."""

import json
import re

from scorer import CLASSIC, End, Points
from scorer.game.events import Rename
from tests.scorer.playing import place
from web.games import commands


def resumed_totals(client):
    return re.findall(r"</bdi> <b>(\d+)</b>", client.get("/").text)


def test_the_resume_card_keeps_points_that_wait_to_be_counted(client, games):
    game_id = games.start(["Ann", "Ben"], CLASSIC)
    games.change_profile("Ann", lambda old: old.with_fields({"counts": True}))
    game = games.change(game_id, 0, [place("+r1 +r2 +r3"), Points(4)])
    assert resumed_totals(client) == ["0", "4"]
    games.update(game_id, commands.count_turn, game.turns[0].id, 3)
    assert resumed_totals(client) == ["3", "4"]
    assert f"/games/{game_id}" in client.get("/ui/resume").json["resume"]
    games.change(game_id, 2, [End()])
    assert resumed_totals(client) == []


def test_names_are_offered_as_they_were_last_each_once_and_with_its_picture(client, games):
    games.start(["ann", "Cy"], CLASSIC)
    games.change(games.start(["Ann", "Bne"], CLASSIC), 0, [Rename(1, "Ben")])
    games.change_profile("Cy", lambda old: old.with_fields({"picture": "owl", "color": "pink"}))
    page = client.get("/").text
    assert json.loads(re.search(r"data-players='(.*?)'", page)[1]) == [["Ann"], ["Ben"]]
    chips = dict(re.findall(r'data-add="(\w+)">(.*?)</button>', page))
    assert list(chips) == ["Ann", "Ben", "Cy"]
    assert re.search("look-pink.*#picture-owl", chips["Cy"])
