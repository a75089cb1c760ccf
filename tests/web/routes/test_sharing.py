"""Records that leave the program: the link to BG Stats, the spreadsheet of results, and the last board."""

import csv
import html
import io
import json
import re
from base64 import b64decode
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest
from PIL import Image

from scorer import End, HouseRules, Points, Undo
from scorer.game.events import Leave
from scorer.game.pairs import Pair
from scorer.tiles import CUBES
from tests.scorer.playing import place
from tests.web.calling import SAMPLES
from tests.web.family import copy_in, last_board
from tests.web.routes.test_record import add_paper, go_on, play
from web.games.last_board import LAST_BOARD
from web.games.limits import Limits
from web.games.profiles import Profile

SVG = "{http://www.w3.org/2000/svg}"
PAIR = {"players": ("Ann", "Mia & Dad"), "rules": HouseRules((3, 0), pairs=(Pair("Mia", "Dad"),))}


def play_in(link):
    address = urlsplit(link)
    assert address._replace(query="").geturl() == "https://app.bgstatsapp.com/createPlay.html"
    ((key, (data,)),) = parse_qs(address.query, strict_parsing=True).items()
    assert key == "data"
    return json.loads(data)


def sent(client, game_id):
    result = client.get(f"/ui/games/{game_id}/view").json["regions"]["result"]
    link = re.search(r'href="(https:.*?)"', result)
    return link and play_in(html.unescape(link[1]))


def test_the_link_has_all_that_bg_stats_requires(games, client):
    game = play(games, Points(4), Points(9), End(), **PAIR)
    winner = {"score": 9, "rank": 1, "winner": True, "startPlayer": False, "team": "Mia & Dad"}
    loser = {"score": 7, "rank": 2, "winner": False, "startPlayer": True, "team": "Ann"}
    assert sent(client, game) == {
        "sourceName": "Qwirkle score pad",
        "sourcePlayId": game,
        "playDate": f"{games.history.summary(game).ended:%Y-%m-%d %H:%M:%S}",
        "game": {"name": "Qwirkle", "sourceGameId": "qwirkle", "bggId": 25669, "highestWins": True},
        "players": [
            {"name": "Ann", "sourcePlayerId": "ann", **loser},
            {"name": "Mia", "sourcePlayerId": "mia", **winner},
            {"name": "Dad", "sourcePlayerId": "dad", **winner},
        ],
    }


def test_names_reach_bg_stats_as_text(client):
    names = ["007", 'a"><b>&data=#%41+\\', "Zoë 🦊"]
    play = sent(client, add_paper(client, players=names, totals=[5, 5, 1], variant="cubes"))
    assert [(one["name"], one["rank"]) for one in play["players"]] == list(zip(names, (1, 1, 3), strict=True))
    assert (play["playDate"], play["game"]["name"]) == ("2020-12-24 12:00:00", "Qwirkle Cubes")


def test_only_a_game_with_a_result_leaves_the_program(games, client):
    games.change_profile("Ben", lambda _: Profile(counts=True))
    for events in ([Points(4)], [End()], [Points(1), place("+r1 +r2"), End(1)]):
        assert sent(client, play(games, *events)) is None
    assert len(results(client)) == 1


def results(client, language="en", separator=","):
    sheet = client.get("/ui/results.csv", headers={"Accept-Language": language}).data.decode("utf-8-sig")
    return list(csv.reader(io.StringIO(sheet), delimiter=separator))


def test_the_spreadsheet_has_a_row_for_each_game_and_player(games, client):
    play(games, Points(4), Points(12, qwirkles=1), End(), **PAIR)
    play(games, Points(2), Points(9), Points(2), Leave(1), End(), players=("Ann", "Ben", "Cy"), variant=CUBES)
    add_paper(client, note="At the\nlake")
    head, *rows = results(client)
    assert ",".join(head) == (
        "Number,Date,Game,Player,Together with,Place,Winner,Total,Head start,Qwirkles,Best turn,Note"
    )
    assert rows[0][1] == "2020-12-24"
    assert [",".join([number, *rest]) for number, _, *rest in rows] == [
        "1,Classic,Ann,,1,1,120,0,,,At the lake",
        "1,Classic,Ben,,2,0,98,0,,,At the lake",
        "2,Classic,Mia,Dad,1,1,12,0,1,12,",
        "2,Classic,Dad,Mia,1,1,12,0,1,12,",
        "2,Classic,Ann,,2,0,7,3,0,4,",
        "3,Cubes,Ann,,1,1,2,0,0,2,",
        "3,Cubes,Cy,,1,1,2,0,0,2,",
        "3,Cubes,Ben,,left,0,9,0,0,9,",
    ]
    assert results(client, "de", ";")[0][5:7] == ["Platz", "Sieg"]


TEXTS = {"=1+1": "'=1+1", "a;@b": "a;'@b", "007": "'007", "May 5": "'May 5", "true": "'true", "R2": "R2"}


@pytest.mark.parametrize(("typed", "cell"), TEXTS.items(), ids=TEXTS)
def test_names_and_notes_stay_text_in_the_spreadsheet(client, typed, cell):
    add_paper(client, players=[typed, "Ben"], note=typed)
    row = results(client)[1]
    assert (row[3], row[-1]) == (cell, cell)


def send_photo(client, game_id, data=None):
    photo = io.BytesIO(data or (SAMPLES / "board.jpg").read_bytes())
    return client.post(f"/ui/games/{game_id}/last-board", data={"photo": (photo, "board.jpg")})


def picture(client, game_id):
    return ElementTree.fromstring(client.get(f"/ui/games/{game_id}/picture.svg").data)


def test_a_game_on_paper_takes_a_photo_and_gives_it_up(games, client):
    game, unphotographed = add_paper(client), games.history.fingerprints()
    assert send_photo(client, game).status_code == 200
    tiles = json.loads((SAMPLES / "board.json").read_bytes())["tiles"]
    kept = games.history.last_board(game).tiles.values()
    assert sorted((one.color, one.shape) for one in kept) == sorted(
        (one["color"], one["shape"]) for one in tiles
    )
    (photo,) = picture(client, game).iter(f"{SVG}image")
    width, height = Image.open(io.BytesIO(b64decode(photo.get("href").partition(",")[2]))).size
    assert width / height == pytest.approx(int(photo.get("width")) / int(photo.get("height")), 0.01)
    assert games.get(game).totals == (120, 98)
    assert games.history.fingerprints() != unphotographed  # so the phone asks for a new backup
    client.delete(f"/ui/games/{game}/last-board")
    assert list(picture(client, game).iter(f"{SVG}image")) == []


QWIRKLE = "+r1 +r2 +r3 +r4 +r5 +r6"
# The frames' left, top, width and height count in tiles, and the photo has a rim of half a tile.
BOARDS = {
    "a Qwirkle": (f"{QWIRKLE} / +b1", [], ["0.5 0.5 6 1"], []),
    "and a faulty line": (f"{QWIRKLE} / . +b2 / . +r2", [], ["0.5 0.5 6 1"], ["1.5 0.5 1 3"]),
    "a fault that hangs on a doubt": ("+r1 +r2 +b3", [(2, 0)], [], []),
    "six that are no Qwirkle": ("+r1 +r2 +r3 +r4 +r5 +r1", [], [], ["0.5 0.5 6 1"]),
}


@pytest.mark.parametrize(("drawing", "doubts", "qwirkles", "faults"), BOARDS.values(), ids=BOARDS)
def test_the_picture_marks_qwirkles_and_faulty_lines(games, client, drawing, doubts, qwirkles, faults):
    games.keep_last_board(game := add_paper(client), last_board(drawing, doubts))
    drawn = picture(client, game)
    frames = {False: [], True: []}
    for frame in drawn.find(f".//{SVG}image/..").iter(f"{SVG}rect"):
        frames["stroke-dasharray" in frame.attrib].append(
            " ".join(map(frame.get, ("x", "y", "width", "height")))
        )
    assert frames == {False: qwirkles, True: faults}
    words = "".join(drawn.itertext())
    assert (f"Qwirkles: {len(qwirkles)}" in words, "Faulty lines: 1" in words) == (True, bool(faults))


def test_a_refused_photo_leaves_the_old_one(games, client):
    game = play(games, Points(4), End())
    games.keep_last_board(game, old := last_board(QWIRKLE))
    Image.new("RGB", (400, 300), "tan").save(bare := io.BytesIO(), "JPEG")
    assert "tiles" in send_photo(client, game, bare.getvalue()).json["error"]
    go_on(games, game, Undo())
    assert send_photo(client, game).json["error"] == "There is a picture once the game has a result."
    assert games.history.last_board(game) == old


def test_a_full_phone_says_that_it_keeps_no_photo(tmp_path):
    with copy_in(tmp_path, limits=Limits(photos=1)) as phone:
        assert "no room" in send_photo(phone.client, add_paper(phone.client)).json["error"]


def test_a_damaged_photo_leaves_the_picture_whole(tmp_path):
    with copy_in(tmp_path) as copy:
        copy.store.photos.save(game := add_paper(copy.client), {LAST_BOARD: b"\xff\xd8\xff\xfe\0\x09{"})
        assert "Ann" in "".join(picture(copy.client, game).itertext())
