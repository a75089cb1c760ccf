"""Hints on a shared device, and the help for colour-blind players."""

import io
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from scorer.formats import notation
from scorer.game.events import Adopt
from scorer.tiles import ALL_TILES, Color, Shape
from tests.browser.acting import open_game, press, square
from tests.browser.test_access import inspect
from tests.scorer.playing import place
from tests.web.calling import SAMPLE_PHOTOS
from web.games import commands
from web.games.profiles import Help

COLUMNS = 18  # of a full board; the tiles are then about 18 pixels across
# The squares that have a corner under something else, or outside the board's frame.
COVERED = """(squares) => squares.filter((square) => {
    const { left, right, top, bottom } = square.getBoundingClientRect();
    const corners = [left + 3, right - 3].flatMap((x) => [top + 3, bottom - 3].map((y) => [x, y]));
    return corners.some((corner) => !document.elementFromPoint(...corner).closest("#board"));
}).map((square) => square.ariaLabel)"""


def test_a_hint_grows_and_the_next_player_does_not_see_the_hand(device, server):
    phone = device("phone", color_scheme="dark")
    for name in ("Ann", "Ben"):
        server.games.change_profile(name, lambda old: replace(old, hints=Help.MOVE))
    game_id = open_game(phone, server, [place("+r1 +r2"), place(". . +r3 +r4 +r5")], mode="coach")
    hand = phone.locator("#hand .piece")
    expect(phone.locator("#hand .slot")).to_have_count(6)
    phone.keyboard.type("r6g5")
    expect(hand).to_have_count(2)
    press(phone, "A hint, please!")
    press(phone, "Where?")
    inspect(phone, "#board .here")
    server.games.change(game_id, 2, [place(". . . . . +r6")])  # which takes it out of her hand
    expect(phone.get_by_label("The hand of Ben")).to_have_attribute("aria-pressed", "true")
    phone.keyboard.type("b1b2b3")
    expect(hand).to_have_count(3)
    server.games.change(game_id, 3, [place(". / +b1")])
    expect(phone.locator("#hand")).to_have_text("I am Ann: show my tiles")
    phone.reload()
    press(phone, "I am Ann: show my tiles")
    expect(hand).to_have_accessible_name("green 4-point star")
    expect(phone.locator("#advice")).to_have_text("Add the tile that you drew.")
    phone.keyboard.type("y1")
    expect(phone.locator("#advice")).to_have_text("A hint, please!")


def test_a_hinted_move_does_not_lie_under_a_button(phone, server):
    red, *greens = map(notation.tile, ("r3", "g3", "g2"))
    stairs = {(step // 2 + step % 2, step // 2): greens[step % 2] for step in range(1, 44)}
    game_id = open_game(phone, server, [Adopt({(0, 0): red, **stairs}, (0, 0))])
    server.games.update(game_id, commands.set_coached, True)
    press(phone, "Coach")
    expect(phone.locator("#hand .slot")).to_have_count(6)
    phone.keyboard.type("r1r4")
    expect(phone.locator("#board .new")).to_have_count(2)
    assert phone.locator("#board .new").evaluate_all(COVERED) == []


def test_a_tap_lights_a_colour_until_the_second(laptop, server):
    game_id = open_game(laptop, server, [place("+r1 +g1 +b1")])
    lit = laptop.locator("#board .lit")
    square(laptop, (1, 0)).click()
    server.games.change(game_id, 1, [place(". / . +g2")])
    expect(lit).to_have_count(2)
    expect(laptop.locator(".lit-name")).to_have_text("green")
    square(laptop, (1, 1)).click()
    expect(lit).to_have_count(0)
    press(laptop, "Tiles")  # where a tap on a tile corrects it
    expect(laptop.locator("#board .tappable")).to_be_visible()
    laptop.locator("#board").focus()
    for key in ("Tab", "Enter", "Tab", "Enter"):
        laptop.keyboard.press(key)
    expect(lit).to_have_attribute("data-ink", "red")
    laptop.keyboard.press("l")
    expect(laptop.locator(".lit-name")).to_have_text("orange")


def test_what_i_hold_is_gone_when_closed(phone, server):
    open_game(phone, server)
    press(phone, "Menu")
    press(phone, "What am I holding?")
    phone.get_by_label("Photograph my tiles").set_input_files(SAMPLE_PHOTOS[0])
    inspect(phone, "#held li")
    press(phone, "Close")
    expect(phone.locator("#held > *")).to_have_count(0)
    assert "shape" not in phone.evaluate("JSON.stringify([sessionStorage, localStorage])")


def test_the_referee_keeps_a_photos_warning(phone, tmp_path):
    Image.open(SAMPLE_PHOTOS[3]).point(lambda level: level // 5).save(dark := tmp_path / "dark.png")
    phone.goto("/referee")
    expect(phone.locator("#board .cursor")).to_be_visible()
    phone.get_by_label("Photograph the table").set_input_files(dark)
    expect(phone.locator("#groups")).to_contain_text("It is too dark")
    press(phone, "Menu")
    phone.get_by_label("Language").select_option("Deutsch")  # which reloads
    expect(phone.locator("#groups")).to_contain_text("zu dunkel")


def seen(page, cells):
    """Each cell of the board as CIELAB, (40, 40, 3)."""
    screen = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), np.float32) / 255
    scale = screen.shape[1] / page.viewport_size["width"]
    boxes = page.locator("#board .face").evaluate_all(
        "faces => faces.map(face => face.getBoundingClientRect())"
    )
    patches = {}
    for tile, box in zip(cells, boxes, strict=True):
        top, bottom, left, right = (round(box[side] * scale) for side in ("top", "bottom", "left", "right"))
        patches[tile] = cv2.cvtColor(cv2.resize(screen[top:bottom, left:right], (40, 40)), cv2.COLOR_RGB2Lab)
    return patches


def test_a_full_board_can_be_read_with_red_green_blindness(device, server):
    phone = device("phone", device_scale_factor=2)
    phone.context.add_cookies([{"name": "letters", "value": "on", "url": server.url}])
    board = {(at % COLUMNS, at // COLUMNS): tile for at, tile in enumerate(ALL_TILES * 3)}
    open_game(phone, server, [Adopt(board, (0, 0))], mode="photo")
    expect(phone.locator("#board .tile")).to_have_count(108)
    eyes = phone.context.new_cdp_session(phone)
    for deficiency in ("protanopia", "deuteranopia"):
        eyes.send("Emulation.setEmulatedVisionDeficiency", {"type": deficiency})
        tiles = seen(phone, board.values())
        inks = {color: tiles[color, Shape.SQUARE][12:20, 16:24].mean(axis=(0, 1)) for color in Color}
        signs = {color: tiles[color, Shape.SQUARE][28:38, 3:37, 0] > 50 for color in Color}
        for one, other in combinations(Color, 2):
            assert np.linalg.norm(inks[one] - inks[other]) > 20, (deficiency, one, other)
            assert np.mean(signs[one] != signs[other]) > 0.12, (deficiency, one, other)
        for color in Color:
            # What has the ink's colour is the shape: whole in the middle, and unlike the five others.
            inked = {one: np.linalg.norm(tiles[color, one][:28] - inks[color], axis=2) < 25 for one in Shape}
            assert all(mask[14:18, 18:22].all() for mask in inked.values()), (deficiency, color)
            for (one, a), (other, b) in combinations(inked.items(), 2):
                # Even drawn exactly, a circle and a square or diamond of one area differ in only a sixth.
                least = 0.1 if one is Shape.CIRCLE and other in (Shape.SQUARE, Shape.DIAMOND) else 0.15
                assert np.sum(a != b) / np.sum(a | b) > least, (deficiency, color, one, other)
