"""Whole games, played by simple players and set out on a table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from lab.render.edition import random_edition
from lab.render.layouts import laid
from lab.render.scene import Scene
from lab.render.viewpoint import Viewpoint
from scorer.game.events import Place
from scorer.game.game import Game
from scorer.rules.moves import legal_moves
from scorer.tiles import ALL_TILES, CLASSIC, HAND_SIZE, Board, Cell, Shape, Tile, Variant
from vision.geometry.poses import PITCH


def play_out(
    seed: int, turns: int, players: tuple[str, ...] = ("Ann", "Ben"), variant: Variant = CLASSIC
) -> Game:
    """A game of placing turns only. Everyone takes the most points, and a stuck hand is dealt again."""
    rng = np.random.default_rng(seed)
    bag = [ALL_TILES[number % len(ALL_TILES)] for number in rng.permutation(len(ALL_TILES) * 3)]
    if variant.rolls:
        colors = rng.permutation(variant.pieces) % 6
        bag = [Tile(ALL_TILES[6 * color].color, list(Shape)[rng.integers(6)]) for color in colors]
    game = Game.new(players, variant)
    hands: list[list[Tile]] = [[] for _ in players]
    for _ in range(3 * turns):
        for hand in hands:
            while bag and len(hand) < HAND_SIZE:
                hand.append(bag.pop())
        hand = hands[game.next]
        if len(game.turns) == turns or game.over:
            break
        if best := next(legal_moves(game.board, hand), None):
            game = game.apply(Place(best[0]))
            for _, tile in best[0]:
                hand.remove(tile)
        else:
            bag[:0], hand[:] = hand, []
    return game


def table_for(
    cells: Iterable[Cell], size: tuple[int, int], seed: int, cubes: bool = False, margin: float = 2
) -> Scene:
    """A bare table in good light, with a camera that has room for all the cells."""
    spots = np.array(list(cells)) * PITCH
    low, high = spots.min(axis=0), spots.max(axis=0)
    scale = float(np.min(size / (high - low + 1 + 2 * margin)))
    rng = np.random.default_rng(seed)
    edition = next(edition for edition in iter(lambda: random_edition(rng, cubes), None) if not edition.white)
    edition = replace(
        edition, height=1 if cubes else 0.33, gloss=0.05, wear=0.5, flank=0.7, black=np.array([28.0, 26, 25])
    )
    view = Viewpoint(size, scale, tuple((low + high) / 2), elevation=66, azimuth=8, focal=1.6)
    return Scene((), edition, view, seed=seed)


def with_board(scene: Scene, board: Board) -> Scene:
    """The scene with this board on it, and whatever else lay there."""
    others = (piece for piece in scene.pieces if piece.cell is None)
    return replace(scene, pieces=(*others, *laid(board, scene.seed)))
