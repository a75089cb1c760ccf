"""The ending, the picture, the replay, notes and games on paper."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from scorer import End, Points
from tests.browser.acting import open_game, press
from tests.browser.test_access import inspect
from tests.scorer.playing import place
from web.games import commands
from web.pages.poster import INKS

TURNS = place("+r1 +r2 +r3"), place(". . . +r4 +r5")


@pytest.mark.everywhere
def test_the_picture_is_saved_with_its_board(phone, server, tmp_path):
    open_game(phone, server, [*TURNS, End()])
    press(phone, "Picture")
    with phone.expect_download() as download:
        press(phone, "Save the picture")
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    with Image.open(saved) as picture:
        counts = {
            "#{:02x}{:02x}{:02x}".format(*color): n for n, color in picture.convert("RGB").getcolors(2**20)
        }
        assert (saved.suffix, picture.format) == (".png", "PNG")
    assert counts[INKS["red"]] > 5 * counts[INKS["blue"]] > 0  # the heading has one tile of each colour


def test_a_note_outlasts_a_redraw_and_another_pages_note(phone, server):
    game_id = open_game(phone, server, [Points(4)])
    press(phone, "Menu")
    press(phone, "Note")
    phone.locator("#note textarea").fill("Cocoa")
    server.games.change(game_id, 1, [End()])
    server.games.update(game_id, commands.set_note, "Cake")
    expect(phone.locator("#result .jotting")).to_have_text("Cake")
    press(phone, "Save")
    expect(phone.locator("#note textarea")).to_have_value("Cake\nCocoa")
    inspect(phone, "#note .error")
    phone.reload()
    press(phone, "Note")
    press(phone, "Save")
    expect(phone.locator("#result .jotting")).to_have_text("Cake Cocoa")


def test_the_replay_plays_to_its_end_and_stops_for_a_step(laptop, server):
    game_id = open_game(laptop, server, [Points(2), Points(3), Points(4)])
    laptop.clock.install()
    laptop.clock.pause_at(laptop.evaluate("Date.now()") / 1000 + 60)
    laptop.goto(f"/games/{game_id}/replay")
    for turn in (1, 2, 3):
        expect(laptop.locator("#step")).to_contain_text(f"Turn {turn}")
        laptop.clock.run_for(1500)
    press(laptop, "Play it back")
    expect(laptop.locator("#step")).to_contain_text("Ann starts")
    press(laptop, "Next turn")
    expect(laptop.locator("#step")).to_contain_text("Turn 1")
    laptop.clock.run_for(3000)
    expect(laptop.get_by_role("slider")).to_have_value("1")


def test_a_game_on_paper_from_a_slip_to_its_players_page(device, server):
    page = device("phone", color_scheme="dark", reduced_motion="reduce")
    open_game(page, server, [Points(4), Points(4), End()])
    page.goto("/history?imported=1")
    page.get_by_label("Import a file").set_input_files(
        {"name": "a.json", "mimeType": "text/plain", "buffer": b"x"}
    )
    expect(page.locator("#files .error")).to_be_visible()
    expect(page.get_by_role("status")).to_have_count(0)
    press(page, "Add a game on paper")
    page.get_by_label("Total").first.fill("120")
    press(page, "Add the game")
    expect(page.locator("#paper .error")).to_have_text("The total of Ben is missing.")
    inspect(page, "#paper")
    page.get_by_label("Total").last.fill("98")
    press(page, "Add the game")
    page.get_by_role("link", name="See its podium").click()
    expect(page.locator("#news")).to_contain_text("Ann scores 120 points in one game.")
    page.locator(".awards a").first.click()
    inspect(page, ".duel")
    expect(page.locator(".duel")).to_contain_text("2 games together, level in 1")
