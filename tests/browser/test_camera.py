from contextlib import contextmanager
from itertools import chain, cycle

import pytest
from playwright.sync_api import expect

from lab.benchmark.browser import as_camera
from lab.render.staged_film import FAR, NEAR, StagedFilm
from scorer import CLASSIC, End, Place, Points
from tests.browser.acting import expect_pad, expect_totals, open_game, pause, pick, press, square, start_game
from tests.browser.conftest import PATIENCE, SCREENS
from tests.browser.test_other_browsers import ONLY_IN_A_TAP
from tests.vision.tables import column, row, small_table, tile
from vision.images.photos import to_jpeg
from web.games.camera_status import CameraState

RATE = 5  # frames a second that are drawn; Chromium plays 30
ASKED_FOR = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = (wish) => ((window.asked = wish.video), open(wish));
"""
CAMERA_THAT_CAN_HANG = """() => {
  const pen = Object.assign(document.createElement("canvas"), { width: 640, height: 480 }).getContext("2d");
  [window.hangs, pen.fillStyle] = [false, "tan"];
  setInterval(() => hangs || pen.fillRect(0, 0, 640, 480), 200);
  navigator.mediaDevices.getUserMedia = async () => pen.canvas.captureStream(5);
}"""
LISTEN = "window.heard = []; parent.speechSynthesis.speak = ({ text }) => text && heard.push(text);"


@pytest.fixture
def filming(chromium, server, tmp_path):
    """A phone whose camera plays the frames, and then shows the last of them for a minute."""

    @contextmanager
    def phone(frames):
        jpegs = [to_jpeg(frame, 70) for frame, _ in frames]
        (video := tmp_path / "table.mjpeg").write_bytes(
            b"".join(jpeg * (30 // RATE) for jpeg in jpegs) + jpegs[-1] * 1800
        )
        with chromium(*as_camera(video)) as browser:
            page, errors = browser.new_page(base_url=server.url, locale="en", **SCREENS["phone"]), []
            page.set_default_timeout(PATIENCE)
            page.on("pageerror", errors.append)
            yield page
        assert errors == []

    return phone


def test_a_camera_that_hangs_is_lost_until_it_gives_pictures_again(phone, server):
    open_game(phone, server, mode="camera")
    phone.evaluate(CAMERA_THAT_CAN_HANG)
    press(phone, "Start the camera")
    expect(phone.locator("#camera-panel")).to_have_attribute("data-state", "watching")
    phone.evaluate("hangs = true")
    expect(phone.locator("#camera-status")).to_contain_text("The camera is lost.")
    phone.evaluate("hangs = false")
    expect(phone.locator("#camera-panel")).to_have_attribute("data-state", "watching")


def test_a_game_plays_itself_onto_a_second_page(filming, server, laptop):
    film = StagedFilm(small_table(), RATE)
    moves = [row("r1 r2 r3"), column("b1 g1", y=1), row("r4 r5 r6", x=3)]
    with filming(
        chain(
            film.wait(2),
            *(chain(film.lay(move, side), film.wait(2.5)) for move, side in zip(moves, cycle([NEAR, FAR]))),
        )
    ) as phone:
        game_id = open_game(phone, server, mode="camera")
        laptop.add_init_script(LISTEN + "localStorage.speaks = 'true';")
        laptop.goto(f"/games/{game_id}")
        press(phone, "Start the camera")
        expect(phone.locator(".viewfinder .found")).to_have_count(8)
        expect(laptop.locator("#move")).to_contain_text("Ann: 12 so far.")
        expect_totals(laptop, 15, 3)
        expect_pad(laptop, "3", "3", "★12")
    assert laptop.evaluate("heard") == [
        "Ann scores 3.",
        "Ben scores 3.",
        "Qwirkle!",
        "Ann scores 12.",
        "Ben is next.",
    ]


def test_the_camera_comes_back_by_itself(filming, server, laptop):
    film = StagedFilm(small_table(), RATE)
    film.board = row("r1 r2")
    with filming(film.wait(0.2)) as phone:
        game_id = open_game(phone, server, mode="camera")
        laptop.goto(f"/games/{game_id}")
        phone.evaluate("() => { HTMLCanvasElement.prototype.toBlob = () => {}; }")  # as when Chrome is busy
        press(phone, "Start the camera")
        lost = laptop.get_by_text("The camera is lost.")
        expect(laptop.locator("#move")).to_contain_text("Ann: 2 so far.")
        expect(laptop.locator("#camera-panel")).to_be_visible()

        for _ in range(3):
            phone.get_by_label("Lens").dispatch_event("change")
        press(phone, "Play")
        server.followers.switch(game_id, CameraState.PAUSED)  # as an earlier release may have left it
        expect(laptop.locator("#camera-panel")).to_have_attribute("data-state", "paused")
        press(phone, "Go on")

        phone.context.set_offline(True)
        expect(lost).to_be_visible()
        phone.context.set_offline(False)
        expect(lost).to_be_hidden()

        phone.evaluate("document.querySelector('#lens').srcObject.getTracks()[0].stop()")  # as a lock does
        ask_the_referee = phone.get_by_role("link", name="Legal?").click
        for upset in (lambda: None, phone.reload, ask_the_referee, phone.go_back):
            upset()
            phone.wait_for_load_state()
            with phone.expect_response(lambda response: "/camera/frame" in response.url and response.ok):
                pass
        press(laptop, "Yes, score 2")  # nobody was seen to lay it
        expect_totals(laptop, 2, 0)
        press(phone, "Stop filming")
        expect(laptop.locator("#camera-panel")).to_have_attribute("data-state", "off")
        expect(laptop.locator(".camera-status")).to_have_count(0)

        pause(phone)
        press(phone, "Start the camera")
        expect(laptop.locator("#camera-panel")).to_have_attribute("data-state", "watching")
        start_game(phone, "Cy", "Di")  # by hand
        expect_totals(phone, 0, 0)
        pause(phone)
        assert server.followers.find(server.games.current()) is None


def test_a_missing_camera_is_explained(page, server):
    open_game(page, server, mode="camera")
    press(page, "Start the camera")
    expect(page.locator("#camera-panel .error")).to_contain_text("camera")
    press(page, "Add a device")
    expect(page.locator("#invitation")).to_contain_text("Allow phones")


def test_a_tap_on_a_tile_corrects_it(page, server):
    game_id = open_game(page, server, [Place(tuple(row("r1 r2").items()))], variant=CLASSIC, mode="camera")
    square(page, (1, 0)).click()
    pick(page, tile("r4"))
    expect(page.locator("#correct")).to_be_hidden()
    assert server.games.get(game_id).board[1, 0] == tile("r4")


def test_the_camera_films_the_rematch_and_then_a_new_game(filming, server):
    with filming(StagedFilm(small_table(), RATE).wait(0.2)) as phone:
        phone.add_init_script(ONLY_IN_A_TAP + ASKED_FOR)
        game_id = open_game(phone, server, [Points(4)], mode="camera")
        press(phone, "Start the camera")
        press(phone, "Play")
        assert "height" not in phone.evaluate("asked")  # that would crop a wide webcam
        expect(phone.locator("#camera-sleeps")).to_be_hidden()
        server.games.change(game_id, 1, [End()])
        press(phone, "Rematch")
        expect(phone.get_by_text("Ben starts.")).to_be_visible()
        expect(phone.locator("#camera-panel")).to_have_attribute("data-state", "watching")
        phone.get_by_text("This screen may go dark").click()
        expect(phone.locator("#camera-sleeps")).to_be_hidden()

        phone.route("**/camera/frame*", lambda route: None, times=1)  # one frame is never answered
        new = server.games.start(["Cy", "Di"], CLASSIC)
        expect(phone.get_by_text("Cy starts.")).to_be_visible()
        expect(phone.locator("#camera-panel")).to_have_attribute("data-state", "watching")
        assert server.followers.find(new).device

        press(phone, "Table display")
        newer = server.games.start(["Ed", "Flo"], CLASSIC)
        with phone.expect_response(lambda response: f"{newer}/camera/frame" in response.url and response.ok):
            expect(phone.locator(".moment")).to_contain_text("Ed")
