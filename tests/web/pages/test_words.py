"""Names, files and errors as a family reads them."""

import csv
import io
import random

from tests.web.calling import post, start, tiles
from web.games.store.summaries import local_time
from web.pages.short_names import LENGTHS, shorten


def test_short_names_keep_what_tells_them_apart():
    assert shorten(["Grandma", "Grandpa", "Jo", "Maximilian"], 5) == ["Gr…ma", "Gr…pa", "Jo", "Maxi…"]


def test_short_names_always_differ():
    chance = random.Random(0)
    for _ in range(200):
        names = list({"".join(chance.choices("ab", k=chance.randint(1, 9))) for _ in range(8)})
        for length in LENGTHS:
            forms = shorten(names, length)
            assert (len(set(forms)), max(map(len, forms)) <= length) == (len(names), True)


def test_a_german_family_gets_a_german_sheet_in_its_own_time(client, games):
    game = start(client, ["=Jörg", "Uta"])
    post(client, game, tiles=tiles("+r1 +r2"))
    answer = client.get(game.replace("/api/", "/ui/") + "/spreadsheet.csv", headers={"Accept-Language": "de"})
    (row,) = csv.DictReader(io.StringIO(answer.data.decode("utf-8-sig")), delimiter=";")
    assert ("'=Jörg" in row.values(), row["Punkte"], row["Steine"].count("Kreis")) == (True, "2", 1)
    assert (
        row["Datum"] == f"{local_time(games.history.stored(games.current()).parse().started):%Y-%m-%d %H:%M}"
    )


def test_a_german_error_holds_no_english(client):
    error = client.post("/api/import", data='{"format" 1}', headers={"Accept-Language": "de"}).json["error"]
    assert error == "Das ist kein gültiges JSON, oder es bricht ab. Vollständige Einträge in „games“: 0."


def test_the_page_names_no_field_of_a_damaged_file(client):
    post(client, start(client), points=4)
    export = client.get("/api/export.json").text.replace('"points": 4}', '"points": ""}')
    errors = [client.post("/ui/import", data=data).json["error"] for data in (export, "a;b")]
    assert errors[0] == "Game 1 in the file is damaged, so nothing was imported."
    assert "Export JSON" in errors[1]
