"""The six mistakes that new tables make, each caught and explained."""

from playwright.sync_api import expect

from scorer.formats.notation import position, tile
from scorer.game.events import Adopt, SetBag
from scorer.tiles import ALL_TILES
from tests.browser.acting import expect_totals, lay, open_game, press, square
from tests.browser.test_calm_screen import expect_in_reach
from tests.scorer.playing import place

MISTAKES = [
    ("r1 r2 +r3", ["Yes, legal. Points: 3", "the old tiles too"], 0),
    ("r1 r2 r3 / b1 b2 +b3", ["3 + 2 = 5", "scores in both"], 0),
    ("r1 +r2 / +b1", ["not legal", "the same row or the same column"], 2),
    ("r1 r2 +r1", ["not legal", "cannot be in a line twice"], 2),
    ("r1 r2 +b2", ["not legal", "all one colour or all one shape"], 3),
]


def test_five_mistakes_from_the_first_screen(page):
    page.goto("/")
    page.get_by_role("link", name="Is this legal?").click()
    for drawing, words, marked in MISTAKES:
        expect(page.locator("#board .cursor")).to_have_count(1)
        board, move = position(drawing)
        for cell, old in board.items():
            lay(page, cell, old)
        page.get_by_label("2. The move").check()
        for cell, new in move:
            lay(page, cell, new)
        for expected in words:
            expect(page.locator("#ruling")).to_contain_text(expected)
        expect(page.locator("#board .faulty")).to_have_count(marked)
        press(page, "Start again")
        expect(page.locator("#board .tile")).to_have_count(0)


def test_the_board_stays_under_the_finger_and_shows_every_fault(phone, server, tmp_path):
    board = {(x, y): ALL_TILES[x % 6 + 6 * y] for x in range(14) for y in range(5) if x < 5 or y == 0}
    phone.goto(f"/referee?game={open_game(phone, server, [Adopt(board, (0, 0))])}")
    before = square(phone, (2, 4)).bounding_box()
    for count, cell in enumerate([(0, 1), (2, 2), (13, 0)], 1):
        square(phone, cell).click()
        expect(phone.locator("#board .new")).to_have_count(count)
        assert square(phone, (2, 4)).bounding_box() == before
    expect(phone.locator(".faults li").nth(1)).to_be_attached()

    press(phone, "Start again")
    for _ in range(2):
        press(phone, "Zoom in")
    for cell in [(5, 0), (13, 0)]:
        square(phone, cell).dispatch_event("click")
    expect(phone.locator("#board .new")).to_have_count(2)
    expect_in_reach(phone, "#board .faulty")

    (not_a_photo := tmp_path / "text.jpg").write_text("text")
    phone.get_by_label("Photograph the table").set_input_files(not_a_photo)
    expect(phone.locator(".ruling")).to_contain_text("not a picture")


def test_the_sixth_an_empty_bag_does_not_end_the_game(page, server):
    open_game(page, server, [SetBag(2), place("+r1 +r2")])
    expect(page.get_by_text("The bag is empty. Play on")).to_be_visible()
    page.goto("/rules")
    expect(page.locator(".mistake")).to_have_count(6)
    expect(page.locator(".mistake").last).to_contain_text("3 + 6 = 9")


def test_asking_inside_a_game_changes_nothing(phone, server):
    game_id = open_game(phone, server, [place("+r1 +r2")])
    phone.get_by_role("link", name="Legal?").click()
    lay(phone, (2, 0), tile("r3"))
    square(phone, (1, 0)).click()
    expect(phone.locator("#board .new")).to_have_count(2)
    expect(phone.locator("#ruling")).to_contain_text("Points: 3")
    phone.get_by_role("link", name="Back to the game").click()
    expect_totals(phone, 2, 0)
    assert server.games.get(game_id).version == 1
