"""Words and layout, with long names, eight players, German and a narrow phone."""

from playwright.sync_api import expect

from scorer import End, Points
from scorer.formats.notation import position
from scorer.game.events import Adopt
from tests.browser.acting import open_game, square
from tests.browser.test_access import TOO_WIDE

NARROW = {"viewport": {"width": 320, "height": 600}, "locale": "de"}
NAMES = (
    "Großmutter",
    "Großvater",
    "Grandma",
    "Grandpa",
    "Anna-Lena Müller",
    "Anna-Lisa Müller",
    "Maximiliane",
    "Jo",
)
CUT = "(names) => names.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent)"
BROKEN = """() => [...document.querySelectorAll("bdi")].filter((name) => name.checkVisibility())
    .flatMap((name) => [...name.textContent.matchAll(/[^\\s-]+/g)].filter((word) => {
        const range = new Range();
        range.setStart(name.firstChild, word.index);
        range.setEnd(name.firstChild, word.index + word[0].length);
        return new Set([...range.getClientRects()].map(({ top }) => top)).size > 1;
    }).map(String))"""


def test_eight_long_names_stay_whole_or_apart(device, server):
    page = device("phone", **NARROW)
    game_id = open_game(page, server, [Points(14 + seat) for seat in range(8)], players=NAMES)
    expect(page.locator("#pad th").nth(3)).to_contain_text("…")
    for names in (page.locator("#players .name"), page.locator("#pad th bdi")):
        assert len(set(names.all_text_contents())) == 8
        assert set(names.evaluate_all(CUT)) <= {"Maximiliane"}  # the only one whose start tells
    server.games.change(game_id, 8, [End(0)])
    for path, ready in [
        (f"/games/{game_id}", ".race"),
        (f"/games/{game_id}/replay", "#pad td"),
        ("/history", ".standings"),
    ]:
        page.goto(path)
        expect(page.locator(ready).first).to_be_visible()
        assert (page.evaluate(BROKEN), page.evaluate(TOO_WIDE)) == ([], []), path


def test_the_referees_answer_shows_all_five_lines(device, server):
    board, _ = position("r1 r2 r3 r4 / b1 b2 b3 b4 / g1 g2 g3 g4")
    page = device("phone", **NARROW)
    page.goto(f"/referee?game={open_game(page, server, [Adopt(board, (0, 0))])}")
    for x in range(4):
        square(page, (x, 2)).click()
        expect(page.locator("#board .new")).to_have_count(x + 1)
    expect(page.locator("#ruling .lines li")).to_have_count(5)
    assert page.locator("#ruling").evaluate("(box) => box.scrollHeight <= box.clientHeight")


def test_the_first_screen_outlasts_a_reload(phone):
    phone.goto("/")
    phone.get_by_label("Cubes").check()
    phone.get_by_label("starts").last.check()
    phone.reload()
    expect(phone.get_by_label("Cubes")).to_be_checked()
    expect(phone.get_by_label("starts").last).to_be_checked()


def test_the_printed_pad_has_its_date(laptop, server):
    started = server.games.shelf.saved(open_game(laptop, server, [Points(4)])).started
    expect(laptop.locator(".printed")).to_be_hidden()
    laptop.emulate_media(media="print")
    expect(laptop.locator(".printed")).to_be_visible()
    expect(laptop.locator(".printed")).to_contain_text(str(started.astimezone().year))
