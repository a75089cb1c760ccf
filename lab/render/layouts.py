"""Ways in which pieces lie on a table, and random scenes made of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from lab.render.clutter import DrawnArm
from lab.render.edition import random_edition
from lab.render.light import Light, random_light
from lab.render.pieces import Piece
from lab.render.scene import LOW, Scene
from lab.render.sheen import random_sheen
from lab.render.viewpoint import Viewpoint, turn
from scorer.tiles import ALL_TILES, Board, Cell, Color, Tile, neighbors
from vision.geometry.poses import PITCH

TABLE_SHARES = {
    "wood": 0.19,
    "white": 0.15,
    "black": 0.12,
    "cloth": 0.08,
    "check": 0.11,
    "dots": 0.17,
    "ruled": 0.06,
    "printed": 0.07,
    "blotched": 0.05,
}


def laid(board: Board, seed: int, crooked: float = 0.02, pitch: float = PITCH) -> list[Piece]:
    """A board as people lay it. A cell's piece lies the same way whatever else is on the board."""
    pieces = []
    for (x, y), tile in board.items():
        rng = np.random.default_rng([seed, x % 1000, y % 1000])
        dx, dy, angle = np.clip(rng.standard_normal(3), -2, 2) * crooked
        bend = crooked * np.sin(0.6 * np.array([y, x]) + seed)
        at = np.array([x, y]) * pitch + (dx, dy) + bend
        pieces.append(Piece(at[0], at[1], 1.5 * angle, tile, int(rng.integers(2**31)), cell=(x, y)))
    return pieces


def hand(
    tiles: Sequence[Tile], at: tuple[float, float], angle: float, standing: bool, seed: int = 0
) -> list[Piece]:
    """A player's row of pieces. When they stand, an angle of 0 shows them to a viewer at large y."""
    places = at + np.outer(np.arange(len(tiles)) - (len(tiles) - 1) / 2, turn(angle)[:, 0]) * 1.05
    return [
        Piece(x, y, angle, tile, seed + number, standing=standing)
        for number, (tile, (x, y)) in enumerate(zip(tiles, places, strict=True))
    ]


def random_board(rng: Generator, count: int) -> dict[Cell, Tile]:
    """Lines that share a colour or a shape, with no care for the rules where they meet."""
    board = {(0, 0): ALL_TILES[rng.integers(36)]}
    compact = rng.random() < 0.4
    while len(board) < count:
        cells = list(board)
        x, y = cells[rng.integers(len(cells))]
        dx, dy = neighbors((0, 0))[rng.integers(4)]
        shared = rng.integers(2)
        kin = [tile for tile in ALL_TILES if tile[shared] == board[x, y][shared]]
        for step in range(1, rng.integers(2, 6)):
            cell = (x + step * dx, y + step * dy)
            crowded = sum(near in board for near in neighbors(cell)) > 1
            if len(board) == count or (crowded and not compact and rng.random() < 0.7):
                break
            board.setdefault(cell, kin[rng.integers(6)])
    if rng.random() < 0.3:
        return {cell: ALL_TILES[rng.integers(36)] for cell in board}
    if rng.random() < 0.05:
        color = list(Color)[rng.integers(6)]
        return {cell: Tile(color, tile.shape) for cell, tile in board.items()}
    return board


def random_block(rng: Generator, side: int) -> dict[Cell, Tile]:
    """A solid block with a few holes, through which the table looks much like a square symbol."""
    cells = [(x - side // 2, y - side // 2) for x, y in np.ndindex(side, side)]
    return {cell: ALL_TILES[rng.integers(36)] for cell in cells if rng.random() < 0.8}


def strewn(
    rng: Generator, count: int, spread: float, others: Sequence[Piece], face_down: float
) -> list[Piece]:
    """Loose pieces at any angle, clear of the others."""
    pieces: list[Piece] = []
    for _ in range(3 * count):
        x, y = rng.normal(0, spread, 2)
        clear = all(np.hypot(x - piece.x, y - piece.y) > 1.1 for piece in pieces)
        if clear and len(pieces) < count and _distance(others, x, y) > 1.9:
            tile = None if rng.random() < face_down else ALL_TILES[rng.integers(36)]
            pieces.append(Piece(x, y, rng.uniform(0, 6.3), tile, int(rng.integers(2**31))))
    return pieces


def random_scene(rng: Generator) -> Scene:
    edition = random_edition(rng, cubes=bool(rng.random() < 0.3))
    view = _random_view(rng, edition.height)
    crooked = rng.choice([0.01, 0.025, 0.06], p=[0.4, 0.4, 0.2])
    kind = rng.choice(["board", "strewn", "hands", "bare"], p=[0.73, 0.14, 0.08, 0.05])
    pieces: list[Piece] = []
    if kind == "board":
        board = random_board(rng, int(rng.integers(1, min(108, int(view.reach**2 / 4)) + 1)))
        if rng.random() < 0.2:
            board = random_block(rng, int(rng.integers(4, 9)))
        pieces = laid(board, int(rng.integers(2**31)), crooked, 1 + crooked * rng.uniform(0.5, 3))
        if not edition.cubes and rng.random() < 0.15:
            pieces = [
                replace(piece, tile=None, cell=None) if rng.random() < 0.2 else piece for piece in pieces
            ]
    elif kind == "strewn":
        pieces = strewn(
            rng, int(rng.integers(5, 45)), rng.uniform(1, view.reach / 4 + 1), [], 0.2 * (not edition.cubes)
        )
    hands = 0 if kind == "bare" else int(rng.integers(4)) + (kind == "hands")
    for x, y in rng.uniform(-0.45, 0.45, (hands, 2)) * view.reach * (0.5 if kind == "hands" else 1):
        tiles = [ALL_TILES[number] for number in rng.integers(36, size=rng.choice([6, 6, 6, 4, 3]))]
        standing = not edition.cubes and rng.random() < 0.6
        angle = rng.uniform(0, 6.3) if rng.random() < 0.6 else rng.normal(-np.radians(view.azimuth), 0.3)
        row = hand(tiles, (x, y), angle, standing, int(rng.integers(2**31)))
        if all(_distance(pieces, piece.x, piece.y) > 2 for piece in row):
            pieces += row
    if not edition.cubes:
        pieces += strewn(rng, int(rng.integers(5)), view.reach / 3, pieces, 0.6 if kind != "bare" else 1)
    spots = rng.uniform(-0.5, 0.5, (rng.integers(9), 2)) * view.reach
    spots = spots[np.array([_before_the_lens(view, spot, 5) for spot in spots], bool)]
    arm = DrawnArm(tuple(rng.normal(0, 2.5, 2)), rng.uniform(0, 6.3), int(rng.integers(2**31)))
    return Scene(
        pieces=tuple(piece for piece in pieces if _before_the_lens(view, (piece.x, piece.y), 3.5)),
        edition=edition,
        view=view,
        table=str(rng.choice(list(TABLE_SHARES), p=list(TABLE_SHARES.values()))),
        light=light_for(view, rng),
        sheen=random_sheen(rng),
        clutter=tuple((x, y) for x, y in spots if _distance(pieces, x, y) > 3),
        covers=(tuple(rng.normal(0, 3, 2)),) if rng.random() < 0.06 else (),
        arms=(arm,) if rng.random() < 0.2 and _before_the_lens(view, _shoulder(arm, view), 2) else (),
        seed=int(rng.integers(2**31)),
    )


def _random_view(rng: Generator, height: float) -> Viewpoint:
    scale = float(np.exp(rng.uniform(np.log(18), np.log(80))))
    elevation = rng.uniform(33, 90) if rng.random() < 0.8 else rng.uniform(80, 90)
    azimuth = rng.uniform(0, 360) if rng.random() < 0.65 else rng.normal(0, 7)
    if height and rng.random() < (0.16 if height == 1 else 0.3):
        return _low_view(rng, azimuth)
    if height == 1 and rng.random() < 0.3:  # from here, a cube's flank looks just like one more tile
        elevation, azimuth = rng.uniform(35, 58), rng.normal(0, 8)
    # A phone that looks straight down cannot tell which way is up, and a flat picture has no up.
    any_way_up = not height or rng.random() < (0.3 if elevation > 65 else 0.15 * (height < 1))
    width = int(np.clip(scale * rng.uniform(13, 24), 400, 880)) // 16 * 16
    return Viewpoint(
        size=(width, width * 3 // 4),
        scale=max(scale, 18 / np.sin(np.radians(elevation))),
        target=tuple(rng.normal(0, 1, 2)),
        elevation=elevation,
        azimuth=azimuth,
        roll=rng.uniform(0, 360) if any_way_up else rng.normal(0, 7),
        focal=rng.uniform(1, 2.5),
    )


def light_for(view: Viewpoint, rng: Generator) -> Light:
    """Any light, with no more blur than leaves something of a foreshortened symbol."""
    light, depth = random_light(rng), min(1, np.sin(np.radians(view.elevation)) / np.sin(np.radians(LOW)))
    return replace(light, blur=light.blur * depth, shake=light.shake * depth)


def _low_view(rng: Generator, azimuth: float) -> Viewpoint:
    """A laptop on the table, or a phone against the box: upright, near, and with a wide lens."""
    elevation = rng.uniform(17, 34)
    scale = float(np.exp(rng.uniform(np.log(11), np.log(30))) / np.sin(np.radians(elevation)))
    width = int(np.clip(scale * rng.uniform(12, 22), 480, 1040)) // 16 * 16
    return Viewpoint(
        size=(width, width * 9 // 16),
        scale=scale,
        target=tuple(rng.normal(0, 1, 2)),
        elevation=elevation,
        azimuth=azimuth,
        roll=rng.normal(0, 4),
        focal=rng.uniform(0.7, 1.5),
    )


def _before_the_lens(view: Viewpoint, spot: Iterable[float], room: float) -> bool:
    """Whether a spot on the table is at least `room` tile widths ahead of the camera."""
    return bool(view.matrix[2] @ (*spot, 0, 1) > room)


def _shoulder(arm: DrawnArm, view: Viewpoint) -> np.ndarray:
    return arm.tip + turn(arm.side)[:, 0] * max(13, 0.8 * view.reach)


def _distance(pieces: Sequence[Piece], x: float, y: float) -> float:
    return min((float(np.hypot(x - piece.x, y - piece.y)) for piece in pieces), default=np.inf)
