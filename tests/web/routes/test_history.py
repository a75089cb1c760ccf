import csv
import io
import json
from contextlib import closing

import pytest

from scorer import CLASSIC, End, Points, Undo
from scorer.game.events import Adopt, Reassign
from scorer.game.standings import Standing
from tests.scorer.playing import whole_game
from tests.web.calling import post, start
from web.app import create_app
from web.games.service import Games
from web.games.store import Store


@pytest.fixture
def played(games):
    game_id = games.start(["Zoë", "李"], CLASSIC, first=1)
    games.change(game_id, 0, [*whole_game(1)[:9], Reassign(3, 1), Points(4), Undo()])
    return f"/api/games/{game_id}"


@pytest.fixture
def elsewhere(tmp_path):
    with closing(Store(tmp_path / "elsewhere")) as store:
        yield create_app(Games(store)).test_client()


def imported(client, data):
    return client.post("/api/import", data=data).json["imported"]


def test_an_imported_export_is_the_same_game_and_only_once(client, elsewhere, played):
    export = client.get(f"{played}/export.json").data
    assert (imported(elsewhere, export), imported(elsewhere, export), imported(client, export)) == (1, 0, 0)
    assert elsewhere.get(played).json == client.get(played).json
    assert elsewhere.get("/api/export.json").data == export


def test_a_game_that_went_further_is_extended_and_one_that_differs_is_kept_beside(client, elsewhere, played):
    imported(elsewhere, client.get("/api/export.json").data)
    elsewhere.get(played)
    post(client, played, points=5)
    assert imported(elsewhere, client.get("/api/export.json").data) == 1
    assert elsewhere.get(played).json == client.get(played).json
    post(client, played, points=6)
    theirs = post(elsewhere, played, points=7).json
    export = client.get("/api/export.json").data
    assert (imported(elsewhere, export), imported(elsewhere, export)) == (1, 0)
    assert (len(elsewhere.get("/api/export.json").json["games"]), elsewhere.get(played).json) == (2, theirs)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_an_export_that_an_editor_saved_again(client, elsewhere, played, encoding):
    text = json.dumps(client.get("/api/export.json").json, indent=1, ensure_ascii=False)
    assert (
        imported(elsewhere, text.replace("\n", "\r\n").replace('"color"', '"Colour"').encode(encoding)) == 1
    )
    assert elsewhere.get(played).json == client.get(played).json


DAMAGE = {
    "cut short": (lambda text: text[:-40], "not valid JSON"),
    "another file": (lambda text: "[1, 2]", "not a file of exported games"),
    "a newer format": (lambda text: json.dumps(json.loads(text) | {"version": 99}), "newer version"),
    "a changed score": (lambda text: text.replace('"points": 17', '"points": 71'), "Game 2 in the file"),
    "an unknown event": (lambda text: text.replace('"points", "points": 17', '"juggle"'), "juggle"),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_file_is_refused_whole(client, elsewhere, played, damage, cause):
    post(client, start(client), points=17)
    answer = elsewhere.post("/api/import", data=damage(client.get("/api/export.json").text))
    assert (answer.status_code, cause in answer.json["error"]) == (400, True)
    assert elsewhere.get("/api/export.json").json["games"] == []


def test_names_stay_text_in_a_spreadsheet(client):
    game = start(client, ["=1+1", '@x;-2 "Jo", ü'])
    post(client, game, points=3)
    post(client, game, points=4)
    post(client, game, "end", went_out="=1+1")
    rows = csv.DictReader(io.StringIO(client.get(f"{game}/export.csv").data.decode("utf-8-sig")))
    assert [(row["player"], row["bonus"], row["total"]) for row in rows] == [
        ("'=1+1", "6", "9"),
        ("'@x;'-2 \"Jo\", ü", "0", "4"),
    ]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("separator", [",", ";"])
def test_no_name_is_a_formula_whichever_separator_the_spreadsheet_expects(client, language, separator):
    game = start(client, ["a,=1+1", "b;=1+1", 'c, "@x'])
    for _ in range(3):
        post(client, game, points=3)
    sheet = client.get("/ui/spreadsheet.csv", headers={"Accept-Language": language}).data.decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(sheet), delimiter=separator) for cell in row]
    assert sheet.count("=1+1") == 2
    assert [cell for cell in cells if cell.lstrip(' "').startswith(("=", "@"))] == []


@pytest.mark.parametrize("name", ["\u3164", "\u2800", "\uffa0 \u115f\u200b", "\ufe0f"], ids=ascii)
def test_a_name_that_shows_nothing_is_refused_but_a_stored_one_opens(games, client, name):
    game = start(client)
    rename = {"version": 0, "event": {"type": "rename", "player": 1, "name": name}}
    answers = [
        client.post("/api/games", json={"players": ["Ann", name]}),
        client.post(game.replace("/api/", "/ui/") + "/events", json=rename),
        post(client, game, "seats", join=name),
    ]
    assert {answer.json["error"] for answer in answers} == {"Every player needs a name."}
    assert games.get(games.start(["Ann", name], CLASSIC)).players[1] == name
    assert start(client, ["\u2764\ufe0f", "\u2801"])


def test_standings_count_finished_games(games):
    for names, events in [
        (["Ann", "Ben"], [Points(14, qwirkles=1), Points(3), End()]),
        (["Ben", "ann"], [Points(5), Points(5), End()]),
        (["Ann", "Ben"], [Points(84)]),
    ]:
        games.change(games.start(names, CLASSIC), 0, events)
    assert games.statistics.standings() == [
        Standing("ann", games=2, wins=2, average=9.5, qwirkles=1, best_turn=14),
        Standing("Ben", games=2, wins=1, average=4.0, qwirkles=0, best_turn=5),
    ]


def test_standings_follow_every_change(games):
    first, second = (games.start(["Ann", "Ben"], CLASSIC) for _ in range(2))
    games.change(first, 0, [Points(9), End()])
    games.change(second, 0, [Points(4), End()])
    assert games.statistics.standings()[0] == Standing(
        "Ann", games=2, wins=2, average=6.5, qwirkles=0, best_turn=9
    )
    games.change(first, 2, [Undo()])
    assert games.statistics.standings()[0] == Standing(
        "Ann", games=1, wins=1, average=4.0, qwirkles=0, best_turn=4
    )
    games.delete(second)
    assert games.statistics.standings() == []


def test_a_game_that_ended_without_a_turn_is_not_counted(games, client):
    games.change(games.start(["Ann", "Ben"], CLASSIC), 0, [End()])
    assert (games.statistics.standings(), ">won<" in client.get("/history").text) == ([], False)
    games.change(games.start(["Ann", "Ben"], CLASSIC), 0, [Adopt({}, (30, 40)), End()])
    assert [(one.name, one.games, one.wins) for one in games.statistics.standings()] == [
        ("Ben", 1, 1),
        ("Ann", 1, 0),
    ]
    assert client.get("/history").text.count(">won<") == 1
