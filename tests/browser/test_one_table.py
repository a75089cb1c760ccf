"""All pages of a table are in the game now being played."""

import pytest
from playwright.sync_api import expect

from scorer import CLASSIC, End, Points
from scorer.formats.notation import tile
from tests.browser.acting import lay, open_game, press, start_game
from tests.browser.test_intents import WIFI, twice
from tests.scorer.playing import place


@pytest.mark.parametrize("on_both", [False, True])
def test_a_rematch_is_one_game_for_all_pages(phone, laptop, server, on_both):
    game_id = open_game(phone, server, [Points(4), End()])
    laptop.goto(f"/games/{game_id}")
    expect(laptop.locator("#winner")).to_be_visible()
    if on_both:  # the laptop has not heard of the phone's rematch when it asks for its own
        laptop.route("**/view", lambda route: route.abort())
    twice(phone, "Rematch")
    expect(phone.get_by_text("Ben starts.")).to_be_visible()
    if on_both:
        press(laptop, "Rematch")
    expect(laptop).to_have_url(phone.url)
    assert len(server.games.history.ids()) == 2


def test_a_start_whose_answer_is_lost_is_one_game(phone, server):
    phone.add_init_script(WIFI + 'fates = ["lost", "repeated"];')
    start_game(phone, "Ann", "Ben")
    expect(phone.get_by_text("Ann starts.")).to_be_visible()
    assert len(server.games.history.ids()) == 1


def test_a_page_on_an_unfinished_game_offers_the_new_one(phone, laptop, server):
    old = open_game(phone, server, [Points(4)])
    start_game(laptop, "Cy", "Di")
    press(phone, "Play on here")
    expect(phone.locator("#moved-on")).to_be_hidden()
    press(laptop, "Go to that game")
    expect(laptop).to_have_url(f"/games/{old}")


def test_the_referee_follows_the_game_and_warns_of_typed_turns(phone, server):
    game_id = open_game(phone, server, [place("+r1 +r2")])
    phone.goto(f"/referee?game={game_id}")
    lay(phone, (-1, 0), tile("r6"))
    expect(phone.locator("#ruling")).to_contain_text("Points: 3")
    server.games.change(game_id, 1, [place(". . +r3 +r4 +r5")])
    expect(phone.locator("#board .tile")).to_have_count(5)  # the question was for the turn before
    expect(phone.locator("#board .new")).to_have_count(0)
    lay(phone, (-1, 0), tile("r6"))
    expect(phone.locator("#ruling")).to_contain_text("Points: 12")
    server.games.change(game_id, 2, [Points(4)])
    expect(phone.locator("#ruling")).to_contain_text("lacks the tiles of 1 turn")
    expect(phone).to_have_url(f"/referee?game={server.games.start(['Cy', 'Di'], CLASSIC)}")
    expect(phone.locator("#board .tile")).to_have_count(0)
