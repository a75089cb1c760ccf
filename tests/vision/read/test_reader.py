from dataclasses import replace

import cv2
import numpy as np
import pytest

from lab.benchmark.reading import Tally, calibration, mark, measure
from lab.render import lookalikes
from lab.render.clutter import DrawnArm
from lab.render.edition import hsv
from lab.render.games import play_out, table_for, with_board
from lab.render.labels import labels_of
from lab.render.layouts import TABLE_SHARES, hand, laid, strewn
from lab.render.light import Light
from lab.render.scene import shoot
from lab.render.sheen import Sheen
from scorer.tiles import ALL_TILES, Color, Tile
from tests.vision.tables import before_a_hand, column, photo_of, row, small_table, tile
from vision.images.annotate import DOUBTFUL, FAULTY, ON_BOARD, annotate
from vision.read import advice
from vision.read.outlines import MOST_BLOBS, Outlines
from vision.read.reader import read

BOARD = play_out(seed=5, turns=12).board
TABLE = with_board(table_for(BOARD, (800, 600), seed=5), BOARD)


def seen_from(scene=TABLE, **view):
    return replace(scene, view=replace(scene.view, **view))


def of_edition(**changes):
    return replace(TABLE, edition=replace(TABLE.edition, **changes))


def with_inks(**inks):
    return of_edition(inks=TABLE.edition.inks | {Color(name): ink for name, ink in inks.items()})


def from_low(elevation, azimuth, scene=TABLE):
    return seen_from(scene, size=(1280, 720), scale=62, focal=0.9, elevation=elevation, azimuth=azimuth)


def holed_block(table):
    block = {
        (x, y): ALL_TILES[6 * y + x] for x in range(5) for y in range(5) if (x, y) not in {(1, 1), (3, 2)}
    }
    return replace(with_board(table_for(block, (640, 480), seed=2), block), table=table)


def cubes(elevation, azimuth):
    scene = with_board(table_for(BOARD, (900, 680), seed=6, cubes=True, margin=3.5), BOARD)
    open_hand = hand(ALL_TILES[::6], (min(x for x, _ in BOARD) - 3, 0), 1.5, standing=False)
    return seen_from(replace(scene, pieces=(*scene.pieces, *open_hand)), elevation=elevation, azimuth=azimuth)


def cluttered():
    scene = seen_from(scale=TABLE.view.scale * 0.7)
    left, right = min(x for x, _ in BOARD) - 3.5, max(x for x, _ in BOARD) + 4.5
    rack = hand(ALL_TILES[::7], (0, min(y for _, y in BOARD) - 3), 0, standing=True)
    face_down = strewn(np.random.default_rng(1), 6, 6, [*scene.pieces, *rack], face_down=1)
    return replace(
        scene, pieces=(*scene.pieces, *rack, *face_down), clutter=((left, -3), (left, 3), (right, 0))
    )


def beside_face_down():
    scene = with_board(small_table(), row("r2 r4 r5 g5 r6") | row("g1", x=3, y=1) | row("g1", x=3, y=2))
    blanks = [
        replace(piece, tile=None, cell=None)
        for piece in laid(row("r1", x=2, y=1) | row("r1", x=3, y=3), seed=3)
    ]
    return replace(scene, pieces=(*scene.pieces, *blanks), table="white")


def full_board():
    board = play_out(seed=8, turns=99).board
    return with_board(table_for(board, (1280, 960), seed=8), board)


SCENES = {
    **{f"turned {angle}": lambda angle=angle: seen_from(azimuth=angle) for angle in (20, 45, 110, 200)},
    **{f"on a {table} table": lambda table=table: replace(TABLE, table=table) for table in TABLE_SHARES},
    **{
        f"holes that show a {table} table": lambda table=table: holed_block(table)
        for table in ("white", "wood")
    },
    "from straight above": lambda: seen_from(elevation=90),
    "from 35 degrees": lambda: seen_from(elevation=35, azimuth=30),
    **{
        f"from {elevation} degrees, turned {angle}": lambda view=(elevation, angle): from_low(*view)
        for elevation, angle in ((28, 70), (24, 10), (20, 0), (20, 40))
    },
    "from low, with the sheen of the room": lambda: replace(from_low(22, 20), sheen=Sheen(room=200)),
    "upside down": lambda: seen_from(elevation=80, roll=180),
    "tiles of 18 pixels in a large frame": lambda: seen_from(size=(1920, 1080), scale=18.5, elevation=88),
    "one row fills the frame": lambda: with_board(
        table_for(row("r6 r1 r2"), (1800, 600), 4, margin=0.05), row("r6 r1 r2")
    ),
    "crooked rows": lambda: replace(TABLE, pieces=tuple(laid(BOARD, 1, crooked=0.06, pitch=1.14))),
    "a whole game": full_board,
    "one colour only": lambda: with_board(
        TABLE, {cell: Tile(Color.GREEN, one.shape) for cell, one in BOARD.items()}
    ),
    "circles beside face-down tiles": beside_face_down,
    "white for purple": lambda: with_inks(purple=np.full(3, 235.0)),
    "lime green and amber": lambda: with_inks(green=hsv(88, 0.5, 0.74), orange=hsv(33, 0.7, 0.82)),
    "scuffed": lambda: of_edition(wear=8),
    "warm light": lambda: replace(TABLE, light=Light(warmth=1)),
    "cold light": lambda: replace(TABLE, light=Light(warmth=-0.6)),
    "dim and noisy": lambda: replace(TABLE, light=Light(exposure=0.35, noise=4, quality=50)),
    "half in shadow": lambda: replace(TABLE, light=Light(shadow=0.6)),
    "soft focus": lambda: replace(TABLE, light=Light(blur=0.045)),
    "clutter and a hidden hand": cluttered,
    "cubes from above": lambda: cubes(70, 10),
    "cubes that show their flanks": lambda: cubes(50, 35),
    "cut by the frame": lambda: seen_from(scale=TABLE.view.scale * 1.45),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_the_board_is_read_exactly(scene, model):
    shot = shoot(scene())
    tally = measure([(shot.photo, labels_of(shot))], model)
    assert (tally.right, tally.exact, tally.sure_but_wrong) == (tally.tiles, 1, 0)
    assert tally.sure >= 0.8 * tally.tiles > 0


# With the number of tiles that may be misread. In both, the board's hole passes for a doubtful tile.
WASHED_OUT = {
    "dark green under a lamp's reflection": (
        replace(
            with_inks(green=hsv(130, 0.8, 0.35)), sheen=Sheen(lamp=120, reach=30, tint=(1.03, 0.97, 1.05))
        ),
        1,
    ),
    "glare": (replace(TABLE, light=Light(glare=0.55)), 0),
}


@pytest.mark.parametrize(("scene", "misread"), WASHED_OUT.values(), ids=WASHED_OUT)
def test_under_glare_green_is_kept_and_what_is_misread_makes_no_foul(scene, misread, model):
    shot = shoot(scene)
    reading, tally = read(shot.photo, model), Tally()
    mark(reading, labels_of(shot), tally)
    greens = [
        sorted(one for one in tiles if one.color is Color.GREEN)
        for tiles in ((seen.tile for seen in reading.board.values()), BOARD.values())
    ]
    assert greens[0] == greens[1] != []
    assert (tally.sure_but_wrong, reading.faults) == (0, ())
    assert min(tally.right, tally.sure) >= tally.tiles - misread
    assert len(reading.board) <= tally.tiles + 1


def test_the_marking_notices_a_wrong_a_missing_and_an_invented_tile(model):
    shot = shoot(TABLE)
    reading, labels, tally = read(shot.photo, model), labels_of(shot), Tally()
    first, second, _, *rest = labels.tiles
    other = next(one for one in ALL_TILES if one != first.tile)
    mark(
        reading,
        replace(labels, tiles=(replace(first, tile=other), second, replace(second, pixel=(1, 1)), *rest)),
        tally,
    )
    assert (tally.exact, tally.tiles - tally.right, tally.sure_but_wrong) == (0, 2, 2)


def test_loose_tiles_at_any_angle_keep_square_and_diamond_apart(model):
    pieces = strewn(np.random.default_rng(4), 12, 2.2, [], face_down=0)
    pieces = [replace(piece, tile=tile("b2" if number % 2 else "b3")) for number, piece in enumerate(pieces)]
    shot = shoot(
        replace(seen_from(small_table(size=(800, 600)), target=(0, 0)), pieces=tuple(pieces), table="white")
    )
    tally = measure([(shot.photo, replace(labels_of(shot), strewn=True))], model)
    assert tally.right == tally.tiles >= 10


@pytest.mark.parametrize("table", TABLE_SHARES)
def test_a_table_without_face_up_tiles_has_no_board(table, model):
    face_down = strewn(np.random.default_rng(2), 6, 2, [], face_down=1)
    scene = replace(TABLE, pieces=tuple(face_down), table=table, clutter=((-6, 0), (6, 2), (0, -5)))
    reading = read(shoot(scene).photo, model)
    assert not reading.board
    assert reading.advice[0] == advice.NO_TILES


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("game", [lookalikes.letters, lookalikes.mouldings, lookalikes.stickers])
def test_another_game_is_no_board(game, seed, model, monkeypatch):
    monkeypatch.setattr("lab.render.scene.CLUTTER", (game,))
    scene = replace(TABLE, pieces=(), clutter=((-3, 0), (3, 0)), table="white", seed=seed)
    reading = read(shoot(seen_from(scene, target=(0, 0), scale=50)).photo, model)
    assert not reading.board
    assert not any(seen.sure for seen in reading.loose)


@pytest.mark.parametrize("elevation", [20, 30, 45])
@pytest.mark.parametrize("opening", ["r1 r2", ""])
@pytest.mark.parametrize("place", [(0, 4), (1, -3.5)], ids=["near", "beyond"])
def test_a_hand_on_edge_is_read_but_is_never_the_board(place, elevation, opening, model):
    held = list(row("b1 b2 b3 b4 b5 b6").values())  # a legal line, and longer than the opening
    scene = with_board(seen_from(target=(0, 1)), row(opening))
    scene = replace(scene, pieces=(*scene.pieces, *hand(held, place, 0.1, standing=True)))
    reading = read(shoot(from_low(elevation, 0, scene)).photo, model)
    assert sorted(seen.tile for seen in reading.board.values()) == sorted(row(opening).values())
    assert sorted(seen.tile for seen in reading.loose) == sorted(held)


@pytest.mark.parametrize(("gap", "elevation"), [(1.2, 40), (1.6, 45), (2, 40)])
def test_a_hand_on_edge_just_behind_the_board_is_no_part_of_it(gap, elevation, model):
    board = row("r1 r2 r3") | column("b1", y=1)
    reading = read(photo_of(board, before_a_hand(gap, elevation)), model)
    assert sorted(seen.tile for seen in reading.board.values()) == sorted(board.values())
    assert len(reading.loose) == 6


@pytest.mark.parametrize("elevation", [30, 40])
@pytest.mark.parametrize("board", [row("r1 r2", x=-3), row("r1 r2", x=-3) | column("b1 g1", x=-3, y=1)])
def test_a_hand_on_edge_at_the_end_of_a_row_is_no_part_of_it(board, elevation, model):
    reading = read(photo_of(board, before_a_hand(-0.2, elevation, x=1.7)), model)
    assert sorted(seen.tile for seen in reading.board.values()) == sorted(board.values())
    assert len(reading.loose) == 6


@pytest.mark.parametrize("elevation", [50, 66, 80, 90])
@pytest.mark.parametrize("opening", ["b1 g1", "r1 r2 r3", "y2 y4 y5 y6"])
def test_an_opening_from_above_is_not_taken_for_a_hand_on_edge(opening, elevation, model):
    assert len(read(photo_of(row(opening), elevation=elevation), model).board) == len(row(opening))


@pytest.mark.parametrize(("elevation", "azimuth"), [(25, 0), (35, 15), (45, 0), (45, 30), (55, -10)])
def test_a_hand_of_cubes_from_the_side_is_six_cubes(elevation, azimuth, model):
    held = ALL_TILES[::7]
    scene = replace(cubes(elevation, azimuth), pieces=tuple(hand(held, (0, 0), 0, standing=False)))
    reading = read(shoot(seen_from(scene, target=(0, 0), scale=90)).photo, model)
    assert sorted(seen.tile for group in reading.groups for seen in group.values()) == sorted(held)


@pytest.mark.parametrize(("seed", "elevation"), [(6, 22), (8, 30), (9, 22)])
def test_a_short_hand_on_edge_gives_way_to_a_shorter_opening(seed, elevation, model):
    scene = with_board(seen_from(small_table(seed=seed), target=(0, 1)), row("r1 r2"))
    held = hand(list(row("b1 b2 b3").values()), (1, -3.5), 0.5, standing=True)
    scene = replace(scene, table="black", pieces=(*scene.pieces, *held))  # on black, no edge shows
    board = read(shoot(from_low(elevation, 0, scene)).photo, model).board
    assert sorted(seen.tile for seen in board.values()) == sorted(row("r1 r2").values())


def test_two_inks_that_look_alike_are_in_doubt_and_make_no_foul(model):
    board = play_out(seed=5, turns=24).board
    scene = with_board(table_for(board, (1024, 768), seed=5), board)
    alike = {Color.BLUE: hsv(203, 0.95, 0.95), Color.PURPLE: hsv(206, 0.93, 0.95)}
    shot = shoot(
        replace(
            scene,
            edition=replace(scene.edition, inks=scene.edition.inks | alike),
            light=Light(exposure=1.3, saturation=1.4),
        )
    )
    reading, tally = read(shot.photo, model), Tally()
    mark(reading, labels_of(shot), tally)
    assert tally.right < tally.tiles == len(reading.board)
    assert (tally.sure_but_wrong, reading.faults) == (0, ())
    assert all(seen.sure for seen in reading.board.values() if seen.tile.color not in alike)


@pytest.mark.parametrize("twice", "ropb")
def test_a_duplicate_is_in_doubt_only_while_its_ink_may_hide_another(twice, model):
    partner = {"r": "o", "o": "r", "p": "b", "b": "p"}[twice]
    board = row(f"{twice}1 g1 {twice}1") | column(f"{twice}2 {twice}3 {twice}4", y=1)
    assert not read(photo_of(board), model).faults
    board |= row(f"{partner}4 y4", x=1, y=3) | row(f"{partner}4", x=2, y=4)
    assert [fault.reason for fault in read(photo_of(board), model).faults] == ["duplicate"]


def test_all_the_tiles_of_one_colour_laid_out_are_not_in_doubt(model):
    laid_out = {(x, y): tile(f"p{x + 1}") for x in range(6) for y in range(3)}
    assert [seen.sure for seen in read(photo_of(laid_out), model).board.values()] == [True] * 18


def test_a_clean_board_needs_fewer_thresholds_and_reads_the_same(model, monkeypatch):
    photo = shoot(replace(full_board(), table="white")).photo
    with monkeypatch.context() as patched:
        patched.delattr(Outlines, "thoroughly")
        quick = read(photo, model).board
    monkeypatch.setattr("vision.read.search.MANY", 1000)
    thorough = read(photo, model).board
    assert len(quick) > 100
    assert sorted(seen.tile for seen in quick.values()) == sorted(seen.tile for seen in thorough.values())


def test_bright_dots_do_not_crowd_out_the_board(model):
    shot = shoot(seen_from(replace(TABLE, table="cloth", light=Light(exposure=0.6)), size=(1000, 750)))
    photo, centres = shot.photo.copy(), np.array([face.centre for face in shot.faces])
    clear = np.mgrid[10:1000:22, 10:750:22].reshape(2, -1).T
    clear = clear[np.linalg.norm(clear[:, None] - centres, axis=2).min(axis=1) > TABLE.view.scale]
    for x, y in clear.tolist():
        cv2.rectangle(photo, (x - 11, y - 11), (x + 11, y + 11), (0, 0, 90), cv2.FILLED)
        cv2.circle(photo, (x, y), 5, (255, 255, 255), cv2.FILLED)
    tally = measure([(photo, labels_of(shot))], model)
    assert len(clear) > MOST_BLOBS
    assert (tally.right, tally.sure_but_wrong) == (tally.tiles, 0)


@pytest.mark.parametrize(("elevation", "taken_for_fronts"), [(42, 2), (47, 0)])
def test_the_front_of_a_cube_behind_a_hole_is_no_sure_cube(elevation, taken_for_fronts, model):
    board = play_out(seed=5, turns=24).board
    scene = with_board(table_for(board, (800, 600), seed=0, cubes=True, margin=2), board)
    shot = shoot(seen_from(scene, elevation=elevation, azimuth=0))
    tally = measure([(shot.photo, labels_of(shot))], model)
    assert tally.sure_but_wrong == 0
    assert tally.right >= tally.tiles - taken_for_fronts


def test_each_band_of_confidence_is_held_against_what_was_right():
    claims = [(0.6, True), (0.7, False), (1.0, True)]
    bands = {(low, high): rest for low, high, *rest in calibration(claims) if rest[0]}
    assert bands == {(0.5, 0.7): [2, pytest.approx(1.3), 1], (0.999, 1): [1, 1, 1]}


def test_a_finger_over_one_tile_does_not_cut_the_board_in_two(model):
    scene = with_board(small_table(), row("r1 r2 r3 r4 r5 r6", x=-2))
    photo = shoot(scene).photo
    x, y = next(face.centre for face in shoot(scene).faces if face.piece.cell == (0, 0)).astype(int)
    cv2.line(photo, (x, y - 5), (x, 420), (60, 85, 130), round(scene.view.scale * 0.95))
    board = read(photo, model).board
    assert [board[cell].tile for cell in sorted(board)] == list(row("r1 r2 r4 r5 r6").values())
    assert sorted(x for x, _ in board) == [0, 1, 3, 4, 5]


ADVICE = {
    "good light": (TABLE, None),
    "from a laptop's height": (from_low(23, 0), None),
    "dark": (replace(TABLE, light=Light(exposure=0.2)), advice.TOO_DARK),
    "far": (seen_from(scale=17), advice.TOO_FAR),
    "low": (from_low(13, 0), advice.TOO_LOW),
    "glare": (replace(TABLE, light=Light(glare=0.75, seed=2)), advice.GLARE),
    "blurred": (replace(TABLE, light=Light(blur=0.09)), advice.BLURRED),
    "at the edge": (seen_from(scale=TABLE.view.scale * 1.4), advice.AT_EDGE),
}


@pytest.mark.parametrize(("scene", "expected"), ADVICE.values(), ids=ADVICE)
def test_advice_names_the_trouble(scene, expected, model):
    given = read(shoot(scene).photo, model).advice
    assert expected in given if expected else not given


@pytest.mark.parametrize("blur", [0.1, 0.14, 0.2])
def test_a_hopeless_picture_is_never_misread_with_confidence(blur, model):
    shot = shoot(replace(TABLE, light=Light(blur=blur), arms=(DrawnArm((9, 9), 1),)))
    reading, tally = read(shot.photo, model), Tally()
    mark(reading, labels_of(shot), tally)
    assert len(reading.board) >= 0.8 * tally.tiles > 0
    assert tally.sure_but_wrong == 0


def test_a_faulty_line_is_reported_and_drawn(model):
    photo = photo_of(row("r1 r2 r1") | {(1, 1): tile("b2")})
    reading = read(photo, model)
    assert [(fault.reason, fault.cells) for fault in reading.faults] == [("duplicate", ((0, 0), (2, 0)))]
    drawing = annotate(photo, reading)
    shown = {color for color in (ON_BOARD, FAULTY, DOUBTFUL) if np.all(drawing == color, axis=2).sum() > 50}
    assert shown == {ON_BOARD, FAULTY}
