"""The table display, the turn timer and the dialog "Players"."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from scorer import CLASSIC, End, Points, Undo
from tests.browser.acting import open_game, press
from tests.browser.test_access import inspect
from tests.scorer.playing import place
from tests.web.pages.test_moment import FIVE_REDS, land

# The number of notes in each tune that is played.
LISTEN = """
window.heard = [];
window.AudioContext = class extends AudioContext {
  #tune = null;
  get state() { return "running"; }
  createOscillator() {
    if (!this.#tune) queueMicrotask(() => (heard.push(this.#tune), (this.#tune = null)));
    this.#tune++;
    return super.createOscillator();
  }
};
"""
TURN = TIME = 2
QWIRKLE = 7


def expect_tallies(page, *totals):
    expect(page.locator(".tally")).to_have_text([str(total) for total in totals])


@pytest.mark.everywhere
def test_the_display_follows_the_table(laptop, server):
    laptop.goto("/display")
    expect(laptop.get_by_text("Ready when you are")).to_be_visible()
    first = server.games.start(["Ann", "Ben"], CLASSIC)
    server.games.change(first, 0, [Points(4)])
    expect_tallies(laptop, 4, 0)
    expect(laptop.locator(".keypad")).to_be_hidden()
    second = server.games.start(["Cy", "Di", "Ed"], CLASSIC)
    expect_tallies(laptop, 0, 0, 0)
    server.games.change(second, 0, [Points(5), End()])
    press(laptop, "Rematch")
    expect(laptop.locator(".moment")).to_contain_text("Di")
    laptop.reload()
    press(laptop, "Leave the display")
    expect(laptop.locator(".keypad")).to_be_visible()


def test_a_qwirkle_lights_and_sounds_once_and_can_be_undone(device, server):
    page = device("laptop", color_scheme="dark", reduced_motion="reduce")
    page.add_init_script(LISTEN)
    game_id = open_game(page, server, [FIVE_REDS])
    press(page, "Table display")
    server.games.change(game_id, 1, [place(". . . . . +r6 / . . . . . +b6")])
    expect(page.locator(".moment .why")).to_have_text("12 + 2")
    expect(page.locator(".light.golden")).to_have_text("12")
    assert page.evaluate("document.getAnimations().length") == 0
    inspect(page, ".hooray")
    server.games.change(game_id, 2, [Points(4)])
    expect_tallies(page, 9, 14)
    assert page.evaluate("heard") == [QWIRKLE, TURN]
    page.reload()
    page.keyboard.type("x")  # no key enters a turn here
    press(page, "Wrong?")
    inspect(page, "#wrong #pad")
    press(page, "Undo")
    expect_tallies(page, 5, 14)
    assert page.evaluate("heard") == []
    server.games.delete(game_id)
    expect(page.get_by_text("Ready when you are")).to_be_visible()


def test_a_foul_shows_without_a_tap(device, server):
    page = device("phone", reduced_motion="reduce")
    game_id = open_game(page, server, [FIVE_REDS], mode="display")
    land(server.games, game_id, ". . . . . +r1")
    expect(page.locator("#show-foul")).to_contain_text("The same tile cannot be in a line twice.")
    expect(page.get_by_role("button", name="Let it stand")).to_be_hidden()
    inspect(page, ".light")
    press(page, "Leave the display")
    press(page, "Camera")
    assert page.locator("#board").bounding_box()["height"] > 200
    press(page, "Table display")
    press(page, "Wrong?")
    press(page, "Let it stand")
    expect_tallies(page, 5, 6)


def test_choices_show_at_once_and_the_timer_outlasts_a_reload(phone, server):
    phone.add_init_script(LISTEN)

    def it_is(second):
        phone.clock.set_fixed_time(second)
        server.games._now = lambda: datetime.fromtimestamp(second, UTC)

    it_is(1000)
    game_id = open_game(phone, server, [Points(4)])
    press(phone, "Menu")
    phone.get_by_text("Sound and timer").click()
    phone.get_by_role("combobox", name="Turn timer").select_option("1 minute")
    press(phone, "Players and coach")
    press(phone, "owl")
    phone.get_by_role("combobox", name="Coach").select_option("A nudge")
    expect(phone.locator("#players [href='#picture-owl']")).to_be_attached()
    inspect(phone, "[data-mode=coach]")
    it_is(1020)
    phone.reload()
    expect(phone.locator("#timer")).to_have_text("0:40")
    it_is(1030)
    server.games._close(game_id)  # as after a restart, which in the phone edition every reload is
    phone.reload()
    expect(phone.locator("#timer")).to_have_text("0:30")
    it_is(1061)
    expect(phone.locator("#timer")).to_have_text("Time is up")
    assert phone.evaluate("heard") == [TIME]
    server.games.change(game_id, 1, [Undo()])
    expect(phone.locator("#timer")).to_have_text("1:00")
