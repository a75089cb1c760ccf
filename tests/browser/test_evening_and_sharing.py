"""An evening with a shared seat, a span of dates, and records that leave the program."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from scorer import End, Points
from tests.browser.acting import open_game, press, score
from tests.web.calling import SAMPLES
from tests.web.routes.test_sharing import play_in

pytestmark = pytest.mark.everywhere


def download(page, folder, control):
    with page.expect_download() as started:
        control.click()
    started.value.save_as(saved := folder / started.value.suggested_filename)
    return saved


def test_a_pair_wins_the_evening_and_history_is_narrowed(phone):
    phone.goto("/")
    for seat, name in enumerate(("Mia", "Ann")):
        phone.get_by_label("Name").nth(seat).fill(name)
    phone.get_by_text("Options", exact=True).click()
    phone.get_by_placeholder("Together with").first.fill("Dad")
    phone.get_by_label("Play to a score").fill("5")
    press(phone, "Start the game")
    score(phone, 7)
    press(phone, "Rematch")
    expect(phone.locator("#news .evening li")).to_have_text(
        ["Mia 1 win 7 pts", "Dad 1 win 7 pts", "Ann 0 wins 0 pts"]
    )
    phone.goto("/")
    expect(phone.locator("#agreed")).to_have_text("Mia & Dad")
    phone.get_by_label("Name").first.fill("Cy")
    expect(phone.locator("#agreed")).to_have_text("")
    phone.goto("/history")
    expect(phone.locator(".standings bdi")).to_have_text(["Dad", "Mia", "Ann"])
    phone.locator("#dates summary").click()
    phone.get_by_label("To", exact=True).fill("2020-12-24")
    press(phone, "Show")
    expect(phone.locator("#dates summary")).to_have_text("Until Dec 24, 2020")
    expect(phone.get_by_text("No game was played on these days.")).to_be_visible()
    expect(phone.locator(".standings, [data-game]")).to_have_count(0)


def test_the_last_board_the_link_and_the_spreadsheet(phone, server, tmp_path):
    asked = []
    phone.on("request", lambda request: asked.append(request.url))
    open_game(phone, server, [Points(4), Points(9), End()])
    link = phone.get_by_role("link", name="Send to BG Stats").get_attribute("href")
    assert [(one["name"], one["winner"]) for one in play_in(link)["players"]] == [
        ("Ann", False),
        ("Ben", True),
    ]
    press(phone, "Picture")
    phone.get_by_label("Add a photo of the board").set_input_files(SAMPLES / "board.jpg")
    expect(phone.locator("#last-board")).to_contain_text("Qwirkles: ")
    with Image.open(
        download(phone, tmp_path, phone.get_by_role("button", name="Save the picture"))
    ) as picture:
        assert len(picture.getcolors(2**22)) > 20_000  # a drawing has far fewer
    phone.goto("/history")
    sheet = download(phone, tmp_path, phone.get_by_role("link", name="Spreadsheet of results"))
    assert ",Ben,,1,1,9," in sheet.read_text(encoding="utf-8")
    assert asked
    assert [url for url in asked if "bgstats" in url] == []
