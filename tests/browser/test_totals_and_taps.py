"""Checking a total, and the short ways to a verdict, a sum and another target."""

import pytest
from playwright.sync_api import expect

from scorer import Points
from tests.browser.acting import expect_totals, open_game, press
from tests.scorer.playing import place
from tests.vision.tables import photo_of, row
from vision.images.photos import to_jpeg


@pytest.mark.everywhere
def test_a_total_is_checked_and_the_turn_is_given_only_by_its_button(phone, server):
    turns = [place("+r1 +r2"), place(". . +r3"), place(". / +b1 +b2")]
    open_game(phone, server, turns)
    ann, sums = phone.locator('[data-seat="0"]'), phone.locator(".ledger-sums")
    ann.click()
    expect(sums).to_have_text("Turn 3: 2 + 2 + 2 = 6 Total: 2 + 6 = 8")
    expect(phone.locator("#ledger .own")).to_have_count(4)
    expect(phone.locator("#ledger .lines li")).to_have_count(3)
    press(phone, "Previous turn")
    expect(sums).to_have_text("Turn 1: 2 Total: 0 + 2 = 2")
    expect(ann).to_have_attribute("aria-current", "false")
    press(phone, "Let Ann play now")
    phone.keyboard.type("5\n")
    expect_totals(phone, 13, 3)


@pytest.mark.everywhere
def test_the_referee_a_sum_and_a_new_target_are_close_at_hand(phone, server, tmp_path):
    (photo := tmp_path / "table.jpg").write_bytes(to_jpeg(photo_of(row("r1 r2 r1")), 90))
    open_game(phone, server, [Points(4)])  # the first screen then offers to go on with it
    phone.goto("/")
    expect(legal := phone.get_by_role("link", name="Is this legal?")).to_be_in_viewport(ratio=1)
    legal.click()
    expect(camera := phone.get_by_text("Photograph the table")).to_be_in_viewport(ratio=1)
    expect(phone.locator("#ruling")).to_contain_text("Lay the tiles")  # the page's script is running
    camera.set_input_files(photo)
    expect(phone.locator("#ruling")).to_contain_text("This board has mistakes.")

    open_game(phone, server)
    for key in ("4", "Plus", "3"):
        press(phone, key)
    expect(phone.locator("#points")).to_have_text("4 + 3 = 7")
    press(phone, "Score")
    expect_totals(phone, 7, 0)
    for keys, written in (("q5+4+4", "★ 21 + 4 = 25"), ("6+6+3q", "★ 12 + 3 = 15"), ("+4++", "4 +")):
        phone.keyboard.type(keys)
        expect(phone.locator("#points")).to_have_text(written)
        phone.keyboard.press("Escape")

    press(phone, "Camera")
    press(phone, "Menu")
    expect(legal).to_be_visible()
    expect(
        phone.locator("#camera-panel, #menu").get_by_text("Table display").filter(visible=True)
    ).to_have_count(0)
    press(phone, "Seats and house rules")
    phone.get_by_text("Correct a head start or the target").click()
    phone.get_by_label("Head start: Ben").fill("2")
    phone.get_by_label("Play to a score").fill("7")
    expect(phone.locator("#seats-agree")).to_contain_text("The game is then over.")
    press(phone, "Save")
    expect(phone.locator("#winner")).to_contain_text("Ann")
    expect_totals(phone, 7, 2)
    expect(phone.locator(".awards strong")).to_have_text(["Master stroke"])
    press(phone, "Undo")
    expect_totals(phone, 7, 0)
