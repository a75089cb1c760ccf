"""Photos stay until the family removes them, and a full disk can be given room."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scorer import CLASSIC, Points
from tests.web.family import copy_in
from web.games.limits import MEGABYTE, Limits

PHOTO = bytes(80_000)


def game_with_photos(copy, count):
    game_id = copy.games.start(["Ann", "Ben"], CLASSIC)
    for turn in range(count):
        copy.photograph(game_id, turn, PHOTO)
    return game_id


def photos_of(copy, game_id):
    return [bool(copy.games.history.photo(game_id, turn.id)) for turn in copy.games.get(game_id).turns]


def test_a_phone_warns_before_it_is_full_and_drops_no_photo_until_the_family_chooses(tmp_path):
    with copy_in(tmp_path, limits=Limits(photos=MEGABYTE), on_disk=False) as phone:
        old = game_with_photos(phone, 4)
        assert "Make room" not in phone.client.get(f"/games/{old}").text
        newer = game_with_photos(phone, 5)
        assert "nearly used up" in phone.client.get(f"/games/{newer}").text
        last = game_with_photos(phone, 5)
        assert "no room for more photos" in phone.client.get(f"/games/{last}").text
        assert photos_of(phone, old) + photos_of(phone, newer) == [True] * 9
        assert (photos_of(phone, last)[0], photos_of(phone, last)[4]) == (True, False)
        assert "photos take 1 MB" in phone.client.get("/history").text.replace("1.1 MB", "1 MB")

        assert phone.client.post("/ui/photos/remove", json={"keep": ""}).status_code == 422
        page = phone.client.get(
            phone.client.post("/ui/photos/remove", json={"keep": "2"}).json["address"]
        ).text
        assert "4 photos were removed" in page
        phone.photograph(last, 5, PHOTO)
        assert (photos_of(phone, old), photos_of(phone, newer)) == ([False] * 4, [True] * 5)
        assert photos_of(phone, last)[5]


@pytest.mark.parametrize(
    "limits", [Limits(file=MEGABYTE), Limits(imports=MEGABYTE)], ids=["file", "database"]
)
def test_an_import_past_a_phones_limit_is_refused_and_fits_without_photos(tmp_path, limits):
    with copy_in(tmp_path / "a") as computer, copy_in(tmp_path / "b", limits=limits, on_disk=False) as phone:
        for _ in range(2):
            game_with_photos(computer, 7)
        empty = phone.tables()
        answer = phone.client.post("/ui/import", data=computer.backup())
        assert (answer.status_code, "1 MB" in answer.json["error"], phone.tables()) == (413, True, empty)
        assert phone.take(computer.backup("?photos=no"))["imported"] == 2


def fill_up(path):
    with pytest.raises(OSError, match="No space"), path.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def on_a_small_disk(disk):
    def play_until_refused(copy, game_id):
        while (status := post_turn(copy, game_id)) == 200:
            continue
        assert status == 507

    def post_turn(copy, game_id):
        turn = {"version": copy.games.get(game_id).version, "points": 2}
        return copy.client.post(f"/api/games/{game_id}/turns", json=turn).status_code

    with copy_in(disk / "data") as copy:
        first, second, third = (game_with_photos(copy, count) for count in (20, 2, 1))
        copy.games.change(third, 1, [Points(2)])
        fill_up(disk / "other")
        play_until_refused(copy, third)
        backup = copy.backup()
        assert copy.client.post("/api/import", data=backup).status_code == 507
        assert copy.client.delete(f"/api/games/{first}").status_code == 200
        assert [post_turn(copy, third) for _ in range(30)] == [200] * 30
    fill_up(disk / "other")
    with copy_in(disk / "data") as copy:
        fill_up(disk / "other")
        assert copy.client.get("/history").status_code == 200
        assert copy.client.delete(f"/api/games/{second}").status_code == 200
        assert (post_turn(copy, third), copy.games.history.ids()) == (200, [third])


def test_on_a_full_disk_games_open_and_one_can_be_deleted_to_play_on(tmp_path):
    """The small disk exists for one process alone."""
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=5m none "$0" && "$@"', str(tmp_path)]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"], check=False).returncode:
        pytest.skip("this system gives a test no small disk of its own")
    subprocess.run(
        [*mounted, sys.executable, "-m", __name__, tmp_path], check=True, cwd=Path(__file__).parents[3]
    )


if __name__ == "__main__":
    on_a_small_disk(Path(sys.argv[1]))
