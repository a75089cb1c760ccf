from dataclasses import replace

from playwright.sync_api import expect

from tests.browser.acting import expect_pad, expect_totals, open_game, press
from tests.browser.test_access import inspect
from tests.scorer.playing import place


def test_a_child_counts_and_then_every_page_shows_the_points(phone, laptop, server):
    server.games.change_profile("Ben", lambda profile: replace(profile, counts=True))
    game_id = open_game(phone, server, [place("+r1 +r2"), place("r1 r2 / +b1 +b2")])
    laptop.goto(f"/games/{game_id}")
    expect_pad(laptop, "2", "?")
    expect_totals(phone, 2, 0)
    for page in (laptop, phone):
        page.locator("#counting button").click()
    inspect(phone, ".count-keys")
    press(phone.locator("#count"), "6")
    press(phone, "Check")
    for page in (laptop, phone):
        expect(page.locator("#count-title")).to_have_text("6 is right. Well counted!")
        expect(page.locator("#count .lines li")).to_have_count(3)
        expect_totals(page, 2, 6)
    inspect(phone, ".count-why")
