"""`qwirkle check` and `qwirkle hint`."""

import json
import random
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cli.main import main
from cli.terminal import board_picture
from scorer import Color, Shape, Tile
from tests.web.calling import tiles
from tests.web.damage import spoiled_json

CASE = {"board": tiles("+r1 +r2"), "move": tiles(". . +r5"), "hand": tiles("+r5 +b5"), "variant": "classic"}


@pytest.fixture
def run(tmp_path):
    def run(command, content, *options):
        (path := tmp_path / "case é.json").write_bytes(
            content if isinstance(content, bytes) else json.dumps(content).encode()
        )
        return CliRunner().invoke(main, [command, str(path), *options], catch_exceptions=False)

    return run


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_an_illegal_move_is_an_answer(run):
    result = run("check", [CASE, {**CASE, "move": tiles(". . +r1")}], "--json")
    assert result.exit_code == 0
    assert [(one["legal"], one["points"], one["reasons"]) for one in lines(result)] == [
        (True, 3, []),
        (False, 0, ["duplicate"]),
    ]


def test_people_get_the_board_and_a_sentence(run):
    assert run("check", CASE).stdout.splitlines()[:2] == [" ●R  ■R [✦R]", "Legal: 3 points"]
    assert "Trade these" in run("hint", {**CASE, "hand": tiles("+b5")}).stdout


def diagonal(count, step):
    return [{"x": n * step, "y": n * step, "color": "blue", "shape": "circle"} for n in range(count)]


@pytest.mark.parametrize("command", ["check", "hint"])
@pytest.mark.parametrize("step", [1, 2000])
def test_scattered_tiles_are_listed_one_a_line_and_not_drawn(run, command, step):
    shown = run(command, {**CASE, "board": diagonal(400, step)}, *["--top=1"] * (command == "hint")).stdout
    assert f" ●B  {399 * step},{399 * step}" in shown.splitlines()
    assert len(shown) < 400 * 25


def test_the_widest_board_of_one_game_is_still_drawn():
    stairs = {(n // 2 + n % 2, n // 2): Tile(Color.RED, Shape.CIRCLE) for n in range(108)}
    rows = board_picture(stairs).plain.splitlines()
    assert (len(rows), {len(row) for row in rows}) == (54, {55 * 4})


def test_hints_come_best_first(run):
    best, stuck = lines(run("hint", [CASE, {**CASE, "hand": tiles("+b5")}], "--json"))
    assert [move["points"] for move in best["moves"]][:5] == [5, 5, 5, 5, 4]
    assert stuck["moves"] == []


def test_a_bad_case_does_not_stop_the_rest(run):
    result = run("check", [{"board": []}, CASE], "--json")
    bad, good = lines(result)
    assert (result.exit_code, bad["error"], good["points"]) == (1, 'Case 1: "move" is missing.', 3)


def test_a_missing_file_is_status_1_and_a_wrong_call_is_2(tmp_path):
    missing = CliRunner().invoke(main, ["check", str(tmp_path / "none.json"), "--json"])
    assert (missing.exit_code, set(lines(missing)[0])) == (1, {"file", "error"})
    assert CliRunner().invoke(main, ["check"]).exit_code == 2


TEXT = json.dumps(CASE, indent=2)
AS_SAVED = {
    "BOM": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-32 without a BOM": TEXT.encode("utf-32-be"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "capitals": TEXT.title().encode(),
    "colour": TEXT.replace("color", "colour").encode(),
    "4-point star": TEXT.replace("star4", "4-point star").encode(),
    "white": TEXT.replace("red", "white").encode(),
    "numbers as text": TEXT.replace('"x": 2', '"x": "2"').replace('"y": 0', '"y": 0.0').encode(),
}


@pytest.mark.parametrize("data", AS_SAVED.values(), ids=AS_SAVED)
def test_files_as_people_save_them(run, data):
    assert run("check", data, "--json").stdout == run("check", CASE, "--json").stdout


@pytest.mark.parametrize("command", ["check", "hint"])
def test_malformed_files_never_crash(run, command):
    chance = random.Random(command)
    for _ in range(200):
        data = spoiled_json(CASE, chance)
        for_people, result = run(command, data), run(command, data, "--json")
        assert for_people.exit_code == result.exit_code == any("error" in line for line in lines(result)), (
            data
        )


def test_check_loads_neither_flask_nor_opencv():
    script = "import sys, cli.main, cli.check, cli.serve; sys.exit(bool({'flask', 'cv2'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
