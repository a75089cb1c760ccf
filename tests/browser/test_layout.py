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
VISIBLE = """(names) => names.map((name) => {
    if (name.scrollWidth <= name.clientWidth) return name.textContent;
    const ellipsis = parseFloat(getComputedStyle(name).fontSize), range = new Range();
    return [...name.textContent].filter((_, at) => {
        range.setStart(name.firstChild, at);
        range.setEnd(name.firstChild, at + 1);
        return range.getBoundingClientRect().right <= name.getBoundingClientRect().right - ellipsis + 1;
    }).join("");
})"""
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
        shown = names.evaluate_all(VISIBLE)
        assert len(set(shown)) == 8
        assert all(sum(name.startswith(start) for name in NAMES) <= 1 for start in shown)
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
    started = server.games.history.stored(open_game(laptop, server, [Points(4)])).parse().started
    expect(laptop.locator(".printed")).to_be_hidden()
    laptop.emulate_media(media="print")
    expect(laptop.locator(".printed")).to_be_visible()
    expect(laptop.locator(".printed")).to_contain_text(str(started.astimezone().year))
