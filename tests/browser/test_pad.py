import pytest
from playwright.sync_api import expect

from scorer import Points
from scorer.formats.notation import tile
from scorer.game.events import SetBag
from scorer.tiles import neighbors
from tests.browser.acting import (
    expect_pad,
    expect_totals,
    lay,
    open_game,
    pause,
    pick,
    press,
    score,
    square,
    start_game,
)
from tests.scorer import naive
from tests.scorer.playing import place, whole_game

THREE_TURNS = place("+r1 +r2"), place(". . +r3"), place(". . . / . . +b3")


@pytest.mark.everywhere
def test_a_whole_game_by_keypad(page):
    start_game(page, "Ann", "Ben", "Cy")
    score(page, 4)
    expect_totals(page, 4, 0, 0)
    press(page, "★ Qwirkle")
    score(page, 3)
    expect(page.locator("#cheer")).to_be_visible()
    press(page, "Trade")
    expect_pad(page, "4", "★15", "trade")
    score(page, 10)
    expect_totals(page, 14, 15, 0)
    press(page, "Undo")
    expect_totals(page, 4, 15, 0)
    press(page, "Redo")
    expect_totals(page, 14, 15, 0)
    press(page, "Went out?")
    press(page, "Ann +6")
    expect(page.get_by_role("heading", name="Ann wins!")).to_be_visible()
    expect(page.get_by_text("Best move: 15 by Ben")).to_be_visible()
    expect(page.locator(".race polyline")).to_have_count(3)
    press(page, "Rematch")
    expect(page.get_by_text("Ben starts.")).to_be_visible()


def test_a_whole_game_by_tiles_to_the_automatic_six(phone, server):
    open_game(phone, server, mode="tiles")
    board, totals, turns = {}, [0, 0], whole_game(1)
    for number, turn in enumerate(turns):
        expect(phone.locator("#board .tile")).to_have_count(len(board))
        expect(phone.locator("#board .new")).to_have_count(0)
        points, waiting = naive.score(board, turn.tiles), dict(turn.tiles)
        while waiting:
            cell = next((cell for cell in waiting if board.keys() & set(neighbors(cell))), (0, 0))
            if (
                not square(phone, cell).and_(phone.locator(".cursor")).count()
                and phone.locator("[data-zoomed]").count()
            ):
                press(phone, "Show the whole board")
            board[cell] = waiting.pop(cell)
            lay(phone, cell, board[cell])
        points += 6 * (number == len(turns) - 1)
        phone.get_by_role("button", name=f"Score {points} for {['Ann', 'Ben'][number % 2]}").click()
        totals[number % 2] += points
    expect_totals(phone, *totals)
    expect(phone.locator(".ending")).to_contain_text("went out and gets 6 more")


@pytest.mark.everywhere
def test_a_game_of_cubes(page):
    start_game(page, "Ann", "Ben", variant="Cubes", options=["A re-roll ends the turn"])
    press(page, "Tiles")
    expect(page.get_by_label("Tiles in the bag: 78")).to_be_visible()
    expect(square(page, (0, 0))).to_be_visible()
    lay(page, (0, 0), tile("g1"))
    expect(page.get_by_text("Cubes opens with at least two cubes")).to_be_visible()
    lay(page, (1, 0), tile("g4"))
    press(page, "Score 2 for Ann")
    press(page, "Re-roll")
    expect(page.locator("#pad .points")).to_have_text(["2", "re-roll"])
    expect(page.get_by_role("button", name="Trade")).to_have_count(0)
    press(page, "Menu")
    press(page, "End the game")
    press(page, "Nobody: just end the game")
    expect(page.get_by_role("heading", name="Ann wins!")).to_be_visible()


def edit_turn(page, index, title):
    page.locator("#pad [data-turn]").nth(index).click()
    page.get_by_text(title).click()
    return page.locator("details[open]")


@pytest.mark.everywhere
def test_old_turns_are_corrected(page, server):
    open_game(page, server, THREE_TURNS)
    edit_turn(page, 1, "Insert a turn before it").get_by_label("Kind of turn").select_option("trade")
    press(page, "Insert")
    expect_totals(page, 5, 2)
    form = edit_turn(page, 3, "Change the points")
    form.get_by_label("Points").fill("90")
    press(page, "Save")
    expect(form.get_by_role("alert")).to_have_text("A turn scores 0 to 84 points.")
    form.get_by_label("Points").fill("9")
    press(page, "Save")
    expect_totals(page, 5, 9)
    edit_turn(page, 3, "Give it to another player").get_by_role("combobox").select_option("Ann")
    press(page, "Save")
    expect_totals(page, 14, 0)
    edit_turn(page, 1, "Delete this turn").get_by_role("checkbox").uncheck()
    press(page, "Delete")
    expect_pad(page, "2", "3", "9")

    page.locator("#pad [data-turn]").first.click()
    press(page, "Change the tiles")
    expect(square(page, (0, 0))).to_contain_class("new")
    square(page, (0, 0)).click()
    expect(square(page, (0, 0))).to_contain_class("cursor")
    pick(page, tile("r3"))
    press(page, "Change turn 1")
    expect(page.get_by_text("1 turn no longer fits.")).to_be_visible()
    press(page, "Show")
    expect(page.get_by_role("dialog")).to_contain_text("The same tile cannot be in a line twice.")
    press(page, "Let it stand")
    expect_totals(page, 14, 0)
    expect(page.get_by_text("no longer fits")).to_have_count(0)


def test_a_tile_is_corrected_and_a_turn_filled_in(phone, server):
    game_id = open_game(phone, server, [place("+r1 +r2"), Points(3)], mode="tiles")
    press(phone, "Fill in")
    expect(phone.get_by_role("button", name="Cancel")).to_be_visible()
    lay(phone, (2, 0), tile("r3"))
    press(phone, "Fill in turn 2")
    expect(phone.get_by_label("Tiles in the bag: 93")).to_be_visible()
    square(phone, (0, 0)).click()
    expect(phone.get_by_text("Is this tile wrong?")).to_be_visible()
    pick(phone, tile("r6"))
    press(phone, "Correct this tile")
    expect(square(phone, (0, 0))).to_have_accessible_name("red 8-point star, row 2, column 2")
    assert server.games.get(game_id).totals == (2, 3)


@pytest.mark.everywhere
def test_two_pages_stay_in_step(phone, laptop, server):
    open_game(phone, server, players=("Cy", "Di"))
    laptop.goto("/")
    expect(laptop.locator(".resume bdi")).to_have_text(["Cy", "Di"])
    open_game(phone, server)
    expect(laptop.locator(".resume bdi")).to_have_text(["Ann", "Ben"])
    laptop.locator(".resume").click()
    score(phone, 7)
    expect_totals(laptop, 7, 0)
    score(laptop, 9)
    expect_totals(phone, 7, 9)


def test_a_stale_page_says_so_and_keeps_what_was_typed(phone, server):
    game_id = open_game(phone, server, THREE_TURNS)
    edit_turn(phone, 1, "Change the points").get_by_label("Points").fill("11")
    server.games.change(game_id, 3, [Points(1)])
    press(phone, "Save")
    expect(phone.locator("details[open]").get_by_role("alert")).to_contain_text("changed meanwhile")
    pause(phone)
    press(phone, "Save")
    expect_totals(phone, 4, 12)


def test_bad_input_stays_in_its_field(phone, server):
    start_game(phone, "Ann", "ann")
    expect(phone.locator("#seats li").last).to_contain_text("Two players are called ann")
    expect(phone.get_by_label("Name").last).to_have_value("ann")
    open_game(phone, server, [SetBag(2)])
    score(phone, 99)
    expect(phone.locator("#points-panel")).to_contain_text("A turn scores 0 to 84 points.")
    phone.set_viewport_size({"width": 680, "height": 360})
    phone.reload()
    expect(phone.locator("#points")).to_have_text("99")
    press(phone, "Erase")
    press(phone, "Erase")
    press(phone, "3")
    press(phone, "Trade")
    expect(phone.locator("#points-panel")).to_contain_text("more tiles than the bag holds: 2")
    expect(phone.locator("#points")).to_have_text("3")


@pytest.mark.everywhere
def test_names_stay_text(laptop):
    names = ["<img src=x onerror=alert(1)>", '"D\'Arcy" & %(x)s', "李 مريم"]
    start_game(laptop, *names)
    expect(laptop.locator("#players .name")).to_have_text(names)
    laptop.keyboard.type("5\n")
    press(laptop, "Went out?")
    press(laptop, f"{names[1]} +6")
    expect(laptop.locator("#winner")).to_have_text(f"{names[1]} wins!")
    laptop.goto("/")
    expect(laptop.get_by_label("Name").nth(1)).to_have_value(names[1])
    laptop.goto("/history")
    expect(laptop.locator(".past bdi")).to_have_text([names[1], names[0], names[2]])  # the winner first


def test_the_keyboard_does_it_all(laptop, server):
    open_game(laptop, server)
    expect_totals(laptop, 0, 0)
    laptop.keyboard.type("mr123\n")
    expect_totals(laptop, 3, 0)
    laptop.keyboard.press("ArrowUp")
    laptop.keyboard.type("b3\n")
    expect_totals(laptop, 3, 2)
    laptop.keyboard.type("t")
    expect_pad(laptop, "3", "2", "trade")
    laptop.keyboard.type("mmmq\n")
    expect_totals(laptop, 3, 14)
    laptop.keyboard.type("x")
    expect_pad(laptop, "3", "2", "trade", "★12", "pass")
    laptop.keyboard.press("Control+z")
    expect_pad(laptop, "3", "2", "trade", "★12")


def test_the_board_pans_and_zooms_without_choosing_a_cell(laptop, server):
    open_game(laptop, server, THREE_TURNS, mode="tiles")
    expect(laptop.locator("#board .fits").first).to_be_visible()
    before = square(laptop, (1, 0)).bounding_box()
    square(laptop, (1, 0)).hover()
    laptop.mouse.down()
    laptop.mouse.move(before["x"] + 120, before["y"] + 20, steps=3)
    laptop.mouse.up()
    assert square(laptop, (1, 0)).bounding_box()["x"] > before["x"] + 50
    press(laptop, "Zoom in")
    assert square(laptop, (1, 0)).bounding_box()["width"] > 1.3 * before["width"]
    expect(laptop.locator("#board .cursor")).to_have_count(0)
