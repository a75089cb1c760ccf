import pytest
from playwright.sync_api import expect

from scorer import End
from scorer.formats.notation import tile
from tests.browser.acting import expect_totals, lay, open_game, pick, press
from tests.scorer.playing import place

FIVE_REDS = place("+r1 +r2 +r3"), place(". . . +r4 +r5")


@pytest.mark.everywhere
def test_a_hint_shows_on_one_device_and_can_be_played(phone, laptop, server):
    laptop.goto(f"/games/{open_game(phone, server, FIVE_REDS)}")
    expect(phone.get_by_role("button", name="Coach", exact=True)).to_have_count(0)
    press(phone, "Menu")
    press(phone, "Players and coach")
    phone.get_by_role("combobox", name="Coach").select_option("everyone")
    expect(phone.locator(".fives")).to_contain_text("Can still come. Unseen: 3.")
    pick(phone, tile("r6"))
    pick(phone, tile("b2"))
    expect(phone.locator("#hand button")).to_have_count(2)
    expect(phone.locator(".hints b").first).to_have_text("12")
    press(laptop, "Coach")
    expect(laptop.locator("#hand .slot")).to_have_count(6)
    press(phone, "Lay it")
    press(phone, "Score 12 for Ann")
    expect_totals(laptop, 15, 5)


@pytest.mark.everywhere
def test_a_past_game_is_replayed_exported_deleted_and_imported(page, server, tmp_path):
    open_game(page, server, [*FIVE_REDS, End(went_out=0)])
    page.goto("/history")
    expect(page.locator(".standings li").first).to_contain_text("Ann 1 win · 1 game Average 9")
    page.emulate_media(reduced_motion="reduce")
    page.get_by_role("link", name="Replay").click()
    expect(page.locator("#board .tile")).to_have_count(3)
    press(page, "Next turn")
    expect(page.locator("#step")).to_contain_text("Turn 2: Ben")
    expect(page.locator("#board .tile")).to_have_count(5)

    page.goto("/history")
    with page.expect_download() as download:
        page.get_by_role("link", name="Back up everything").click()
    download.value.save_as(export := tmp_path / "backup.zip")
    day = page.locator("article h3").text_content().splitlines()[0]
    press(page, "Delete")
    for words in (day, "Ann", "Ben"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    press(page.get_by_role("dialog"), "Delete")
    expect(page.get_by_text("No games yet.")).to_be_visible()
    for message in ["1 game was imported.", "Everything in that file is here already."]:
        page.wait_for_load_state()
        page.get_by_label("Import a file").set_input_files(export)
        expect(page.get_by_role("status")).to_have_text(message)
    page.get_by_role("link", name="Open").click()
    expect_totals(page, 9, 5)


def test_the_pad_of_a_game_deleted_elsewhere_says_so(phone, laptop, server):
    open_game(phone, server, FIVE_REDS)
    laptop.goto("/history")
    press(laptop, "Delete")
    press(laptop.get_by_role("dialog"), "Delete")
    expect(phone.get_by_text("First screen")).to_be_visible()
    expect(phone.get_by_text("There is no such game.")).to_be_visible()
    expect(phone.locator("#game")).to_have_count(0)


def test_printing_shows_the_pad_alone(laptop, server):
    open_game(laptop, server, FIVE_REDS)
    laptop.emulate_media(media="print")
    expect(laptop.locator("#pad tfoot td")).to_have_text(["3", "5"])
    expect(laptop.locator("#pad tfoot")).to_be_visible()
    expect(laptop.locator(".keypad")).to_be_hidden()


@pytest.mark.everywhere
def test_a_game_in_german(device):
    page = device("phone", locale="de-DE")
    page.goto("/")
    page.get_by_label("Name").first.fill("Jörg")
    page.get_by_label("Name").last.fill("Uta")
    press(page, "Spiel beginnen")
    press(page, "Steine")
    lay(page, (0, 0), tile("r1"))
    lay(page, (1, 0), tile("r2"))
    press(page, "2 für Jörg eintragen")
    expect(page.locator("#pad [data-turn]")).to_have_count(1)
    expect(page.locator("#offered button")).to_have_count(0)  # those for the move before have gone
    page.locator('#board .fits[data-x="2"][data-y="0"]').click()
    expect(page.locator("#offered button")).to_have_count(4)
    pick(page, tile("r1"))
    expect(page.locator("#draft")).to_contain_text("Derselbe Stein darf nicht zweimal in einer Reihe liegen.")
    press(page, "Menü")
    press(page, "Spiel beenden")
    press(page, "Uta +6")
    expect(page.locator("#winner")).to_have_text("Uta gewinnt!")
    press(page, "Menü")
    page.get_by_label("Sprache").select_option("English")
    expect(page.locator("#winner")).to_have_text("Uta wins!")
