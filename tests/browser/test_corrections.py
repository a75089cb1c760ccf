"""Corrections and counting do what the table means, and say first what they will do."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from scorer import End, Points
from scorer.formats.notation import tile
from scorer.game.events import Delete
from tests.browser.acting import expect_pad, expect_totals, lay, open_game, pause, pick, press, score, square
from tests.browser.test_pad import edit_turn
from tests.scorer.playing import place
from tests.web.calling import SAMPLE_PHOTOS
from web.games import commands


def test_deleting_a_doubled_first_turn_is_previewed_and_keeps_the_players(phone, server):
    open_game(phone, server, players=("Ann", "Ben", "Cy"))
    phone.locator('[data-seat="2"]').click()
    press(phone, "Let Cy play now")
    for points in (4, 4, 5, 6):
        score(phone, points)
    expect_totals(phone, 4, 5, 10)
    form = edit_turn(phone, 0, "Delete this turn")
    expect(form.locator(".preview b")).to_have_text(["5", "6", "4"])
    press(phone, "Delete")
    expect_totals(phone, 5, 6, 4)


def test_a_blank_number_gets_a_plain_sentence(phone, server):
    open_game(phone, server, [Points(4)])
    form = edit_turn(phone, 0, "Change the points")
    form.get_by_label("Points").fill("")
    press(phone, "Save")
    expect(form.get_by_role("alert")).to_have_text("Type a whole number that is not too large.")
    form.get_by_label("Points").fill("6")
    expect(form.get_by_role("alert")).to_be_hidden()


def test_correcting_a_turn_that_was_deleted_says_so(phone, server):
    game_id = open_game(phone, server, [Points(4), Points(5)])
    edit_turn(phone, 0, "Change the points")
    server.games.change(game_id, 2, [Delete(0)])
    press(phone, "Save")
    expect(phone.locator("#trouble")).to_have_text("That turn is no longer on the pad.")
    expect_pad(phone, "5")


def test_odd_points_are_queried_and_can_be_insisted_on(phone, server):
    open_game(phone, server, [Points(4)])
    score(phone, 1)
    expect(phone.locator("#points-panel")).to_contain_text("Only a lone opening tile scores 1")
    pause(phone)
    press(phone, "Score")
    expect_pad(phone, "4", "1")
    press(phone, "★ Qwirkle")
    score(phone, 13)
    expect(phone.locator("#points-panel")).to_contain_text("No turn with a Qwirkle scores 13")


def test_a_typed_turn_is_filled_in_around_a_later_one(phone, server):
    open_game(phone, server, [Points(3)], mode="tiles")
    expect(square(phone, (0, 0))).to_be_visible()
    lay(phone, (0, 0), tile("r4"))
    expect(phone.locator("#draft")).to_contain_text("these points may be wrong")
    press(phone, "Score 1 for Ben")
    press(phone, "Fill in")
    expect(square(phone, (0, 0))).to_contain_class("later")
    for x in (1, 2, 3):
        lay(phone, (x, 0), tile(f"r{x}"))
    expect(phone.locator("#draft b").last).to_have_text("4")
    press(phone, "Fill in turn 1")
    expect_totals(phone, 3, 4)


def test_fill_in_is_offered_for_as_long_as_the_board_lacks_tiles(phone, server):
    server.games.change_profile("Ann", lambda profile: replace(profile, counts=True))
    game_id = open_game(phone, server, [Points(2), Points(3)], mode="tiles")
    press(phone, "Fill in")
    expect(phone.locator("[data-cancel]")).to_be_visible()
    for x in (0, 1):
        lay(phone, (x, 0), tile(f"r{x + 1}"))
    press(phone, "Fill in turn 1")
    lacking = phone.get_by_text("The board lacks the tiles of 1 turn.")
    expect(lacking).to_be_visible()
    server.games.change(game_id, 3, [place("r1 r2 / +b1")])
    expect(phone.locator("#counting button")).to_be_visible()
    expect(lacking).to_be_visible()


def test_a_chosen_cell_lapses_with_its_turn(phone, server):
    game_id = open_game(phone, server, mode="tiles")
    cursor = phone.locator("#board .cursor")
    expect(cursor).to_be_visible()
    press(phone, "Photo")
    server.games.change(game_id, 0, [place("+r1 +r2")])
    press(phone, "Tiles")
    expect(phone.locator("#draft")).to_contain_text("Tap where Ben laid a tile.")
    square(phone, (2, 0)).click()
    expect(cursor).to_be_visible()
    server.games.change(game_id, 1, [place("r1 r2 +r3")])
    expect(phone.locator("#draft")).to_contain_text("Tap where Ann laid a tile.")
    square(phone, (2, 0)).click()
    expect(phone.locator("#draft")).to_contain_text("Is this tile wrong?")


def test_a_seat_is_handed_over_on_every_page(phone, laptop, server):
    laptop.goto(f"/games/{open_game(phone, server, [Points(4), Points(5)])}")
    press(phone, "Menu")
    press(phone, "Players and coach")
    press(phone.locator("#roster"), "Ben")
    phone.get_by_text("Rename, or hand over the seat").click()
    phone.get_by_label("New name").fill("ann")
    press(phone, "Save")
    expect(phone.locator("#roster")).to_contain_text("Two players are called ann")
    phone.get_by_label("New name").fill("Cy")
    phone.get_by_label("takes over").check()
    press(phone, "Save")
    expect(laptop.locator("#pad")).to_contain_text("Cy takes over from Ben.")
    press(laptop, "Went out?")
    press(laptop, "Cy +6")
    expect(phone.locator("#winner")).to_have_text("Cy wins!")


def test_a_game_without_turns_has_no_winner(phone, server):
    open_game(phone, server, [End()])
    expect(phone.locator("#winner")).to_contain_text("does not count")
    expect(phone.locator(".player.won")).to_have_count(0)


def test_the_coachs_hand_follows_what_was_really_played(phone, server):
    game_id = open_game(phone, server, [place("+r1 +r2")])
    server.games.update(game_id, commands.set_coached, True)
    press(phone, "Coach")
    expect(phone.locator("#hand .slot")).to_have_count(6)
    phone.keyboard.type("r3r4g5")
    hand = phone.locator("#hand button")
    expect(hand).to_have_count(3)
    press(phone, "Lay it")
    expect(phone.locator("#board .new")).to_have_count(2)
    phone.keyboard.press("Escape")
    press(phone, "Coach")
    expect(hand).to_have_count(3)
    phone.get_by_label("This device is mine").check()
    server.games.change(game_id, 1, [place(". . +r4")])
    expect(hand).to_have_count(2)
    server.games.change(game_id, 2, [place(". . . +r3")])  # the other player's own
    expect_totals(phone, 6, 3)
    expect(hand).to_have_count(2)
    phone.keyboard.type("g5g5g5")
    expect(phone.locator("#advice")).to_contain_text("a fourth green 4-point star")


def test_the_referee_takes_a_tile_back_and_mends_a_misread_one(phone):
    phone.goto("/referee")
    expect(phone.locator("#board .cursor")).to_be_visible()
    phone.get_by_label("Photograph the table").set_input_files(SAMPLE_PHOTOS[0])
    expect(phone.locator("#ruling")).to_contain_text("Every line on the board is right.")
    count = phone.locator("#board .tile").count()
    free = phone.locator("#board .free").first
    lay(phone, cell := (int(free.get_attribute("data-x")), int(free.get_attribute("data-y"))), tile("r1"))
    square(phone, cell).click()
    expect(phone.locator("#board .tile")).to_have_count(count)
    phone.locator("#board .tile").first.click()
    expect(phone.locator("#ruling")).to_contain_text("Yes, legal. Points: 2")
    pick(phone, tile("p6"))
    expect(phone.locator("#board .new")).to_have_count(0)
    expect(phone.locator("#board .tile").first).to_have_attribute(
        "aria-label", re.compile("purple 8-point star")
    )
