"""A camera game on a small phone: the status, the pad, one notice, and Back."""

import pytest
from playwright.sync_api import expect

from scorer import End, Points
from scorer.game.events import Join
from scorer.messages import Message
from tests.browser.acting import expect_totals, open_game, press
from tests.browser.test_access import inspect
from tests.scorer.playing import NAMES, place, whole_game
from tests.web.pages.test_moment import land
from tests.web.staging import doubt_two_turns, prompt, question, watch
from vision.turns.changes import Waited, Whose
from vision.turns.prompts import Answer, Kind, Prompt
from web.games import commands
from web.games.camera_status import CameraStatus

SMALL = {"viewport": {"width": 360, "height": 640}, "reduced_motion": "reduce"}
LONG_ANSWERS = "Ann 5, Ben 4", "Ann 12, Großmutter 4", "Maximiliane 9", "Großmutter 7, Ben 2"
# Those of the elements that a finger cannot reach from top to bottom, without scrolling.
OUT_OF_REACH = """(elements) => elements.filter((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const hit = (y) => document.elementFromPoint((left + right) / 2, y);
    return [top + 3, bottom - 3].some((y) => !element.contains(hit(y)));
}).map((element) => element.outerHTML.slice(0, 90))"""
CUT_OFF = """(elements) => elements
    .filter((one) => one.scrollWidth > one.clientWidth || one.scrollHeight > one.clientHeight)
    .map((one) => one.textContent)"""
KEEP_SHOWN = """(notice) => {
    notice.hidden = false;
    Object.defineProperty(notice, "hidden", { set() {} });
    dispatchEvent(new Event("resize"));
}"""


def expect_in_reach(page, *selectors):
    for selector in selectors:
        found = page.locator(selector).filter(visible=True)
        expect(found.first).to_be_visible()
        assert found.evaluate_all(OUT_OF_REACH) == []


def large_game(page, server):
    game_id = open_game(page, server, whole_game(1)[:26], players=NAMES[:4])
    watch(server.games, game_id)
    return game_id, min(server.games.get(game_id).board)


def test_ordinary_play_shows_the_pad_the_move_and_one_button(device, server):
    page = device("phone", **SMALL)
    game_id = open_game(page, server, [place("+r1 +r2"), place(". / +b1")])
    watch(server.games, game_id)
    land(server.games, game_id, ". . +r3")
    expect(page.locator("#move")).to_contain_text("3")
    for tab in ("Camera", "Photo", "Points"):
        press(page, tab)
        expect_in_reach(page, ".camera-status", "#pad .latest", ".move", ".dock button")
        expect(page.locator(".side > :not(.dock) button").filter(visible=True)).to_have_text(["Wrong?"])
    press(page, "Wrong?")
    inspect(page, ".remedy")
    press(page, "That was Ben")
    expect(page.locator("#move")).to_contain_text("Ben")
    server.games.change(game_id, server.games.get(game_id).version, [Join(name, 0) for name in NAMES[2:5]])
    expect(page.locator("#game[data-crowded]")).to_have_attribute("data-seats", "5")


def test_a_question_fits_beside_the_pad_with_its_tiles_on_every_tab(device, server):
    page = device("phone", **SMALL, locale="de")
    game_id, corner = large_game(page, server)
    server.games.update(game_id, commands.set_camera_status, CameraStatus())
    asked = question(
        "The new tiles are not in one line. Were they several turns?", *LONG_ANSWERS, cells=[corner]
    )
    prompt(server.games, game_id, question("A note.", kind=Kind.NOTE), asked, question("And this?", "Yes"))
    expect(page.locator(".notice").filter(visible=True)).to_contain_text(["mehrere Züge"])
    for tab in ("camera", "photo", "points"):
        page.locator(f"[data-mode={tab}]").click()
        expect(page.locator(".notice").filter(visible=True)).to_have_count(1)
        expect_in_reach(page, ".camera-status", "#pad .latest", ".call p", ".call button", ".dock button")
        tile, board = (page.locator(one).bounding_box() for one in ("#board .asked", "#board"))
        for start, length in (("x", "width"), ("y", "height")):
            assert tile[start] + tile[length] / 2 == pytest.approx(board[start] + board[length] / 2, abs=4)
        assert tile["width"] >= 20
    inspect(page, ".call")
    page.locator("[data-mode=tiles]").click()
    expect_in_reach(page, ".close-up .asked", ".call p", ".call button")


def test_the_move_stays_in_reach_beside_a_question_about_older_turns(device, server):
    page = device("phone", **SMALL, locale="de")
    game_id = open_game(page, server, players=("Ann", "Großmutter"))
    doubt_two_turns(server.games, game_id)
    expect(page.locator("#move")).to_contain_text("Ann: bisher 4.")
    for tab, size in (("points", (360, 640)), ("camera", (320, 568))):
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.locator(f"[data-mode={tab}]").click()
        expect_in_reach(page, "#pad .latest", ".call p", ".call button", ".move", ".dock button")
    inspect(page, ".shares")
    page.goto("/display")
    expect_in_reach(page, ".call button", ".move p", "[data-opens=wrong]")


def test_joining_fits_and_comes_before_the_warning_of_a_dark_screen(device, server):
    page = device("phone", **SMALL, locale="de")
    game_id = open_game(page, server, players=("Maximiliane", "Großmutter", "Großvater", "Jo"), mode="camera")
    page.locator("#camera-sleeps").evaluate(KEEP_SHOWN)
    expect_in_reach(page, "#camera-sleeps button")
    land(server.games, game_id, "+r1 +r2 +r3 +r4 / +b1 +b2 +b3 +b4 / +g1 +g2 +g3 +g4")
    server.games.tell(game_id, [Waited(30)])
    expect_in_reach(page, ".call input", ".call select", ".call p", ".call button")
    assert page.locator(".call bdi, #pad").evaluate_all(CUT_OFF) == []
    expect(page.locator(".notice").filter(visible=True)).to_have_count(1)


def test_the_deciding_question_comes_before_the_podium(device, server):
    phone, display = device("phone", **SMALL), device("laptop")
    game_id, corner = large_game(phone, server)
    display.goto("/display")
    server.games.change(game_id, 26, [End()])
    answers = tuple(Answer(Message(name), said=(Whose(seat),)) for seat, name in enumerate(NAMES[:4]))
    prompt(server.games, game_id, Prompt(Kind.UNSEEN, "it", Message("Who?"), answers, (corner,)))
    for page, board in ((phone, "#board"), (display, "#show-board")):
        expect_in_reach(page, ".call button", f"{board} .asked")
        expect(page.locator(".podium")).to_be_hidden()
    press(phone, "Close")
    for page in (phone, display):
        expect(page.locator(".podium")).to_be_visible()


@pytest.mark.everywhere
def test_back_closes_a_sheet_and_then_the_display(phone, server):
    def back():
        phone.evaluate("history.back()")

    phone.goto("/")
    open_game(phone, server, [Points(4)])
    expect_totals(phone, 4, 0)
    phone.evaluate("window.samePage = true")  # so a camera in it films on
    press(phone, "Table display")
    press(phone, "Wrong?")
    back()
    expect(phone.locator("#wrong")).to_be_hidden()
    expect(phone.locator("#show")).to_be_visible()
    back()
    expect(phone.locator(".keypad")).to_be_visible()
    press(phone, "Menu")
    back()
    expect(phone.locator("#menu")).to_be_hidden()
    assert phone.evaluate("samePage")

    phone.evaluate("location.hash = 'display'")
    expect(phone.locator("#show")).to_be_visible()
    press(phone, "Menu")
    phone.get_by_role("link", name="New game").click()
    phone.get_by_text("Go on with the last game").click()
    expect(phone.locator(".keypad")).to_be_visible()
    press(phone, "Menu")
    press(phone, "Close")
    back()  # a sheet that was closed takes no step of its own
    expect(phone.locator("#new-game")).to_be_visible()


@pytest.mark.everywhere
def test_a_stopped_camera_shows_on_the_display_until_the_table_plays_by_hand(laptop, server):
    game_id = open_game(laptop, server, [Points(4)], mode="display")
    tell = "([url, body]) => import('./../static/net.js').then(({ ask }) => ask(url, body))"
    expect(laptop.locator(".moment")).to_be_visible()
    for body in ({"device": "another"}, {"state": "off"}):
        laptop.evaluate(tell, [f"/ui/games/{game_id}/camera", body])
    expect(laptop.locator("#show .camera-status")).to_contain_text("The camera is off.")
    press(laptop, "By hand")
    expect(laptop.locator(".camera-status")).to_have_count(0)
