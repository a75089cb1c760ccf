import json
import math

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.acting import expect_pad, expect_totals, open_game, press, start_game
from tests.web.calling import SAMPLE_PHOTOS, SAMPLES
from vision.images.photos import load
from vision.read.model import load_model
from vision.read.reader import read
from web.games import commands

SAMPLE = json.loads((SAMPLES / "game" / "game.json").read_text())
TURNS = SAMPLE["turns"]
THIRD_PHOTO_HANGS = """() => {
  const send = fetch;
  let photos = 0;
  window.fetch = (url, options) =>
    url.endsWith("/photo") && ++photos === 3
      ? new Promise(() => (document.body.dataset.hanging = ""))
      : send(url, options);
}"""


def totals_after(count):
    return [
        sum(turn["points"] for turn in TURNS[:count] if turn["player"] == name) for name in SAMPLE["players"]
    ]


@pytest.mark.everywhere
def test_the_sample_game_photo_by_photo(phone):
    start_game(phone, *SAMPLE["players"])
    press(phone, "Photo")
    for count, photo in enumerate(SAMPLE_PHOTOS, 1):
        phone.get_by_label("Take a photo").set_input_files(photo)
        expect_totals(phone, *totals_after(count))
    press(phone, "Points")
    phone.locator("#pad [data-turn]").last.click()
    expect(phone.get_by_alt_text("The table after this turn")).not_to_have_js_property("naturalWidth", 0)


def test_a_skipped_photo_asks_and_a_file_that_is_no_photo_says_so(laptop, server):
    open_game(laptop, server, mode="photo")
    chooser = laptop.get_by_label("Choose photos")
    chooser.set_input_files(SAMPLES / "game" / "game.json")
    expect(laptop.locator("#photo-panel")).to_contain_text("not a picture")
    chooser.set_input_files([*SAMPLE_PHOTOS[:3], SAMPLE_PHOTOS[4]][::-1])
    expect(laptop.locator("#notices")).to_contain_text("several turns")
    expect_totals(laptop, *totals_after(3))
    press(laptop, f"Ben {TURNS[3]['points']}, Ann {TURNS[4]['points']}")
    expect_totals(laptop, *totals_after(5))


def test_photos_that_were_left_unread_are_named(laptop, server):
    game_id = open_game(laptop, server, mode="photo")
    laptop.evaluate(THIRD_PHOTO_HANGS)
    laptop.get_by_label("Choose photos").set_input_files(SAMPLE_PHOTOS[:5])
    expect(laptop.locator("[data-hanging]")).to_be_attached()
    laptop.reload()
    left = laptop.locator("[data-unread]")
    expect(left).to_have_text(
        f"Photos that were not read: 3 of 5. Choose them again, from {SAMPLE_PHOTOS[2].name} on."
    )
    expect(left).to_be_visible()
    late = {"name": "late.jpg", "mimeType": "image/jpeg", "buffer": SAMPLE_PHOTOS[2].read_bytes()}
    laptop.request.post(f"/api/games/{game_id}/photo", multipart={"photo": late})  # it does arrive after all
    expect(left).to_contain_text(f"2 of 5. Choose them again, from {SAMPLE_PHOTOS[3].name} on.")
    laptop.get_by_label("Choose photos").set_input_files(SAMPLE_PHOTOS[3:5])
    expect_totals(laptop, *totals_after(5))
    expect(left).to_be_hidden()


def test_a_joined_game_keeps_what_is_typed_while_play_goes_on(phone, laptop, server):
    game_id = open_game(phone, server, mode="photo")
    laptop.goto(f"/games/{game_id}#photo")
    laptop.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[-2])
    phone.get_by_role("spinbutton", name="Ann").fill("41")
    phone.get_by_label("Next to play").select_option("Ben")
    laptop.get_by_label("Take a photo").set_input_files(SAMPLE_PHOTOS[-1])
    expect_totals(phone, last := TURNS[-1]["points"], 0)
    phone.get_by_role("spinbutton", name="Ben").fill("20")
    press(phone, "Go on from this board")
    expect_totals(laptop, 41, 20 + last)
    laptop.get_by_role("button", name="so far 41").click()
    laptop.get_by_role("spinbutton", name="Ann").fill("14")
    press(laptop, "Save")
    expect_totals(phone, 14, 20 + last)


def test_an_illegal_move_is_called_and_can_stand(phone, server, tmp_path):
    opening = read(load(SAMPLE_PHOTOS[0]), load_model()).board
    (ax, ay), (bx, by) = (map(round, opening[cell].pixel) for cell in sorted(opening)[:2])
    reach = round(0.42 * math.dist((ax, ay), (bx, by)))
    with Image.open(SAMPLE_PHOTOS[0]) as photo:  # one symbol of the opening, pasted over another
        photo.paste(photo.crop((ax - reach, ay - reach, ax + reach, ay + reach)), (bx - reach, by - reach))
        photo.save(twins := tmp_path / "twins.png")
    open_game(phone, server, mode="photo")
    phone.get_by_label("Take a photo").set_input_files(twins)
    expect(phone.locator(".call")).to_contain_text("cannot be in a line twice")
    expect(phone.locator("#board .faulty")).to_have_count(2)
    expect_totals(phone, 0, 0)
    press(phone, "Let it stand")
    expect_totals(phone, len(TURNS[0]["tiles"]), 0)


@pytest.mark.everywhere
def test_the_referee_reads_a_photo(phone):
    phone.goto("/referee")
    expect(phone.locator("#board .cursor")).to_be_visible()
    phone.get_by_label("Photograph the table").set_input_files(SAMPLE_PHOTOS[0])
    expect(phone.locator("#ruling")).to_contain_text("Every line on the board is right.")
    phone.locator("#board .tile").last.click()
    expect(phone.locator("#ruling")).to_contain_text(f"Yes, legal. Points: {TURNS[0]['points']}")


def test_the_coach_reads_a_hand(phone, server):
    game_id = open_game(phone, server)
    server.games.update(game_id, commands.set_coached, True)
    press(phone, "Coach")
    phone.get_by_label("Photograph your hand").set_input_files(SAMPLE_PHOTOS[0])
    expect(phone.locator("#hand button")).to_have_count(len(TURNS[0]["tiles"]))
    expect(phone.locator(".hints b").first).to_have_text(str(TURNS[0]["points"]))


def test_chosen_photos_go_in_the_order_in_which_they_were_taken(laptop, server, tmp_path):
    for minute, name in enumerate(["IMG_9998", "IMG_9999", "IMG_0001"]):
        (exif := Image.Exif()).get_ifd(0x8769)[0x9003] = f"2025:12:24 18:0{minute}:00"
        Image.open(SAMPLE_PHOTOS[minute]).save(tmp_path / f"{name}.jpg", exif=exif, quality=95)
    open_game(laptop, server, mode="photo")
    laptop.get_by_label("Choose photos").set_input_files(sorted(tmp_path.glob("*.jpg")))
    expect_pad(laptop, *(str(turn["points"]) for turn in TURNS[:3]))
