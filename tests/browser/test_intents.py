"""One intent, one turn: on two pages, over a poor Wi-Fi, and with every button tapped twice."""

import random

import pytest
from playwright.sync_api import expect

from scorer import CUBES, End, Points
from scorer.formats.notation import tile
from tests.browser.acting import expect_pad, expect_totals, lay, open_game, pause, press, score
from tests.scorer.playing import place
from tests.web.calling import SAMPLE_PHOTOS

# Each write meets the next of `fates`: a late or lost answer, a lost request, or one that arrives twice.
WIFI = """
window.fates = [];
window.held = false;
const send = fetch;
const wait = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
window.fetch = async (url, options) => {
  const fate = /(events|answer|rematch|whose|api\\/games)$/.test(url) ? fates.shift() : null;
  while (held) await wait(20);
  if (fate === "unsent") throw new TypeError("offline");
  const answer = await send(url, options);
  if (fate === "lost") throw new TypeError("offline");
  if (fate === "repeated") return send(url, options);
  if (typeof fate === "number") await wait(fate);
  return answer;
};
"""


@pytest.fixture
def pages(phone, laptop):
    for page in (phone, laptop):
        page.add_init_script(WIFI)
    return phone, laptop


def both(pages, server, *events, **options):
    game_id = open_game(pages[0], server, events, **options)
    pages[1].goto(f"/games/{game_id}#{options.get('mode', 'points')}")
    return game_id


def fated(page, *fates):
    page.evaluate("(next) => (fates = next)", list(fates))


def twice(page, name, apart=120):
    """The second tap goes to the same place, whatever lies there by then."""
    button = page.get_by_role("button", name=name, exact=True).filter(visible=True)
    button.hover()
    box = button.bounding_box()
    for wait in (apart, 0):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(wait)


def saved(*pages):
    for page in pages:
        expect(page.locator("#saving")).to_be_hidden()


def test_two_people_who_type_the_same_turn_get_one(pages, server):
    both(pages, server)
    for page in pages:
        press(page, "7")
    for page in pages:
        press(page, "Score")
        expect_totals(page, 7, 0)
    expect(pages[1].locator("#points-panel")).to_contain_text("That is already on the pad: 7 for Ann.")
    expect(pages[1].locator("#points")).to_have_text("")


def test_another_number_for_the_same_turn_is_kept_and_asked_about(pages, server):
    phone, laptop = pages
    both(pages, server)
    press(laptop, "9")
    score(phone, 7)
    expect_totals(laptop, 7, 0)
    expect(laptop.locator(".readout")).to_contain_text("Points for Ann")
    press(laptop, "Score")
    expect(laptop.locator("#points-panel")).to_contain_text("entered meanwhile: 7 for Ann")
    expect(laptop.locator(".readout")).to_contain_text("Points for Ben")
    pause(laptop)
    press(laptop, "Score")
    expect_totals(phone, 7, 9)


@pytest.mark.parametrize("fate", ["lost", 1500])
def test_scoring_again_after_a_lost_or_late_answer_is_one_turn(pages, server, fate):
    phone = pages[0]
    game_id = open_game(phone, server, [Points(4)])
    fated(phone, *([fate] * 3 if fate == "lost" else [fate]))
    score(phone, 9)
    expect(phone.get_by_text("Saving…")).to_be_visible()
    pause(phone)
    press(phone, "Score")
    score(phone, 9)
    saved(phone)
    expect_totals(phone, 4, 9)
    assert server.games.get(game_id).version == 2


def test_a_reload_while_saving_neither_loses_nor_doubles_the_turn(pages, server):
    phone = pages[0]
    open_game(phone, server)
    fated(phone, 5000)
    score(phone, 9)
    expect(phone.get_by_text("Saving…")).to_be_visible()
    phone.reload()
    saved(phone)
    expect(phone.locator("#points")).to_have_text("")
    expect_pad(phone, "9")


def test_turns_wait_in_order_through_an_outage_and_a_reload(pages, server):
    phone = pages[0]
    open_game(phone, server, [Points(3)])
    fated(phone, *["unsent"] * 99)
    score(phone, 9)
    press(phone, "Trade")
    score(phone, 5)
    expect(phone.get_by_text("No connection")).to_be_visible()
    press(phone, "1")
    expect(phone.locator(".readout")).to_contain_text("Points for Ann")
    phone.reload()
    score(phone, 2)
    expect_pad(phone, "3", "9", "trade", "5", "12")


def test_what_follows_a_refused_turn_is_not_given_to_its_player(pages, server):
    phone = pages[0]
    game_id = open_game(phone, server)
    fated(phone, 700)
    score(phone, 99)
    score(phone, 5)
    expect(phone.locator("#points-panel")).to_contain_text(
        "0 to 84 points. What was entered after that is not saved."
    )
    saved(phone)
    expect(phone.locator("#points")).to_have_text("99")
    assert server.games.get(game_id).version == 0


def test_a_photo_on_its_way_comes_before_the_next_tap(phone, server):
    open_game(phone, server, mode="photo")
    held = []
    phone.route("**/photo", lambda route: held.append(route))
    phone.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[0])
    expect(phone.get_by_text("Reading the photo").first).to_be_visible()
    press(phone, "Trade")
    held[0].continue_()
    expect_pad(phone, "2", "trade")


def test_a_number_left_on_another_page_is_pointed_out_at_the_end(pages, server):
    game_id = both(pages, server, Points(3), Points(9))
    press(pages[1], "8")
    server.games.change(game_id, 2, [End(0)])
    expect(pages[1].locator("#uncounted")).to_be_visible()
    expect(pages[0].locator("#uncounted")).to_be_hidden()


def test_quick_typing_keeps_equal_turns_apart(laptop, server):
    open_game(laptop, server)
    expect_totals(laptop, 0, 0)
    laptop.keyboard.type("3\n3\n3\n4\n")
    expect_pad(laptop, "3", "3", "3", "4")


@pytest.mark.parametrize(
    ("button", "word", "options"),
    [("Pass", "pass", {}), ("Trade", "trade", {}), ("Re-roll", "re-roll", {"variant": CUBES})],
)
def test_a_turn_without_tiles_counts_once_on_one_page_or_two(pages, server, button, word, options):
    phone, laptop = pages
    game_id = both(pages, server, Points(4), **options)
    twice(phone, button, apart=300)
    expect_pad(laptop, "4", word)
    pause(phone)
    laptop.evaluate("(performance.now = ((now) => () => now)(performance.now())) && null")  # it taps at once
    press(phone, button)
    expect_pad(laptop, "4", word, word)
    laptop.keyboard.press("x" if button == "Pass" else "t")
    expect(laptop.locator("#points-panel")).to_contain_text("already on the pad")
    assert len(server.games.get(game_id).turns) == 3


def test_a_key_that_is_held_is_one_turn(laptop, server):
    game_id = open_game(laptop, server)
    expect_totals(laptop, 0, 0)
    for _ in range(6):
        laptop.keyboard.down("x")
        laptop.wait_for_timeout(200)
    expect_pad(laptop, "pass")
    assert server.games.get(game_id).version == 1


def test_a_double_tap_is_one_action_wherever_it_lands(page, server):
    game_id = open_game(page, server, [place("+r1 +r2"), Points(3), Points(5), Points(6), End()])

    def at_version(version):
        saved(page)
        assert (server.games.get(game_id).version, page.locator("dialog[open]").count()) == (version, 0)
        expect(page.locator("#points")).to_have_text("")

    twice(page, "Not over yet")
    at_version(6)
    page.locator("#pad [data-turn]").last.click()
    page.get_by_text("Delete this turn").click()
    twice(page, "Delete")
    at_version(7)
    twice(page, "Undo")
    at_version(8)
    twice(page, "Tiles")
    lay(page, (2, 0), tile("r3"))
    twice(page, "Score 3 for Ann")
    at_version(9)
    lay(page, (3, 0), tile("r1"))
    twice(page, "Let it stand")
    at_version(10)
    expect_pad(page, "2", "3", "5", "6", "3", "4")


def test_a_typed_number_is_never_dropped(page, server):
    open_game(page, server, [Points(4), Points(9)])
    press(page, "8")
    press(page, "Pass")
    expect(page.locator("#points-panel")).to_contain_text("Score it or erase it first")
    press(page, "Went out?")
    press(page, "Ann +6")
    expect_totals(page, 18, 9)


@pytest.mark.parametrize("seed", range(2))
def test_the_pad_is_what_the_players_meant(pages, server, seed):
    chance, meant = random.Random(seed), []
    game_id = both(pages, server)
    for _ in range(12):
        kind = chance.choice(["points"] * 3 + ["Pass", "Trade"] + ["Undo"] * bool(meant))
        points = chance.choice([3, 3, 4, 14])
        acting = chance.sample(pages, chance.choice([1, 2]))
        for page in acting:
            fated(page, *chance.choices([None, 300, 1200, "lost", "unsent", "repeated"], k=2))
            for digit in str(points) * (kind == "points"):
                press(page, digit)
        for page in acting:
            page.evaluate("held = true")  # so that they act at the same moment, however slow this computer is
            twice(page, "Score" if kind == "points" else kind, apart=60)
        for page in acting:
            page.evaluate("held = false")
        meant = meant[:-1] if kind == "Undo" else [*meant, str(points) if kind == "points" else kind.lower()]
        saved(*pages)
        for page in pages:
            expect_pad(page, *meant)
        pause(pages[0])
    assert len(server.games.get(game_id).turns) == len(meant)


def test_no_connection_is_said_until_it_is_back(phone, server):
    game_id = open_game(phone, server, mode="tiles")
    expect(phone.locator("#board .cursor")).to_be_visible()
    phone.context.set_offline(True)
    phone.keyboard.type("r1")
    expect(phone.get_by_text("No connection").first).to_be_visible()
    phone.context.set_offline(False)
    server.games.change(game_id, 0, [Points(2)])
    expect_totals(phone, 2, 0)
    expect(phone.get_by_text("No connection")).to_have_count(0)
