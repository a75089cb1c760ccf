"""Records, players' pages, notes, the picture, and games on paper."""

import csv
import html
import io
import random
import re
import shutil
import time
from contextlib import closing
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest

import web
from scorer import CLASSIC, End, Points, Undo
from scorer.game.family_records import Feat
from scorer.game.house_rules import PLAIN, HouseRules
from scorer.tiles import CUBES
from tests.scorer.playing import place
from tests.web.games.test_store import FIXTURES
from web.app import create_app
from web.games import commands
from web.games.paper import PaperGame
from web.games.profiles import COLORS
from web.games.service import Games
from web.games.store import Store
from web.games.store.database import FILE_NAME
from web.games.store.statistics import HeadToHead
from web.pages import poster
from web.pages.avatars import assign_avatars

PAPER = {"date": "2020-12-24", "players": ["Ann", "Ben"], "totals": ["120", "98"]}
SIX_REDS = place("+r1 +r2 +r3 +r4 +r5 +r6")


def play(games, *events, players=("Ann", "Ben"), variant=CLASSIC, rules=PLAIN):
    game_id = games.start(players, variant, rules=rules)
    go_on(games, game_id, *events)
    return game_id


def go_on(games, game_id, *events):
    games.change(game_id, games.get(game_id).version, events)


def add_paper(client, **fields):
    return client.post("/ui/paper", json=PAPER | fields).json["id"]


def news(client, game_id):
    region = client.get(f"/ui/games/{game_id}/view").json["regions"]["news"]
    return re.findall(r"<p>(.*?)</p>", region)


def spoken(client, game_id):
    return {
        key: said for key, said in client.get(f"/ui/games/{game_id}/view").json["speech"] if "record" in said
    }


def test_a_record_is_told_once_and_goes_with_an_undo(games, client):
    first = play(games, Points(9), Points(4), End())
    assert (news(client, first), spoken(client, first)) == ([], {})
    game = play(games, Points(9))
    assert news(client, game) == []
    go_on(games, game, Points(10))
    said = spoken(client, game)
    assert news(client, game) == ["Ben scores 10 points in one turn."]
    assert list(said.values()) == ["A new family record! Ben scores 10 points in one turn."]
    go_on(games, game, Points(10), Points(2))
    assert (news(client, game), spoken(client, game)) == ([], said)
    go_on(games, game, Undo(), Undo(), Undo())
    assert (news(client, game), spoken(client, game)) == ([], {})


def test_records_at_the_end(games, client):
    play(games, Points(14, qwirkles=1), Points(4), End())
    game = play(games, Points(12, qwirkles=1), Points(2), Points(12, qwirkles=1), End())
    assert news(client, game) == [
        "Ann makes 2 Qwirkles in one game.",
        "Ann scores 24 points in one game.",
        "Ann wins 2 games in a row.",
    ]
    assert len(spoken(client, game)) == 3


NO_RECORD = {
    "a head start": ([Points(2), Points(2), End()], {"rules": HouseRules((0, 50))}),
    "a target": ([Points(2), Points(8), Points(2), Points(8)], {"rules": HouseRules(play_to=15)}),
    "the other game": ([Points(2), Points(30), End()], {"variant": CUBES}),
    "only as much": ([Points(2), Points(9), End()], {}),
}


@pytest.mark.parametrize(("events", "setup"), NO_RECORD.values(), ids=NO_RECORD)
def test_what_breaks_no_record(games, client, events, setup):
    play(games, Points(9), Points(4), End())
    game = play(games, *events, **setup)
    assert (games.get(game).winners, news(client, game)) == ((1,), [])
    held = {(one.feat, one.figure, one.name) for one in games.statistics.records() if one.variant is CLASSIC}
    assert held == {(Feat.GAME, 9, "Ann"), (Feat.TURN, 9, "Ann")}


def test_an_old_game_claims_only_what_was_a_record_then(games, client):
    first, second, third, _ = (
        play(games, Points(best), End(), players=(f"A{best}", "B")) for best in (9, 8, 10, 11)
    )
    assert [len(news(client, game)) for game in (first, second, third)] == [0, 0, 2]
    add_paper(client)
    assert news(client, third) == ["A10 scores 10 points in one turn."]
    games.make_current(second)
    go_on(games, second, Undo(), Points(10))
    assert news(client, second) == []


def test_a_record_follows_a_change_to_an_earlier_game(games, client):
    first, second = (play(games, Points(best), End(), players=(f"A{best}", "B")) for best in (9, 10))
    assert "A10 scores 10 points in one turn." in news(client, second)
    games.make_current(first)
    go_on(games, first, Undo(), Undo(), Points(11), End())
    assert news(client, second) == []


def test_hidden_points_stay_hidden(games, client):
    play(games, Points(9), Points(4), End())
    games.change_profile("Ann", lambda old: replace(old, counts=True))
    game = play(games, SIX_REDS, Points(10))
    assert (news(client, game), spoken(client, game)) == ([], {})
    steps = [client.get(f"/ui/games/{game}/replay/{turn}").json["regions"]["step"] for turn in (1, 2)]
    assert not any(">12<" in page or "★" in page for page in [*steps, client.get("/history").text])
    games.update(game, commands.count_turn, 1, 12)
    assert news(client, game) == ["Ann scores 12 points in one turn."]
    assert ">12<" in client.get(f"/ui/games/{game}/replay/1").json["regions"]["step"]


def test_the_games_of_an_older_file_hold_records(tmp_path):
    shutil.copy(FIXTURES / "stored-2" / FILE_NAME, tmp_path)
    with closing(Store(tmp_path)) as store:
        games = Games(store)
        ended = [game for game in map(games.get, games.history.ids()) if game.over]
        held = {one.variant: one.figure for one in games.statistics.records() if one.feat is Feat.GAME}
    assert held
    assert held == {
        one.variant: max(max(g.totals) for g in ended if g.variant is one.variant) for one in ended
    }


def test_streaks_go_by_date_and_duels_by_the_final_totals(games, client):
    for day, totals in [("01", [9, 1]), ("04", [9, 1]), ("02", [5, 5]), ("05", [9, 1])]:
        add_paper(client, date=f"2020-01-{day}", totals=totals)
    assert games.statistics.career("ANN", 9, 9).streak == 4
    add_paper(client, date="2020-01-03", totals=[1, 9])
    play(games, Points(2), Points(8), End(), players=("ann", "Cy"), rules=HouseRules((10, 0)))
    career = games.statistics.career("Ann", 9, 9)
    assert (career.streak, career.duels) == (3, (HeadToHead("Ben", 3, 1, 1), HeadToHead("Cy", 1, 0, 0)))
    assert [(one.feat, one.figure) for one in career.records] == [
        (Feat.GAME, 9),
        (Feat.TURN, 2),
        (Feat.STREAK, 3),
    ]


def test_streaks_follow_games_that_come_and_go_in_any_order(games):
    chance, kept = random.Random(1), {}
    for day in chance.sample(range(1, 29), 28):
        won = chance.random() < 0.7
        kept[day] = (
            won,
            games.add_paper(PaperGame(date(2020, 2, day), None, ("Ann", "Ben"), CLASSIC, (2 * won, 1))),
        )
        if len(kept) > 2 and chance.random() < 0.4:
            games.delete(kept.pop(chance.choice(list(kept)))[1])
        runs = [len(run) for run in "".join("lw"[kept[one][0]] for one in sorted(kept)).split("l")]
        career = games.statistics.career("Ann", 1, 1)
        longest = [one.figure for one in career.records if one.feat is Feat.STREAK]
        assert (career.streak, longest) == (runs[-1], [max(runs)] * (max(runs) > 1))


@pytest.mark.parametrize("name", ["..", "a/b?c#d&e=+%20", "<i>Zoë</i>", "李\uffff"])
def test_any_name_has_a_page_and_stays_text_in_the_picture(games, client, name):
    game = play(games, SIX_REDS, End(), players=(name, "Ben"))
    games.update(game, commands.set_note, "</text> & more")
    link = html.unescape(re.search(r'href="(/player[^"]*)"', client.get("/history").text)[1])
    page = client.get(link).text
    assert (f"<h2><bdi>{html.escape(name)}</bdi>" in page, "1 game together" in page) == (True, True)
    picture = ElementTree.fromstring(client.get(f"/ui/games/{game}/picture.svg").data)
    assert {f"{name.strip(chr(0xFFFF))} wins!", "12", "</text> & more"} <= set(picture.itertext())


def test_a_running_game_has_no_picture_and_a_stranger_an_empty_page(games, client):
    assert client.get(f"/ui/games/{play(games, SIX_REDS)}/picture.svg").status_code == 422
    assert "No finished game yet" in client.get("/player?name=Ann").text


def test_the_picture_has_the_colours_of_the_pages():
    sheet = (Path(web.__file__).parent / "static" / "board.css").read_text(encoding="utf-8")
    assert dict(re.findall(r"\.(\w+) \{ --ink: (#\w+);", sheet)) == poster.INKS
    assert tuple(poster.SEATS) == COLORS


def test_a_long_note_is_wrapped_whole():
    lines = poster.wrap(note := "So close! " * 20 + "\n" + "W" * 70, 30, 600)
    assert "".join("".join(lines).split()) == "".join(note.split())
    assert max(map(poster.ems, lines)) <= 20


def test_a_note_is_not_written_over_unseen(games, client):
    game = play(games, Points(4), End())
    write = lambda note, was: client.post(f"/ui/games/{game}/note", json={"note": note, "was": was})  # noqa: E731
    assert [write("Cocoa", "").status_code for _ in range(2)] == [200, 200]
    assert ((late := write("Cake", "")).status_code, late.json["note"]) == (409, "Cocoa")
    assert write("Cocoa <and> cake", "Cocoa").status_code == 200
    for page in ("/history", f"/games/{game}/replay"):
        assert "Cocoa &lt;and&gt; cake" in client.get(page).text


def test_a_game_on_paper_counts_once_and_leaves_the_table_alone(games, client, tmp_path):
    (game,) = {add_paper(client, action_id="tap", note="At the lake") for _ in range(2)}
    assert client.post(f"/ui/games/{game}/current", json={}).status_code == 422
    assert (games.current(), [one.games for one in games.statistics.standings()]) == (None, [1, 1])
    page = client.get("/history").text
    assert ("Dec 24, 2020\n" in page, "/replay" in page, "Best turn" in page) == (True, False, False)
    assert "no turns to show" in client.get(f"/games/{game}/replay").text
    with closing(Store(tmp_path / "elsewhere")) as store:
        there = Games(store)
        create_app(there).test_client().post("/api/import", data=client.get("/api/export.json").data)
        assert (there.history.summary(game), there.current()) == (games.history.summary(game), None)
    for path, columns in [
        ("/api/export.csv", "started player total"),
        ("/ui/spreadsheet.csv", "Date Player Total"),
    ]:
        rows = csv.DictReader(io.StringIO(client.get(path).data.decode("utf-8-sig")))
        assert [[row[column] for column in columns.split()] for row in rows] == [
            ["2020-12-24", "Ann", "120"],
            ["2020-12-24", "Ben", "98"],
        ]


BAD_PAPER = {
    "a day to come": ({"today": "2020-12-23"}, "still to come"),
    "no day": ({"date": ""}, "Give the day"),
    "a short year": ({"date": "0020-12-24"}, "The year 20 cannot be right"),
    "no total": ({"totals": ["120", " "]}, "The total of Ben is missing"),
    "half a point": ({"totals": ["1.5", "2"]}, "The total of Ann must be a whole number"),
    "too high": ({"totals": ["3010", "2"]}, "The total of Ann must be a whole number from 0 to 999"),
    "an invisible name": ({"players": ["Ann", "\u3164"]}, "Every player needs a name"),
    "twins": ({"players": ["Ann", " ann"]}, "Two players are called ann"),
}


@pytest.mark.parametrize(("fields", "cause"), BAD_PAPER.values(), ids=BAD_PAPER)
def test_a_bad_paper_is_refused(games, client, fields, cause):
    assert cause in client.post("/ui/paper", json=PAPER | fields).json["error"]
    assert games.history.count() == 0


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change a process's time zone")
@pytest.mark.parametrize("zone", ["EAST-14", "WEST+12"])
def test_the_day_of_a_paper_holds_in_every_zone(client, monkeypatch, request, zone):
    game = add_paper(client)
    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setenv("TZ", zone)
    time.tzset()
    for path in (
        "/history",
        f"/ui/games/{game}/view",
        f"/ui/games/{game}/picture.svg",
        "/ui/spreadsheet.csv",
    ):
        assert re.search(r"Dec(ember)? 24, 2020|2020-12-24", client.get(path).text), path


@pytest.mark.parametrize("now", ["2020-12-23T11:00", "2020-12-24T09:00", "2020-12-25T11:00"])
def test_a_paper_of_today_keeps_its_day_wherever_today_is(now):
    paper = PaperGame(day := date(2020, 12, 24), day, ("Ann", "Ben"), CLASSIC, (1, 2))
    assert paper.started(datetime.fromisoformat(now).replace(tzinfo=UTC)).date() == day


def test_a_paper_is_corrected_within_the_limits_for_adding_one(games, client):
    game = add_paper(client)

    def correct(total):
        event = {"type": "amend", "id": games.get(game).record[0].id, "totals": [120, total]}
        return client.post(f"/ui/games/{game}/events", json={"version": 2, "event": event})

    assert correct(3010).json["error"] == "The total of Ben must be a whole number from 0 to 999."
    assert (correct(999).status_code, games.get(game).totals) == (200, (120, 999))


def test_all_who_set_a_record_in_its_game_hold_it(games, client):
    play(games, Points(9), Points(9), Points(5), End(), players=("Ann", "Ben", "Cy"))
    play(games, Points(9), Points(2), End(), players=("Cy", "Di"))
    cards = re.findall(r'class="feat unbeaten".*?</a>', client.get("/history").text, re.DOTALL)
    assert [re.findall(r"<bdi>(\w+)", card) for card in cards] == [["Ann", "Ben"]] * 2
    pages = [client.get(f"/player?name={name}").text for name in ("Ann", "Ben", "Cy")]
    assert [page.count("Family record") for page in pages] == [2, 2, 0]


def test_undo_does_not_take_a_game_on_paper_apart(client):
    game = f"/api/games/{add_paper(client)}"
    assert "stays finished" in client.post(f"{game}/undo", json={"version": 2}).json["error"]
    assert client.get(game).json["winners"] == ["Ann"]


def test_a_name_keeps_its_colour_in_any_seat(games):
    colors = {}
    for players in (("Ann", "Ben"), ("Cy", "Ann"), ("Ben", "Cy", "ann")):
        seated = assign_avatars(games.state(play(games, players=players)).profiles)
        for name, look in zip(players, seated, strict=True):
            assert colors.setdefault(name.lower(), look.color) == look.color
    assert len(set(colors.values())) == 3


def test_the_replay_ends_with_the_winner(games, client):
    game = play(games, SIX_REDS, Points(2), End())
    steps = [client.get(f"/ui/games/{game}/replay/{turn}").json["regions"]["step"] for turn in (1, 2)]
    assert ["Ann wins!" in step for step in steps] == [False, True]
