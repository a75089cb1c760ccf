"""Every sentence in the code and the templates has a translation with the same fields."""

import re
from collections import Counter
from io import BytesIO
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from tests.web.calling import post, start, tiles
from web.pages.i18n import CATALOGUES, LANGUAGES

ROOT = Path(__file__).parents[3]
KEYWORDS = {"Message": None, "_": None, "ngettext": (1, 2)}
OTHER_LANGUAGES = sorted(LANGUAGES.keys() - {"en"})


def sentences():
    methods, options = [("**.py", "python"), ("**.html", "jinja2")], {"**.html": {"silent": "false"}}
    return {
        found[2]
        for package in ("scorer", "vision", "web")
        for found in extract_from_dir(ROOT / package, methods, options, KEYWORDS)
    }


def fields(text):
    return set(re.findall(r"%\(\w+\)\w|%", text))


@pytest.mark.parametrize("code", OTHER_LANGUAGES)
def test_the_catalogue_is_complete(code):
    entries = [
        one for path in (CATALOGUES / code).glob("*.po") for one in read_po(BytesIO(path.read_bytes()))
    ]
    assert not [
        english for english, count in Counter(one.id for one in entries).items() if english and count > 1
    ]
    known = {one.id: one.string for one in entries if one.id and one.string and not one.fuzzy}
    wanted = sentences()
    assert {"The game is over.", "Start the game"} <= wanted  # from the code, and from a template
    assert not (missing := wanted - known.keys()), "\n".join(sorted(map(repr, missing)))
    assert not (unused := known.keys() - wanted), "\n".join(sorted(map(repr, unused)))
    for english, translated in known.items():
        pairs = (
            zip(english, translated, strict=True) if isinstance(english, tuple) else [(english, translated)]
        )
        assert all(text and fields(text) == fields(source) for source, text in pairs), english


@pytest.mark.parametrize(
    ("wish", "title"), [("de-AT,en;q=0.5", "Neues Spiel"), ("fr,de;q=0.8", "Neues Spiel"), ("fr", "New game")]
)
def test_the_browser_chooses_the_language(client, wish, title):
    assert title in client.get("/", headers={"Accept-Language": wish}).text


def test_the_choice_on_the_page_wins_and_reaches_the_referee(client):
    client.set_cookie("language", "de")
    assert "zweimal" in post(client, start(client), tiles=tiles("+r1 +r1")).json["error"]
