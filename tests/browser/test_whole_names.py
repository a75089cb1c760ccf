"""Totals and names stay whole: in German, with a large default font, and on small and large screens."""

import pytest
from playwright.sync_api import expect

from scorer import CLASSIC, End, HouseRules, Points
from scorer.game.events import Adopt
from tests.browser.test_access import TOO_WIDE
from tests.browser.test_layout import BROKEN, NAMES
from tests.scorer.playing import whole_game

GRANDMOTHERS = ("Großmutter Hildegard", "Großmutter Maria", "Maximiliane")
FAMILY = (
    *("Maximiliane", "Großmutter Erna", "Großmutter Ilse", "Kim"),
    *("Hans-Joachim", "Wolfgang", "Bo", "Annemarie"),
)
# The texts that are shortened or tiny, or that reach out of their card, a box that clips them or the screen.
CUT = """(texts) => texts.filter((text) => {
    const range = new Range();
    range.selectNodeContents(text);
    if (text.firstElementChild?.matches(".unseen")) range.setStartAfter(text.firstElementChild);
    const ink = range.getBoundingClientRect(), size = parseFloat(getComputedStyle(text).fontSize);
    const slack = size / 4;  // a line is taller than its letters
    let scrolls = false, cut = text.textContent.includes("…") || size < 8.9 || !ink.width;
    const around = (box) =>
        getComputedStyle(box).position === "fixed" ? document.documentElement : box.parentElement;
    for (let box = text; box; box = around(box)) {
        const { overflowY, display } = getComputedStyle(box);
        const bounds = overflowY !== "visible" || box.matches("html, button, li, td, .plinth, .atop > span");
        if (!bounds || display === "contents") continue;
        const { left, right, top, bottom } = box.getBoundingClientRect();
        scrolls ||= overflowY === "auto";
        cut ||= ink.left < left - 1 || ink.right > right + 1;
        cut ||= !scrolls && (ink.top < top - slack || ink.bottom > bottom + slack);
    }
    return cut;
}).map((text) => text.textContent.trim())"""
# The picture's texts that reach over its edge, or into each other.
CLASHES = """(texts) => {
    const { width } = texts[0].ownerSVGElement.getBoundingClientRect();
    const boxes = texts.map((text) => text.getBoundingClientRect());
    const meet = (one, other) => one !== other && one.left < other.right && other.left < one.right
        && Math.abs(one.y + one.height / 2 - other.y - other.height / 2) < (one.height + other.height) / 3;
    const clashes = (box) => box.left < 0 || box.right > width || boxes.some((other) => meet(box, other));
    return texts.filter((_, at) => clashes(boxes[at])).map((text) => text.textContent);
}"""
SCREENS = [(320, 640), (640, 320), (1366, 768)]


def expect_whole(page, *selectors):
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        for selector in selectors:
            expect(page.locator(selector).first).to_be_visible()
            assert page.locator(selector).evaluate_all(CUT) == [], (selector, width)
        assert (page.evaluate(BROKEN), page.evaluate(TOO_WIDE)) == ([], []), (selectors, width)


@pytest.mark.parametrize("names", [NAMES, GRANDMOTHERS], ids=["eight", "three"])
def test_on_the_pad_the_display_and_the_podium(device, server, names):
    page = device("laptop", locale="de", reduced_motion="reduce")
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    seats = range(len(names))
    game_id = server.games.start(names, CLASSIC)

    def play(*events):
        game = server.games.change(game_id, server.games.get(game_id).version, events)
        expect(page.locator("#players .total")).to_have_text([str(total) for total in game.totals])

    cards, keys = ("#players .name", "#players .total"), (".keypad button", ".tabs > :not([hidden])")
    shown = (".score .who", ".tally", ".moment .who", ".gain")
    podium = (".podium bdi", ".plinth b", ".awards bdi", ".awards b", "#winner")
    page.goto(f"/games/{game_id}#points")
    expect_whole(page, *cards, "#opener bdi")
    play(Adopt({}, tuple(120 + 2 * seat for seat in seats)), *whole_game(1, len(names))[:3])
    page.evaluate("location.hash = 'display'")
    expect_whole(page, *shown)
    play(*[Points(24 + seat, qwirkles=2) for seat in seats], Points(12))
    expect_whole(page, *shown)
    page.keyboard.press("Escape")
    expect_whole(page, *cards, *keys, ".readout bdi", "#pad .points", "#pad .running")
    play(End(1))
    expect_whole(page, *cards, *podium)
    page.evaluate("location.hash = 'display'")
    expect_whole(page, *podium)


def test_on_the_other_pages(device, server):
    page = device("laptop", locale="de", reduced_motion="reduce")
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    ended = server.games.start(FAMILY, CLASSIC, rules=HouseRules((0, 0, 0, 0, 20, 0, 0, 0)))
    server.games.change(ended, 0, [Adopt({}, (120,) * 8), *[Points(12, qwirkles=1)] * 8, End(4)])
    going_on = server.games.start(FAMILY, CLASSIC)
    words = "main :is(bdi, b, h2, h3, p, a.button):not(:empty):visible"
    for path, selector in [
        ("/history", words),
        ("/player?name=Hans-Joachim", words),
        ("/", "main :is(bdi, h2, .links > *, nav > *):visible"),
    ]:
        page.goto(path)
        expect_whole(page, selector)
    page.set_viewport_size({"width": 320, "height": 640})
    for path in (f"/games/{going_on}#tiles", "/referee"):
        page.goto(path)
        expect(page.locator("#board .cursor")).to_be_visible()
        assert page.evaluate(TOO_WIDE) == [], path


def test_in_the_picture_to_share(device, server):
    page = device("laptop", locale="de")
    names = (*NAMES[:6], "W" * 40, "Großmutter Hildegard Müller-Lüdenscheidt")
    game_id = server.games.start(names, CLASSIC)
    server.games.change(game_id, 0, [Adopt({}, (*range(120, 126), 1000, 1000)), *[Points(24)] * 8, End()])
    page.goto(f"/ui/games/{game_id}/picture.svg")
    texts = page.locator("svg > text")
    assert {*names, "144", "1024"} <= set(texts.all_text_contents())
    assert texts.evaluate_all(CLASHES) == []
