import io
import json
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from zipfile import ZipFile

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from markupsafe import Markup

from cli.main import main
from lab.render.layouts import hand
from lab.render.staged_film import FAR, NEAR, StagedFilm
from scorer import CLASSIC, Refusal
from scorer.game.events import End, Points, Undo
from tests.vision.tables import column, photo_of, row, scores, small_table, tile
from vision.images.photos import decode, to_jpeg
from web.app import create_app
from web.following.followers import Followers
from web.games import commands
from web.games.service import Games
from web.host.feed import parse_source
from web.host.server import serving


class Phone:
    """Films a table and posts the frames, on a clock of its own."""

    def __init__(self, games, scene=None):
        self.film = StagedFilm(scene or small_table())
        self.sides = cycle([NEAR, FAR])
        self.serve(games)
        self.id = games.start(["Ann", "Ben"], CLASSIC)
        self.url = f"/ui/games/{self.id}/camera"
        self.client.post(self.url, json={"device": "phone", "quiet": 3})
        self.send(self.film.wait(0.4))

    def serve(self, games):
        self.games, self.followers = games, Followers(games, clock=lambda: self.film.now)
        self.client = create_app(games, self.followers).test_client()

    def restart(self):
        self.serve(Games(self.games._store))

    @property
    def notices(self):
        return self.games.view(self.id).notices

    @property
    def said(self):
        """All but the line about the last turn that was written."""
        view = self.games.view(self.id)
        written = None if view.move else view.move_notice
        return " ".join(str(notice.prompt.message) for notice in view.notices if notice is not written)

    @property
    def status(self):
        """As every page shows it."""
        html = self.client.get(f"/ui/games/{self.id}/view").json["regions"]["camera-status"]
        return " ".join(Markup(html.split("<button")[0]).striptags().split())

    @property
    def scores(self):
        return scores(self.games.get(self.id))

    def send(self, frames, device="phone"):
        return [
            self.client.post(f"{self.url}/frame?device={device}", data=to_jpeg(frame)) for frame, _ in frames
        ][-1]

    def lay(self, tiles, then=4):
        """From one side of the table and then the other."""
        self.send(self.film.lay(tiles, next(self.sides)))
        return self.send(self.film.wait(then))

    def tap(self, label, **more):
        answers = {
            str(answer.label): {"call": notice.id, "choice": number, **more}
            for notice in self.notices
            for number, answer in enumerate(notice.prompt.answers)
        }
        answer = answers[label]
        assert self.client.post(f"/ui/games/{self.id}/answer", json=answer).status_code == 200


@pytest.fixture
def phone(games):
    phone = Phone(games)
    phone.lay(row("r1 r2"))
    return phone


def test_a_pending_move_shows_on_every_page_and_then_becomes_a_turn_with_a_photo(phone, games):
    phone.lay(row("r3", x=2), then=1)
    assert "Ben: 3 so far." in phone.client.get(f"/ui/games/{phone.id}/view").json["regions"]["move"]
    phone.send(phone.film.wait(3))
    assert (phone.scores, phone.said) == ([("Ann", 2), ("Ben", 3)], "")
    assert games.history.photo(phone.id, games.get(phone.id).turns[-1].id)


TAPS = {
    "Done": [("Ann", 2), ("Ben", 3)],
    "Same turn": [("Ann", 3)],
    "Ben traded": [("Ann", 2), ("Ben", 0), ("Ann", 3)],
}


@pytest.mark.parametrize("label", TAPS)
def test_one_tap_overrules_the_engine(phone, label):
    phone.lay(row("r3", x=2), then=1)
    phone.tap(label)
    phone.send(phone.film.wait(4))
    assert phone.scores == TAPS[label]


def test_a_foul_is_called_aloud_and_may_stand(phone, games, client):
    phone.lay(row("r1", x=2))
    assert "cannot be in a line twice" in client.get(f"/ui/games/{phone.id}/view").json["speech"][-1][1]
    phone.tap("Let it stand")
    assert phone.scores == [("Ann", 2), ("Ben", 3)]


@pytest.mark.parametrize("wait", [1, 4], ids=["pending", "final"])
def test_any_tile_can_be_corrected_and_stays_so(phone, games, wait):
    phone.lay(row("r3", x=2), then=wait)
    correction = {
        "version": games.get(phone.id).version,
        "cell": {"x": 2, "y": 0},
        "tile": {"color": "red", "shape": "star8"},
    }
    assert phone.client.post(f"{phone.url}/correct", json=correction).status_code == 200
    phone.send(phone.film.wait(4))
    phone.lay(column("b1", y=1))
    assert (games.get(phone.id).board[2, 0], len(phone.scores)) == (tile("r6"), 3)


def test_joining_asks_for_the_totals_so_far(games):
    phone = Phone(games)
    phone.lay(
        row("r1 r2 r3 r4") | column("b1 g1 y1", y=1) | column("o4 p4", x=3, y=-2) | row("y2 y5", x=1, y=3)
    )
    phone.tap("Go on from this board", totals=[9, 7], next=1)
    phone.lay(row("r5", x=4))
    assert games.get(phone.id).totals == (9, 12)


def test_a_paused_camera_scores_nothing_until_it_goes_on(phone):
    phone.client.post(phone.url, json={"state": "paused"})
    phone.lay(column("b1 g1", y=1))
    assert len(phone.scores) == 1
    phone.client.post(phone.url, json={"state": "watching"})
    phone.send(phone.film.wait(5))
    assert phone.scores == [("Ann", 2), ("Ben", 3)]


def test_a_lost_camera_is_announced_and_taken_back(phone):
    phone.film.now += 10
    phone.followers.check()
    assert phone.client.get(phone.url).json["state"] == "lost"
    assert phone.send(phone.film.wait(0.2)).json["state"] == "watching"


def test_only_the_device_that_started_last_is_the_camera(phone):
    phone.client.post(phone.url, json={"device": "tablet"})
    assert phone.send(phone.film.wait(0.2)).status_code == 409
    assert phone.send(phone.film.wait(0.2), device="tablet").status_code == 200


def test_a_camera_goes_on_after_a_restart_of_the_server(phone, games):
    phone.restart()
    phone.lay(row("r3", x=2), then=8)
    assert phone.scores == [("Ann", 2), ("Ben", 3)]


def test_a_restart_forgets_no_pause_no_quiet_time_and_no_answer(phone):
    phone.client.post(phone.url, json={"quiet": 30})
    phone.lay(column("b1", y=1), then=1)
    phone.tap("That was Ann")
    phone.client.post(phone.url, json={"state": "paused"})
    phone.restart()
    state = phone.send(phone.film.wait(0.2)).json
    assert (state["state"], state["quiet"], phone.said) == (
        "paused",
        30,
        "Did Ben open the game? Ann: 2 so far.",
    )
    phone.film.now += 31
    phone.followers.check()
    assert phone.scores == [("Ann", 2), ("Ann", 2)]


def test_a_well_aimed_camera_is_ready_before_the_opening(games):
    phone = Phone(games)
    assert phone.send(phone.film.wait(12)).json["advice"][0].startswith("Ready.")
    assert not phone.notices
    assert phone.lay(row("r1 r2"), then=1).json["advice"] == []


def test_a_board_out_of_sight_is_explained_and_then_the_end_is_offered(phone, games):
    phone.lay(column("b1 g1", y=1))
    phone.lay(row("r3 r4", x=2))
    phone.send(phone.film.take(phone.film.board, NEAR))
    phone.send(phone.film.wait(22))
    assert phone.scores == [("Ann", 2), ("Ben", 3), ("Ann", 4)]
    phone.tap("End the game")
    assert (games.get(phone.id).over, phone.said) == (True, "")


def test_a_starting_camera_is_called_too_dark_only_if_it_stays_black(games):
    phone = Phone(games)
    phone.send((frame * 0, now) for frame, now in phone.film.wait(2.5))
    assert phone.status == "Watching for the first tiles. It is too dark. Switch on more light."
    phone.send((frame * 0, now) for frame, now in phone.film.wait(4))
    assert phone.status == "The camera is not ready. It is too dark. Switch on more light."


def test_darkness_is_not_the_end_of_the_game(phone):
    phone.send((frame // 40, now) for frame, now in phone.film.wait(25))
    assert phone.status == "The camera cannot see the board. It is too dark. Switch on more light."
    assert (phone.said, phone.scores) == ("", [("Ann", 2)])


def test_a_covered_board_is_explained_after_ten_seconds(phone):
    phone.film.change(covers=((0, 0), (1, 0)))
    phone.send(phone.film.wait(8))
    assert phone.status == "Watching: all 2 tiles match."
    phone.send(phone.film.wait(4))
    assert "covers the board" in phone.status
    phone.film.change(covers=())
    phone.send(phone.film.wait(4))
    assert (phone.status, phone.said, phone.scores) == ("Watching: all 2 tiles match.", "", [("Ann", 2)])


def test_the_log_for_a_bug_report_plays_back_to_the_same_pad(phone, games, tmp_path):
    phone.lay(column("b1", y=1), then=1)
    phone.tap("That was Ann")
    phone.send(phone.film.wait(4))
    games.change(phone.id, games.get(phone.id).version, [Points(5)])
    phone.lay(row("r3 r4", x=2))
    phone.tap("Make it 4")
    (log := tmp_path / "log.json").write_bytes(phone.client.get(f"{phone.url}/log").data)
    played = json.loads(CliRunner().invoke(main, ["replay", str(log), "--json"]).stdout)
    assert [(turn["player"], turn["points"]) for turn in played["turns"]] == phone.scores
    assert (phone.scores, log.stat().st_size < 5000) == ([("Ann", 2), ("Ann", 2), ("Ben", 4)], True)


@pytest.mark.parametrize(
    ("frame", "later", "status", "cause"),
    [
        (b"no picture", 1, 422, "not a picture"),
        (to_jpeg(np.zeros((3000, 4000, 3), np.uint8)), 1, 422, "more than 9 megapixels"),
        (bytes(5 * 2**20), 1, 413, "too large"),
        (b"", 0.01, 429, "25 times a second"),
    ],
    ids=["no picture", "too many pixels", "too many bytes", "too soon"],
)
def test_a_bad_frame_is_refused(phone, frame, later, status, cause):
    phone.film.now += later
    answer = phone.client.post(f"{phone.url}/frame?device=phone", data=frame)
    assert (answer.status_code, cause in answer.json["error"]) == (status, True)


def test_a_page_that_is_not_aiming_can_do_without_the_marks(phone):
    for query, marks in (("", 2), ("&marks=true", 2), ("&marks=false", 0)):
        ((frame, _), *_) = phone.film.wait(1)
        answer = phone.client.post(f"{phone.url}/frame?device=phone{query}", data=to_jpeg(frame)).json
        assert (answer["state"], len(answer["tiles"])) == ("watching", marks)


def yellow(jpeg):
    return np.count_nonzero(
        cv2.inRange(cv2.cvtColor(decode(jpeg), cv2.COLOR_BGR2HSV), (22, 150, 90), (36, 255, 255))
    )


def test_no_other_device_is_shown_a_rack_that_faces_the_lens(games):
    scene = small_table()
    rack = hand([tile(word) for word in ("y1", "y2", "y2", "y4", "y5", "y5")], (1, -2), 0, standing=True)
    phone = Phone(games, replace(scene, pieces=tuple(rack), view=replace(scene.view, elevation=45)))
    phone.lay(row("r1 r2"))
    assert [one["color"] for one in phone.client.get(phone.url).json["tiles"]] == ["red", "red"]
    assert yellow(phone.client.get(f"{phone.url}/picture").data) == 0
    assert yellow(games.history.photo(phone.id, games.get(phone.id).turns[0].id)) == 0
    assert phone.client.get(f"{phone.url}/report?device=tablet").status_code == 409

    with ZipFile(io.BytesIO(phone.client.get(f"{phone.url}/report?device=phone").data)) as report:
        assert yellow(report.read("frame.jpg")) > 500
        assert len(json.loads(report.read("reading.json"))["scored"]) == 2


@contextmanager
def mjpeg_server(photo, port=0):
    jpeg, stopped = to_jpeg(photo), threading.Event()

    class Stream(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            header = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            while not stopped.wait(0.04):
                self.wfile.write(header + jpeg + b"\r\n")

    with ThreadingHTTPServer(("127.0.0.1", port), Stream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.server_port
        finally:
            stopped.set()
            server.shutdown()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def watched_game(running):
    game_id = running.games.start(["Ann", "Ben"], CLASSIC)
    eventually(lambda: running.followers.find(game_id))
    running.followers.pace(game_id, 1)
    eventually(lambda: running.games.view(game_id).notice)
    opening = running.games.view(game_id).notice  # nobody was seen to lay it
    running.games.update(game_id, commands.answer_notice, opening.id, 0)
    return game_id


def test_a_network_camera_that_drops_out_is_announced_and_found_again(tmp_path):
    first = mjpeg_server(photo_of(row("r1 r2")))
    port = first.__enter__()
    with serving(tmp_path, camera=f"http://127.0.0.1:{port}/video") as running:
        game_id = watched_game(running)
        eventually(lambda: running.games.get(game_id).totals == (2, 0))
        first.__exit__(None, None, None)
        eventually(lambda: running.followers.find(game_id).state == "lost")
        with mjpeg_server(photo_of(row("r1 r2") | column("b1 g1", y=1)), port):
            eventually(lambda: running.games.get(game_id).totals == (2, 3))
            assert running.followers.find(game_id).state == "watching"


def test_a_video_file_is_a_camera_and_the_computer_stays_awake_for_it(tmp_path):
    photo, awake = photo_of(row("r1 r2 r3")), []
    writer = cv2.VideoWriter(
        str(video := tmp_path / "game.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 5, photo.shape[1::-1]
    )
    writer.write(photo)
    writer.release()

    @contextmanager
    def keep_awake():
        awake.append("held")
        yield
        awake.append("released")

    with serving(tmp_path / "data", camera=parse_source(str(video)), keep_awake=keep_awake) as running:
        game_id = watched_game(running)
        eventually(lambda: running.games.get(game_id).totals == (3, 0) and awake == ["held"])
        running.games.change(game_id, running.games.get(game_id).version, [End()])
        eventually(lambda: awake == ["held", "released"])


def test_a_camera_that_is_no_number_address_or_video_is_refused(tmp_path):
    (notes := tmp_path / "notes.mp4").write_text("no video")
    for source, cause in [(tmp_path / "absent.mp4", "a video file that exists"), (notes, "not a video")]:
        with pytest.raises(Refusal, match=cause):
            parse_source(str(source))


def test_a_move_under_way_counts_when_the_table_ends_the_game(phone, games):
    phone.lay(column("b1 g1", y=1), then=1)
    games.change(phone.id, games.get(phone.id).version, [End(1)])
    assert games.get(phone.id).totals == (2, 9)


def test_the_camera_follows_a_new_game_whatever_the_clock_says(phone, games):
    games._now = lambda: datetime(2001, 1, 1, tzinfo=UTC)
    new = games.start(["Cy", "Di"], CLASSIC)
    assert phone.send(phone.film.wait(0.2)).json["moved"] == new


def test_a_stopped_camera_forgets_the_tiles_that_are_undone(games):
    phone = Phone(games)
    phone.lay(row("r1 r2 r3"))
    phone.client.post(phone.url, json={"state": "off"})
    games.change(phone.id, games.get(phone.id).version, [Undo()])
    assert "off the pad" in phone.said
    phone.followers.check()
    game = games.change(phone.id, games.get(phone.id).version, [Points(3)])
    assert (phone.said, game.totals, game.board) == ("", (3, 0), {})
