"""Who opens, the dialog "Seats", and mending a camera's turns."""

import pytest
from playwright.sync_api import expect

from scorer import Trade
from tests.browser.acting import expect_pad, expect_totals, open_game, pause, press, score
from tests.browser.test_access import inspect
from tests.browser.test_pad import edit_turn
from tests.scorer.playing import NAMES, place


def change_seats(page, title):
    press(page, "Menu")
    press(page, "Seats and house rules")
    page.get_by_text(title).click()
    return page.locator("#seats details[open]")


@pytest.mark.everywhere
def test_the_table_says_who_opens_and_people_come_and_go(page, server):
    open_game(page, server, players=NAMES[:4])
    press(page, "Ben opens")
    expect(page.locator("#opener")).to_be_hidden()
    pause(page)
    score(page, 7)
    expect_totals(page, 0, 7, 0, 0)
    form = change_seats(page, "Someone joins")
    form.get_by_label("Name").fill("Ed")
    form.get_by_label("Points to start with").fill("20")
    press(page, "Join the game")
    expect(page.locator("#game")).to_have_attribute("data-seats", "5")
    change_seats(page, "Change the order of play")
    press(page, "Move Di up")
    press(page, "Save")
    expect(page.locator("[data-next-name]")).to_have_text("Di")
    change_seats(page, "Someone leaves").get_by_label("Player").select_option("Di")
    press(page, "Leave the game")
    expect(page.locator("[data-next-name]")).to_have_text("Cy")
    expect(change_seats(page, "Swap two players").locator(".preview b").first).to_have_text("0")
    press(page, "Swap")
    expect(page.locator("#players .name")).to_have_text(["Ben", "Ann", "Cy", "Di", "Ed"])
    expect_totals(page, 0, 7, 0, 0, 20)


def test_eight_openers_leave_room_for_the_keypad_and_the_pad(phone, server):
    phone.set_viewport_size({"width": 360, "height": 640})
    open_game(phone, server, players=NAMES)
    inspect(phone, "#opener button")
    for part in ("#opener", "#pad", ".keypad", ".tabs"):
        expect(phone.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_turn_that_the_camera_split_is_joined_and_parted_again(phone, server):
    open_game(phone, server, [place("+r1 +r2"), Trade(), place("r1 r2 +r3"), place("r1 r2 r3 +r4")])
    form = edit_turn(phone, 2, "Same turn as the one before")
    expect(form.locator(".preview")).to_contain_text("taken off the pad: trade for Ben")
    press(phone, "Save")
    expect_totals(phone, 3, 4)
    pause(phone)
    edit_turn(phone, 0, "It was two turns").get_by_label("red diamond").check()
    press(phone, "Save")
    expect_totals(phone, 2, 7)
    press(phone, "Undo")
    expect_pad(phone, "3", "4")
