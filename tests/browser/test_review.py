"""After a game: its review, and a puzzle from it."""

import pytest
from playwright.sync_api import expect

from scorer import End
from scorer.formats.notation import tile
from tests.browser.acting import lay, open_game, press
from tests.scorer.review.test_review import CARELESS, REDS


@pytest.mark.everywhere
def test_the_review_shows_a_better_place_for_the_same_tiles(phone, server):
    open_game(phone, server, [REDS, CARELESS, End()])
    phone.get_by_role("link", name="Review").click()
    expect(phone.locator("#review h2").first).to_have_text("Your best turn: 4")
    expect(phone.locator(".missed figcaption")).to_have_text(
        ["You laid: 2 + 2 = 4", "Possible: 2 + 2 + 2 = 6"]
    )
    expect(phone.locator(".missed .tile.new")).to_have_count(4)
    phone.get_by_role("link", name="Ann").click()
    expect(phone.locator("#average")).to_contain_text("best place: 1 of 1")


@pytest.mark.everywhere
def test_a_puzzle_of_the_sample_game_and_one_of_the_family(phone, server):
    phone.goto("/puzzles")
    expect(phone.locator("#puzzle header")).to_contain_text("The sample game")
    for step in ("Hint", "Where?", "Show me"):
        phone.get_by_role("button", name=step).dispatch_event("click")
    expect(phone.locator("#puzzle-said")).to_contain_text("One answer:")

    open_game(phone, server, [REDS, CARELESS, End()])
    press(phone, "Menu")
    phone.get_by_role("link", name="Puzzles").click()
    expect(phone.locator("#puzzle h2")).to_have_text("Find 6 with these tiles.")
    lay(phone, (1, 1), tile("b2"))
    lay(phone, (2, 1), tile("b3"))
    expect(phone.locator("#puzzle-said")).to_contain_text("Found it! 2 + 2 + 2 = 6")
    expect(phone.get_by_text("Ben scored 4 here.")).to_be_visible()
