"""The standing of an evening, and History for a span of dates."""

import re
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from scorer import CLASSIC, End, HouseRules, Points, Undo
from scorer.game.events import Rename
from scorer.game.family_records import Feat
from scorer.game.pairs import Pair
from tests.scorer.playing import place
from tests.web.family import copy_in
from tests.web.routes.test_record import add_paper, go_on, play
from tests.web.routes.test_sharing import sent
from web.games import commands
from web.games.date_span import parse_span
from web.games.profiles import Profile
from web.games.service import Games
from web.games.store import Store

ANN_WINS, BEN_WINS = (Points(9), Points(4), End()), (Points(2), Points(5), End())


@dataclass
class Clock:
    time: str = "2026-07-01T20:00Z"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def games(tmp_path, clock):
    with closing(Store(tmp_path)) as store:
        yield Games(store, lambda: datetime.fromisoformat(clock.time).astimezone(UTC))


@pytest.fixture
def zone(monkeypatch):
    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    if not hasattr(time, "tzset"):
        pytest.skip("Windows cannot change a process's time zone")
    yield move_to
    monkeypatch.undo()
    time.tzset()


def standing(client, game_id, region="news"):
    page = client.get(f"/ui/games/{game_id}/view").json["regions"][region]
    found = re.search(r'<section class="evening".*?</section>', page, re.DOTALL)
    return found and " ".join(re.sub(r"<.*?>", "", found[0]).split())


def test_a_rematch_shows_the_standing_until_its_first_turn_and_with_its_result(games, client):
    first = play(games, *BEN_WINS)
    assert standing(client, first, "result") is None
    second = games.rematch(first)
    assert standing(client, second) == "Standing after 1 game Ben 1 win 5 pts Ann 0 wins 2 pts"
    go_on(games, second, Points(1))  # Ben opens
    assert standing(client, second) is None
    go_on(games, second, Points(8), End())
    assert standing(client, second, "result") == "Standing after 2 games Ann 1 win 10 pts Ben 1 win 6 pts"
    go_on(games, second, Undo(), Undo(), Undo())
    games.delete(first)
    assert standing(client, second) is None


EVENINGS = {
    "past midnight": (["01T22:30", "01T23:45", "02T00:50"], 3),
    "a long one without a pause": (["01T15:00", "01T18:30", "01T22:00", "02T01:30"], 4),
    "yesterday's is over": (["01T20:00", "02T19:00", "02T20:00"], 2),
    "so is the morning's": (["01T10:00", "01T14:01"], 1),
}


@pytest.mark.parametrize(("starts", "count"), EVENINGS.values(), ids=EVENINGS)
def test_a_pause_ends_the_evening_and_midnight_does_not(games, clock, starts, count):
    for start in starts:
        clock.time = f"2026-07-{start}Z"
        last = play(games, *ANN_WINS)
    assert games.history.evening(last) == (count, (("Ann", count, 9 * count), ("Ben", 0, 4 * count)))


def test_the_evening_leaves_out_paper_strangers_unfinished_and_later_games(games, client, clock):
    clock.time = "2026-07-01T11:00Z"
    play(games, *ANN_WINS, players=("ann", "Cy"))
    add_paper(client, date="2026-07-01")
    clock.time = "2026-07-01T13:00Z"
    play(games, *ANN_WINS, players=("Di", "Ed"))
    play(games, Points(12))
    own = play(games, *BEN_WINS, players=("Ann", "Ben & Mia"), rules=HouseRules(pairs=(Pair("Ben", "Mia"),)))
    play(games, *ANN_WINS)
    assert games.history.evening(own) == (2, (("Ann", 1, 11), ("Ben", 1, 5), ("Mia", 1, 5)))


def test_the_evening_tells_no_points_that_wait_to_be_counted(games, client):
    games.change_profile("Ben", lambda _: Profile(counts=True))
    first = play(games, Points(1))
    second = games.start(["Ann", "Ben"], CLASSIC)  # before the end, since a new game would show the points
    go_on(games, first, place("+r1 +r2"), End(1))
    assert standing(client, second) is None
    games.update(first, commands.count_turn, 2, 2)
    assert standing(client, second) == "Standing after 1 game Ben 1 win 8 pts Ann 0 wins 1 pts"


def test_bg_stats_gets_the_local_time_of_the_end_or_else_of_the_start(games, client, clock, zone, tmp_path):
    zone("EAST-2")
    game = play(games, *ANN_WINS)
    clock.time = "2026-07-01T22:05Z"
    go_on(games, game, Undo())
    go_on(games, game, End())
    clock.time = "2026-07-03T09:00Z"
    go_on(games, game, Rename(0, "Anna"))
    assert sent(client, game)["playDate"] == "2026-07-02 00:05:00"
    with copy_in(tmp_path / "other") as other:
        other.take(client.get("/api/export.json").data)
        assert sent(other.client, game)["playDate"] == "2026-07-01 22:00:00"
        other.take(client.get("/api/backup").data)
        assert sent(other.client, game) == sent(client, game)


@pytest.mark.parametrize(("name", "offset"), [("EAST-14", "+14:00"), ("UTC", "Z"), ("WEST+12", "-12:00")])
def test_a_span_has_both_its_days_in_local_time(games, client, clock, zone, name, offset):
    zone(name)
    ids = {}
    for start in ("09T23:59", "10T00:00", "12T23:59", "13T00:00"):
        clock.time = f"2026-07-{start}{offset}"
        ids[start] = play(games, *ANN_WINS)
    clock.time = "2026-08-01T12:00Z"
    ids |= {day: add_paper(client, date=f"2026-07-{day}") for day in ("09", "10", "12", "13")}

    def listed(first, last):
        page = client.get("/history", query_string={"from": first, "to": last}).text
        found = {key for key, game_id in ids.items() if f'data-game="{game_id}"' in page}
        assert [one.games for one in games.statistics.standings(parse_span(first, last))] == [len(found)] * 2
        return found

    inside = {"10", "10T00:00", "12T23:59", "12"}
    assert listed("2026-07-10", "2026-07-12") == listed("2026-07-12", "2026-07-10") == inside
    assert listed("2026-07-13", "") == {"13", "13T00:00"}
    assert listed("", "2026-07-09") == {"09", "09T23:59"}
    assert listed("1970-01-01", "2999-12-31") == listed("", "") == ids.keys()


def test_a_span_has_records_of_its_own(games, client):
    for day, totals in (("01", [300, 1]), ("10", [5, 90]), ("11", [5, 80]), ("20", [5, 70])):
        add_paper(client, date=f"2020-07-{day}", totals=totals)
    records = games.statistics.records(parse_span("2020-07-10", "2020-07-12"))
    assert {(one.feat, one.figure, one.name) for one in records} == {
        (Feat.GAME, 90, "Ben"),
        (Feat.STREAK, 2, "Ben"),
    }


def test_older_games_stay_within_the_span(client):
    for day in range(1, 29):
        add_paper(client, date=f"2020-07-{day:02}")
    older = re.search(r'rel="next" href="(.*?)"', client.get("/history?from=2020-07-03").text)[1]
    assert client.get(older.replace("&amp;", "&")).text.count("data-game=") == 2


def test_a_span_without_games_says_so_and_keeps_the_backup(client):
    add_paper(client)
    page = client.get("/history?from=2021-01-01").text
    assert "No game was played on these days." in page
    assert "Back up everything" in page


@pytest.mark.parametrize(("day", "cause"), [("soon", "Give the day"), ("9999-12-31", "The year 9999")])
def test_a_span_with_a_wrong_day_is_refused(client, day, cause):
    answer = client.get(f"/history?to={day}")
    assert (answer.status_code, cause in answer.text) == (422, True)
