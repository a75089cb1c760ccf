import json
import os
import re
import shutil
from pathlib import Path

import cv2
import pytest
from click.testing import CliRunner
from PIL import Image

from cli.main import main
from lab.render.staged_film import FAR, NEAR, StagedFilm
from tests.vision.images.videos import write_video
from tests.vision.tables import column, photo_of, row, small_table
from vision.images.photos import load, to_jpeg

SAMPLES = Path(__file__).parents[2] / "sample_images"
TRUTH = json.loads((SAMPLES / "game" / "game.json").read_text())


def run(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def faces(tiles):
    return sorted((tile["color"], tile["shape"]) for tile in tiles)


def test_read_gives_each_tile_with_its_pixel_in_the_full_size_photo(tmp_path):
    labels = json.loads((SAMPLES / "board.json").read_text())["tiles"]
    (path := tmp_path / "Großes Foto.JPG").write_bytes(
        to_jpeg(cv2.resize(load(SAMPLES / "board.jpg"), None, fx=5, fy=5))
    )
    (reading,) = lines(run("read", path, "--json"))
    assert (len(reading["tiles"]), reading["loose"], reading["faults"]) == (len(labels), [], [])
    for label in labels:
        x, y = (5 * value for value in label["pixel"])
        near = [
            tile for tile in reading["tiles"] if abs(tile["pixel"][0] - x) + abs(tile["pixel"][1] - y) < 40
        ]
        assert faces(near) == faces([label])


def test_a_bad_file_is_named_and_the_rest_still_run(tmp_path):
    (text := tmp_path / "notes.jpg").write_text("no picture")
    result = run("read", text, tmp_path / "absent.jpg", SAMPLES / "board.jpg", "--json")
    first, second, third = lines(result)
    assert result.exit_code == 1
    assert (first["file"], "not a picture" in first["error"]) == (str(text), True)
    assert "cannot be opened" in second["error"]
    assert third["tiles"]


def test_read_for_people_shows_the_board_or_says_what_would_help(tmp_path):
    (board := tmp_path / "board.jpg").write_bytes(to_jpeg(photo_of(row("r1 r2 r1"))))
    (bare := tmp_path / "bare.jpg").write_bytes(to_jpeg(photo_of({})))
    output = run("read", board, bare).stdout
    assert "[●R] ■R [●R]" in output
    assert "cannot be in a line twice" in output
    assert "No face-up tiles" in output


def test_annotate_overwrites_neither_a_photo_nor_another_drawing(tmp_path):
    photo = Path(shutil.copy(SAMPLES / "board.jpg", tmp_path))
    assert run("read", photo, SAMPLES / "board.jpg", "--annotate", tmp_path).exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "board-2.read.jpg",
        "board.jpg",
        "board.read.jpg",
    ]
    assert photo.read_bytes() == (SAMPLES / "board.jpg").read_bytes()


def test_replay_scores_the_sample_game():
    (result,) = lines(run("replay", SAMPLES / "game", "--players", "Ann,Ben", "--json"))

    def summary(turns):
        return [(turn["player"], turn["points"], faces(turn["tiles"])) for turn in turns]

    assert summary(result["turns"]) == summary(TRUTH["turns"])
    assert [turn["at"] for turn in result["turns"]] == [f"{number:02}.jpg" for number in range(1, 13)]
    assert result["problems"] == []


def test_replay_lists_a_lasting_foul_once_and_goes_on_past_a_bad_file(tmp_path):
    opening = row("r1 r2")
    boards = {1: opening, 2: row("r1 r2 r1"), 3: row("r1 r2 r1"), 10: opening | column("b1 g1", y=1)}
    for number, board in boards.items():
        (tmp_path / f"{number}.jpg").write_bytes(to_jpeg(photo_of(board)))
    (tmp_path / "4.jpg").touch()
    result = run("replay", tmp_path, "--players", "[red]Ann,Ben", "--json")
    error, game = lines(result)
    assert (result.exit_code, error["error"]) == (1, "The file is empty.")
    assert game["totals"] == {"[red]Ann": 2, "Ben": 3}
    assert [(one["kind"], one["reasons"], one["at"]) for one in game["problems"]] == [
        ("illegal", ["duplicate"], "2.jpg")
    ]
    assert "[red]Ann" in run("replay", tmp_path, "--players", "[red]Ann,Ben").stdout


BOARDS = [
    row("r1 r2"),
    row("r1 r2 r3"),
    row("r1 r2 r3") | column("b1 g1", y=1),
    row("r1 r2 r3 r4") | column("b1 g1", y=1),
]
SHRINKS = re.compile(r"The board shrinks in (\S+)\. .* out of order")
ROLLING_OVER = ["IMG_9998.JPG", "IMG_9999.JPG", "IMG_0001.JPG", "IMG_0002.JPG"]
CHAT = [f"Image 2026-12-20 at {time} PM.jpeg" for time in ("12.57.10", "12.59.30", "1.01.02", "1.03.00")]


def save_game(folder, names, timed):
    for minute, (name, board) in enumerate(zip(names, BOARDS, strict=True)):
        (exif := Image.Exif())[0x8769] = {0x9003: f"2026:12:20 19:0{minute}:00"} if timed else {}
        Image.fromarray(photo_of(board)[..., ::-1]).save(folder / name, quality=90, exif=exif.tobytes())


@pytest.mark.parametrize(("names", "timed"), [(ROLLING_OVER, True), (CHAT, False)], ids=["EXIF", "names"])
def test_replay_takes_photos_in_the_order_in_which_they_were_taken(tmp_path, names, timed):
    save_game(tmp_path, names, timed)
    for inputs in [tmp_path], sorted(tmp_path.iterdir()):
        (game,) = lines(run("replay", *inputs, "--json"))
        assert [(turn["at"], turn["points"]) for turn in game["turns"]] == [
            *zip(names, [2, 3, 3, 4], strict=True)
        ]
        assert game["problems"] == []


@pytest.mark.parametrize(
    ("names", "shrinks_at"),
    [("c d a b", "c"), ("a b d c", "d"), ("b a c d", "b"), ("d c b a", "b"), ("a b c d", None)],
)
def test_replay_says_once_that_the_board_shrinks_when_the_order_is_unknown(tmp_path, names, shrinks_at):
    save_game(tmp_path, [f"{name}.jpg" for name in names.split()], timed=False)
    (game,) = lines(run("replay", tmp_path, "--json"))
    doubts = [(one["kind"], name) for one in game["problems"] for name in SHRINKS.findall(one["message"])]
    assert doubts == ([("unsure", f"{shrinks_at}.jpg")] if shrinks_at else [])


def test_a_video_that_ends_early_is_scored_as_far_as_it_goes(tmp_path):
    film = StagedFilm(small_table(), rate=10)
    frames = [frame for frame, _ in [*film.lay(row("r1 r2"), NEAR), *film.wait(5)]]
    data = write_video(tmp_path / "made.avi", frames).read_bytes()
    (path := tmp_path / "without a suffix").write_bytes(data[: len(data) * 9 // 10])
    result = run("replay", path, "--players", "Ann,Ben", "--json")
    error, game = lines(result)
    assert (result.exit_code, error["error"].startswith("The file ends early")) == (1, True)
    assert game["totals"] == {"Ann": 2, "Ben": 0}


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
@pytest.mark.parametrize("command", ["read", "replay", "check", "hint"])
def test_escape_sequences_in_a_files_name_are_shown_as_text(tmp_path, command):
    name = "\x1b]0;title\x07\x9b2J\u202eZüge"
    (tmp_path / f"{name}1.jpg").write_bytes(to_jpeg(photo_of(row("r1 r2 r1"))))
    (tmp_path / f"{name}2.jpg").touch()
    files = sorted(tmp_path.iterdir())
    for words in files[:1], files[1:], files:
        shown = run(command, *words).output
        assert r"\x1b]0;title\x07\x9b2J\u202eZüge" in shown.replace("\n", "")
        assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_replay_of_a_video_keeps_the_videos_clock(tmp_path):
    film = StagedFilm(small_table(), rate=20)
    writer = cv2.VideoWriter(
        str(tmp_path / "game.mp4"), cv2.VideoWriter.fourcc(*"mp4v"), 20, film.scene.view.size
    )
    left = []
    for tiles, side in ((row("r1 r2"), NEAR), (row("r3", x=2), FAR)):
        for frame, _ in film.lay(tiles, side):
            writer.write(frame)
        left.append(film.now)
        for frame, _ in film.wait(9):
            writer.write(frame)
    writer.release()
    (game,) = lines(run("replay", tmp_path / "game.mp4", "--players", "Ann,Ben", "--json"))
    assert game["totals"] == {"Ann": 2, "Ben": 3}
    assert [turn["at"] for turn in game["turns"]] == pytest.approx(left, abs=1)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["absent.mp4"], 1, "no such file"),
        (["a.mp4", "b.jpg"], 2, "one video or log by itself"),
        (["a.jpg", "--players", "Ann,ann"], 2, "Two players are called"),
    ],
)
def test_a_wrong_replay_names_the_cause(words, status, cause):
    result = run("replay", *words)
    assert (result.exit_code, cause in result.stderr) == (status, True)


def test_a_file_that_is_no_video_is_refused(tmp_path):
    (path := tmp_path / "game.mp4").write_text("no video")
    assert "not a video" in lines(run("replay", path, "--json"))[0]["error"]


def test_benchmark_measures_a_labelled_folder(tmp_path):
    assert "1 of 1 pictures exact" in run("benchmark", SAMPLES).stdout
    shutil.copy(SAMPLES / "board.jpg", tmp_path)
    (tmp_path / "board.json").write_text('{"tiles": []}')
    assert "0 of 1 pictures exact" in run("benchmark", tmp_path).stdout
    (tmp_path / "board.json").write_text('{"tiles": [{}]}')
    assert "board.jpg: The labels need" in run("benchmark", tmp_path).stderr
