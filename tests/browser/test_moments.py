"""What a page holds is tied to the turn for which it was made, and goes when that turn has passed."""

from dataclasses import replace
from datetime import timedelta

from playwright.sync_api import expect

from scorer import CLASSIC, End, Points
from tests.browser.acting import expect_pad, expect_totals, open_game, pause, press, score
from tests.scorer.playing import place
from web.games import commands
from web.games.service import utc_now

BURST = """(button) => [0, 300, 600, 900].forEach((later) => {
    const tap = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 });
    button.dispatchEvent(Object.defineProperty(tap, "timeStamp", { value: 5000 + later }));
})"""


def test_a_half_typed_number_belongs_to_its_tab(phone, server):
    game_id = open_game(phone, server)
    press(phone, "7")
    (display := phone.context.new_page()).goto("/display")
    expect(display.locator(".tally")).to_have_text(["0", "0"])
    with phone.expect_popup() as opened:  # as with "Duplicate tab", it starts with a copy of the 7
        phone.evaluate("open(location.href)")
    expect(opened.value.locator("#points")).to_have_text("7")
    press(phone, "Score")
    expect_totals(phone, 7, 0)
    server.games.change(game_id, 1, [Points(3), Points(4)])
    expect(display.locator(".tally")).to_have_text(["11", "3"])
    for tab, totals in [(phone, (11, 15)), (opened.value, (23, 15))]:
        tab.reload()
        tab.keyboard.type("q")
        expect(tab.locator("#points")).to_have_text("★ 12")
        press(tab, "Score")
        expect_totals(tab, *totals)


def test_a_refused_number_is_entered_again_and_its_error_goes(phone, server):
    game_id = open_game(phone, server)
    press(phone, "3")
    server.games.change(game_id, 0, [Points(4)])
    press(phone, "Score")
    expect(error := phone.locator("#points-panel .error")).to_contain_text("enter it again")
    score(phone, 3)
    expect_pad(phone, "4", "3")
    score(phone, 1)
    expect(error).to_contain_text("tap Score again")
    pause(phone)
    press(phone, "Score")
    expect_pad(phone, "4", "3", "1")
    expect(error).to_have_text("")


def test_an_error_goes_when_another_page_moves_the_game_on(phone, server):
    game_id = open_game(phone, server, [Points(4)])
    phone.route("**/events", lambda route: (server.games.change(game_id, 1, [Points(5)]), route.continue_()))
    press(phone, "Undo")
    expect(phone.locator("#trouble")).to_contain_text("changed meanwhile")
    server.games.change(game_id, 2, [Points(6)])
    expect(phone.locator("#trouble")).to_have_text("")


def test_a_burst_of_taps_is_one_trade_and_one_tap_marks_a_qwirkle(phone, server):
    open_game(phone, server, [Points(4)])
    phone.locator(".keypad [data-play=trade]").evaluate(BURST)
    phone.keyboard.type("12\n")
    expect_pad(phone, "4", "trade", "12")
    press(phone, "★ Yes")
    expect_pad(phone, "4", "trade", "★12")


def test_a_count_that_is_answered_elsewhere_leaves_the_display(laptop, server):
    server.games.change_profile("Ann", lambda profile: replace(profile, counts=True))
    game_id = open_game(laptop, server, [place("+r1 +r2")], mode="display")
    press(laptop, "Count")
    expect(laptop.locator("#count")).to_be_visible()
    server.games.update(game_id, commands.count_turn, 1, 2)
    expect(laptop.locator("#count-title")).to_contain_text("2 is right")
    server.games.change(game_id, 1, [Points(4), place("r1 r2 +r3")])
    expect(laptop.locator("#count")).to_be_hidden()
    server.games.change(game_id, 3, [End(0)])
    expect(laptop.locator("#winner")).to_have_count(0)
    laptop.locator("#counting button").click()
    expect(laptop.locator("#count")).to_be_visible()
    server.games.update(game_id, commands.count_turn, 3, 3)
    expect(laptop.locator("#winner")).to_be_visible()
    expect(laptop.locator("#count")).to_be_hidden()


def test_the_timer_shows_one_time_on_every_page(phone, laptop, server):
    began = utc_now()
    server.games._now = lambda: began
    game_id = server.games.start(["Ann", "Ben"], CLASSIC)
    server.games.update(game_id, commands.set_turn_time, 30)
    server.games.change(game_id, 0, [Points(4)])
    for page, later in [(phone, 0), (laptop, 17)]:
        server.games._now = lambda later=later: began + timedelta(seconds=later)
        for one in (phone, laptop):
            one.clock.set_fixed_time(1000 + later + 500 * (one is laptop))  # their clocks differ
        page.goto(f"/games/{game_id}")
        expect(page.locator("#timer")).to_have_text(f"0:{30 - later}")
    for seat in (0, 1):
        phone.locator(f'[data-seat="{seat}"]').click()
        phone.locator("[data-give-turn]").click()
        expect(laptop.locator(f'[data-seat="{seat}"]')).to_have_attribute("aria-current", "true")
    for page in (phone, laptop):
        expect(page.locator("#timer")).to_have_text("0:13")
