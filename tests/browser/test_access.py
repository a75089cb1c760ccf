"""Every screen can be used by everyone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from scorer import End
from tests.browser.acting import open_game, press
from tests.scorer.playing import NAMES, place, whole_game
from tests.web.calling import SAMPLE_PHOTOS
from vision.images.photos import load

TOO_SMALL = """() => [...document.querySelectorAll("button, a, select, summary, input")]
    .map((control) => control.closest("label") ?? control)
    .filter((control) => control.checkVisibility({ visibilityProperty: true }))
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => control.outerHTML.slice(0, 90))"""
TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll(".side, dialog, .tabs, .bar")]
    .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.outerHTML.slice(0, 90))"""


def inspect(page, ready):
    expect(page.locator(ready).first).to_be_visible()
    found = Axe().run(page).response["violations"]
    serious = [
        (one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")
    ]
    assert (serious, page.evaluate(TOO_SMALL), page.evaluate(TOO_WIDE)) == ([], [], []), ready


@pytest.mark.parametrize(("screen", "theme", "locale"), [("phone", "light", "de"), ("laptop", "dark", "en")])
def test_every_screen(device, server, screen, theme, locale):
    page = device(screen, color_scheme=theme, locale=locale, reduced_motion="reduce")
    game_id = open_game(page, server, whole_game(1)[:16], players=NAMES)
    inspect(page, "#pad button")
    page.locator("#pad button").last.click()
    page.locator("#turn summary").nth(2).click()
    inspect(page, "#turn details[open]")
    page.keyboard.press("Escape")
    page.locator("[data-seat]").first.click()
    inspect(page, "#ledger .own")
    page.keyboard.press("Escape")
    page.locator("[data-mode=tiles]").click()
    page.locator("#board .fits").first.click()
    inspect(page, "#offered button")
    page.locator("[data-mode=photo]").click()
    inspect(page, "#photo-panel")
    page.locator("[data-mode=camera]").click()
    inspect(page, ".placement")
    server.followers.start(game_id, "another")
    server.followers.find(game_id).take_frame(load(SAMPLE_PHOTOS[0]))
    for opener, ready in [("[data-opens=aim]", ".viewfinder img"), ("#board .tile", "#correct")]:
        page.locator(opener).first.click()
        inspect(page, ready)
        page.keyboard.press("Escape")
    page.locator("[data-opens=menu]").click()
    page.locator("#menu [data-opens=devices]").click()
    inspect(page, "#invitation p")
    page.keyboard.press("Escape")
    page.locator("[data-opens=menu]").click()
    inspect(page, "#menu")
    page.locator("[data-opens=roster]").click()
    page.locator("#profile-hints").select_option("everyone")
    expect(page.locator("#hand .slot").first).to_be_visible()
    page.keyboard.type("r1g2b3")
    expect(page.locator("#hand button")).to_have_count(3)
    inspect(page, ".hints")
    page.goto("/")
    inspect(page, "#seats li")
    server.games.change(game_id, 16, [End(0)])
    for path, ready in [
        (f"/games/{game_id}", ".race"),
        (f"/games/{game_id}/replay", "#board .tile"),
        (f"/games/{game_id}/review", "#best-turn .tile"),
        ("/puzzles", "#puzzle-tiles button"),
        (f"/referee?game={game_id}", "#board .tile"),
        ("/rules", ".mistake"),
        ("/history", ".standings"),
    ]:
        page.goto(path)
        inspect(page, ready)


def test_colour_signs_and_the_theme_outlast_a_reload(phone, server):
    open_game(phone, server, [place("+r1 +o1")], mode="photo")
    expect(phone.locator("#board .ink-sign").first).to_have_css("display", "none")
    press(phone, "Menu")
    phone.locator("[data-setting=letters]").check()
    phone.get_by_label("Theme").select_option("Dark")
    phone.reload()
    expect(phone.locator("#board .ink-sign").first).to_have_css("display", "inline")
    expect(phone.locator("html")).to_have_css("color-scheme", "dark")
