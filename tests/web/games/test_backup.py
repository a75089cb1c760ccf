"""One file holds everything, and importing it loses nothing."""

import json
import random
import shutil
import struct
import zipfile
from zlib import crc32

import pytest

from scorer import CLASSIC, End, Points
from scorer.game.events import Redo, Rename
from tests.web.damage import spoiled, spoiled_bytes
from tests.web.family import TURNS, copy_in, files_in, last_board, use_everything, zipped
from tests.web.games.test_store import FIXTURES
from web.games import commands
from web.games.last_board import pack_last_board
from web.games.limits import MEGABYTE
from web.games.profiles import Help, Profile
from web.games.store.database import FILE_NAME
from web.games.store.stored_game import event_rows
from web.games.transfer.backup import CONTENTS
from web.phone.browser import LIMITS

EDITIONS = {"computer": {}, "phone": {"limits": LIMITS, "on_disk": False}}


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    """Its backup, its tables, and the id of its game under way."""
    folder = tmp_path_factory.mktemp("family")
    with copy_in(folder / "home") as home:
        game_id = use_everything(home, folder / "away")
        return home.backup(), home.tables(), game_id


@pytest.fixture
def here(tmp_path):
    with copy_in(tmp_path / "here") as copy:
        yield copy


@pytest.fixture
def there(tmp_path):
    with copy_in(tmp_path / "there") as copy:
        yield copy


@pytest.fixture
def shared(here, there):
    """The id of a game of two turns that both copies have."""
    game_id = here.games.start(["Ann", "Ben"], CLASSIC)
    for turn in range(2):
        here.photograph(game_id, turn)
    there.take(here.backup())
    return game_id


def exchange(one, other):
    """Each imports the other's backup. From then on, no import changes anything."""
    first = one.take(other.backup())
    other.take(one.backup())
    before = one.tables(), other.tables()
    for _ in range(2):
        assert one.take(other.backup()).keys() == other.take(one.backup()).keys() == {"games", "imported"}
    assert (one.tables(), other.tables()) == before
    return first


def told(copy, file):
    return copy.client.get(copy.client.post("/ui/import", data=file).json["address"]).text


@pytest.mark.parametrize(("source", "target"), [("computer", "phone"), ("phone", "computer")])
def test_every_table_arrives_equal_and_only_once(tmp_path, source, target):
    with (
        copy_in(tmp_path / "a", **EDITIONS[source]) as old,
        copy_in(tmp_path / "b", **EDITIONS[target]) as new,
    ):
        use_everything(old, tmp_path / "c")
        tables = old.tables()
        assert [name for name, rows in tables.items() if not rows] == [], "fill it in `use_everything`"
        assert new.take(backup := old.backup()) == {"games": 4, "imported": 4, "photos": 5, "profiles": 1}
        assert new.tables() == tables
        assert [copy.take(backup) for copy in (old, new)] == [{"games": 4, "imported": 0}] * 2
        assert new.tables() == old.tables() == tables


def test_the_family_has_a_value_in_every_column_so_that_none_can_be_left_out(here, family):
    with here.store.database.transaction() as db:
        unused = [
            (table, name)
            for table, rows in family[1].items()
            for place, name, _, _, default, _ in db.execute(f"PRAGMA table_info({table})")
            if all(row[place] is None or repr(row[place]) == default for row in rows)
        ]
    assert unused == [("games", "damaged")]  # which the tests of damage carry


def test_a_game_under_way_goes_on_with_its_log_and_its_hidden_points(here, family):
    backup, tables, game_id = family
    here.take(backup)
    state = here.games.state(here.games.current())
    assert (state.id, state.logged, state.lags) == (game_id, len(tables["log"]), False)
    assert state.hidden == state.game.turns[3:] != ()
    here.photograph(game_id, 4)
    assert [set(turn.tiles) for turn in here.games.get(game_id).turns] == [
        set(one.tiles) for one in TURNS[:5]
    ]


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("stored-*")), ids=lambda path: path.name)
def test_a_file_of_every_version_is_backed_up_whole(tmp_path, here, stored):
    shutil.copy(stored / FILE_NAME, tmp_path)
    with copy_in(tmp_path) as old:
        assert "Damaged game" not in old.client.get("/history").text
        here.take(old.backup())
        assert here.tables() == old.tables()
        assert old.take((stored / "export.json").read_bytes())["imported"] == 0


@pytest.mark.parametrize("stored", sorted(FIXTURES.glob("*/backup.zip")), ids=lambda path: path.parent.name)
def test_a_backup_of_every_version_gives_what_its_database_holds(tmp_path, here, stored):
    shutil.copy(stored.with_name(FILE_NAME), tmp_path)
    here.take(stored.read_bytes())
    with copy_in(tmp_path) as old:
        assert here.tables() == old.tables()


def test_two_photos_of_one_last_board_are_both_kept(here, there, shared):
    here.games.change(shared, 2, [End()])
    there.take(here.backup())
    boards = last_board("+r1 +r2"), last_board("+b1 +b2 +b3", [(0, 0)])
    for copy, board in zip((here, there), boards, strict=True):
        copy.games.keep_last_board(shared, board)
    assert exchange(here, there)["set_aside"] == 1
    assert tuple(copy.games.history.last_board(shared) for copy in (here, there)) == boards
    for copy in (here, there):
        assert set(map(pack_last_board, boards)) <= set(files_in(copy.backup()).values())


def test_a_pair_that_was_made_in_one_copy_reaches_the_other(here, there, shared):
    there.games.change(shared, 2, [Rename(1, "Ben", partner="Mia"), End()])
    assert exchange(here, there)["extended"] == 1
    assert {one.name for one in here.games.statistics.standings()} == {"Ann", "Ben", "Mia"}


def test_a_backup_without_photos_has_all_the_rest_and_can_be_completed(here, there, family):
    here.take(family[0])
    light = here.backup("?photos=no")
    assert [name for name in files_in(light) if "photo" in name] == []
    there.take(light)
    assert {name for name, rows in there.tables().items() if rows != family[1][name]} == {
        "photos",
        "set_aside",
    }
    assert "5 photos were added" in told(there, family[0])
    assert there.tables() == family[1]


ZIPPED_AGAIN = {
    "macOS": lambda files: {
        "Sicherung für Zoë/": b"",
        "Sicherung für Zoë/.DS_Store": b"\0",
        **{f"Sicherung für Zoë/{name}": data for name, data in files.items()},
        f"__MACOSX/Sicherung für Zoë/._{CONTENTS}": b"\0\5",
    },
    "Windows": lambda files: {
        "a\\b\\Thumbs.db": b"\0",
        **{f"a/b/{name}".replace("/", "\\"): data for name, data in sorted(files.items(), reverse=True)},
    },
}


@pytest.mark.parametrize("again", ZIPPED_AGAIN.values(), ids=ZIPPED_AGAIN)
def test_a_backup_that_was_unpacked_and_zipped_again(here, family, again):
    here.take(zipped(again(files_in(family[0]))))
    assert here.tables() == family[1]


def rewritten(ending, change):
    """The backup with the last file of that ending changed, or with None left out."""

    def damage(backup):
        files = files_in(backup)
        name = [name for name in files if name.endswith(ending)][-1]
        files[name] = change(files[name])
        return zipped({name: data for name, data in files.items() if data is not None})

    return damage


def with_flipped_photo(backup):
    at = backup.rindex(b"JFIF")
    return backup[:at] + b"X" + backup[at + 1 :]


def claiming(size, count=1):
    """A zip whose list says that each of its files unpacks to that size."""
    data = zipped({f"{number}": b"x" for number in range(count)})
    return data.replace(struct.pack("<II", 3, 1), struct.pack("<II", 3, size))


REFUSED = {
    "cut short": (lambda backup: backup[:-300], 400, "cut short"),
    "only its start": (lambda backup: backup[:2], 400, "cut short"),
    "a flipped byte": (with_flipped_photo, 400, ".jpg in the backup is damaged"),
    "a photo gone": (rewritten("photos/2.jpg", lambda _: None), 400, "photos/2.jpg is missing"),
    "a game gone": (rewritten("game.json", lambda _: None), 400, "game.json is missing"),
    "a game edited": (rewritten("game.json", lambda data: data.replace(b"Ann", b"Amy")), 400, "been changed"),
    "a profile edited": (rewritten(CONTENTS, lambda data: data.replace(b"owl", b"cat")), 400, "been changed"),
    "no list of games": (rewritten(CONTENTS, lambda _: b"[]"), 400, f"{CONTENTS} in the backup is damaged"),
    "newer": (rewritten(CONTENTS, lambda _: b'{"version": 99}'), 400, "newer version"),
    "another zip": (lambda _: zipped({"holiday.jpg": b"x"}), 400, "no backup"),
    "an empty zip": (lambda _: zipped({}), 400, "no backup"),
    "two in one": (lambda _: zipped({f"a/{CONTENTS}": b"", f"b/{CONTENTS}": b""}), 400, "several backups"),
    "bzip2": (lambda backup: zipped(files_in(backup), zipfile.ZIP_BZIP2), 400, "kind of compression"),
    "a bomb": (lambda _: claiming(65 * MEGABYTE), 413, "100 times its size"),
    "past the limit": (lambda _: claiming(2**31, 9), 413, "more than 16384 MB"),
}


@pytest.mark.parametrize(("damage", "status", "cause"), REFUSED.values(), ids=REFUSED)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(here, family, damage, status, cause):
    here.games.start(["Ann", "Ben"], CLASSIC)
    before = here.tables()
    for route in ("/api/import", "/ui/import"):
        answer = here.client.post(route, data=damage(family[0]))
        assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json
    assert here.tables() == before


def test_whatever_bytes_are_spoilt_all_is_imported_or_nothing(here, family):
    chance, (backup, tables, _) = random.Random(0), family
    empty = here.tables()
    for _ in range(150):
        at = chance.randrange(len(backup))
        data = chance.choice(
            [spoiled_bytes(backup, chance), backup[:at] + chance.randbytes(1) + backup[at + 1 :]]
        )
        answer = here.client.post("/api/import", data=data)
        assert answer.status_code in (200, 400, 413), answer.json
        assert here.tables() in ([tables] if answer.status_code == 200 else [empty, tables])


def test_odd_values_under_right_checksums_break_nothing(here, family):
    chance, files, game_id = random.Random(0), files_in(family[0]), family[2]
    name, head = f"games/{game_id}/game.json", json.loads(files[CONTENTS])
    for _ in range(80):
        game = json.dumps(spoiled(json.loads(files[name]), chance)).encode()
        contents = {"games": {game_id: crc32(game)}, "profiles": [], "other_profiles": []}
        listed = head | contents | {"checksum": crc32(json.dumps(contents).encode())}
        file = zipped(files | {name: game, CONTENTS: json.dumps(listed)})
        assert here.client.post("/api/import", data=file).status_code in (200, 400), game
        for one in here.games.history.ids():
            assert here.client.get(f"/api/games/{one}").status_code in (200, 422), game
            assert here.games.history.summary(one) and here.backup()
            here.games.delete(one)


def test_a_game_that_went_further_brings_its_photos_and_its_log(here, there, shared):
    there.photograph(shared, 2)
    here.games.get(shared)
    assert exchange(here, there) == {"games": 1, "imported": 1, "extended": 1, "photos": 1}
    assert here.tables() == there.tables()
    here.photograph(shared, 3)
    assert len(here.games.get(shared).turns) == 4


def test_a_game_that_both_played_on_is_kept_twice_and_no_more_often(here, there, shared):
    here.photograph(shared, 2)
    there.games.change(shared, 2, [Points(7)])
    versions = {copy.games.get(shared).totals for copy in (here, there)}
    assert "History has both versions" in told(here, there.backup())
    exchange(here, there)
    for copy in (here, there):
        assert sorted(copy.games.get(one).totals for one in copy.games.history.ids()) == sorted(versions)
        assert (len(copy.tables()["photos"]), copy.games.current()) == (5, shared)


def test_a_game_that_goes_on_against_the_rules_does_not_spoil_the_whole_one(here, there, shared):
    there.store.games.append_events(shared, event_rows(2, [Redo()]))
    whole = here.games.get(shared)
    assert here.take(there.backup()).items() >= {"kept_twice": 1, "damaged": 1}.items()
    assert here.games.history.load(shared).game == whole


NOTES = {
    "two notes": ("Cocoa", "Cake", "Cocoa\n\nCake"),
    "only theirs": ("", "Cake", "Cake"),
    "only ours": ("Cocoa", "", "Cocoa"),
    "written on": ("Cocoa", "Cocoa and cake", "Cocoa and cake"),
    "part of a word": ("Cupcake", "cake", "Cupcake\n\ncake"),
    "a shared start": ("Rain\n\nCocoa", "Rain\n\nCake", "Rain\n\nCocoa\n\nCake"),
    "two that are full": ("a" * 1000, "b" * 1000, "a" * 1000 + "\n\n" + "b" * 1000),
}


@pytest.mark.parametrize(("ours", "theirs", "both"), NOTES.values(), ids=NOTES)
def test_both_notes_are_kept(here, there, shared, ours, theirs, both):
    here.games.update(shared, commands.set_note, ours)
    there.games.update(shared, commands.set_note, theirs)
    page = told(here, there.client.get("/api/export.json").data)
    assert ("both texts" in page, "here already" in page) == (both not in (ours, theirs), both == ours)
    exchange(here, there)
    assert here.games.state(shared).note == there.games.state(shared).note == both


def test_of_two_photos_logs_and_counts_for_one_turn_both_stay_in_the_backup(here, there, shared):
    for copy, mark, said in ((here, b"ours", 3), (there, b"theirs", 4)):
        copy.choose("Ann", counts=True)
        copy.games.update(shared, commands.play_with_camera, 10 + said)
        copy.photograph(shared, 2, mark)
        copy.games.update(shared, commands.count_turn, 3, said)
    assert "3 photos, counts or camera logs differed" in told(here, there.backup())
    exchange(here, there)
    assert (here.games.history.photo(shared, 3)[-4:], here.games.state(shared).counted[3]) == (b"ours", 3)
    aside = {
        name.split("/")[-1][:3]: data for name, data in files_in(there.backup()).items() if "aside" in name
    }
    assert aside.keys() == {"pho", "log", "cou"}
    assert {there.games.history.photo(shared, 3), b"4"} <= set(files_in(here.backup()).values())


def test_choices_are_joined_and_those_that_clash_can_be_taken_up(here, there, shared):
    here.choose("Ann", picture="owl", color="teal")
    there.choose("Ann", picture="fox", hints=Help.NUDGE)
    there.choose("Ben", counts=True)
    page = told(here, there.backup())
    assert ("2 players got their" in page, "/player?name=ann" in page, "name=ben" in page) == (
        True,
        True,
        False,
    )
    joined = Profile("teal", "owl", Help.NUDGE, usual="blue")
    assert here.games.state(shared).profiles == (joined, Profile(counts=True, usual="orange"))
    assert "here already" in told(here, there.backup())
    for picture in ("fox", "owl"):
        assert here.client.get("/player?name=Ann").text.count("Use these") == 1
        (number,) = here.games.history.other_profiles("Ann")
        here.client.post("/ui/player/choices", json={"name": "Ann", "number": number})
        assert here.games.state(shared).profiles[0].picture == picture
