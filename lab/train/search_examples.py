"""What the reader's search finds in rendered scenes, with its clues and whether each is a tile."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.layouts import hand, light_for, random_scene
from lab.render.pieces import Piece
from lab.render.scene import LOW, Scene, Shot, shoot
from lab.render.viewpoint import turn
from lab.train.patch_examples import FAR, NEAR, SKIP, Examples, joined
from scorer.tiles import ALL_TILES
from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.search import search
from vision.read.surroundings import clues

LYING, STANDING, NO_TILE = range(3)  # as `Model.weigh` has them
STREAM = 1  # keeps these scenes apart from the network's


def shard(kind: Callable[[Generator], Scene], folder: Path, seed: int, numbers: range) -> Examples:
    """`folder` holds the model so far, which can look at patches."""
    cv2.setNumThreads(1)
    model = Model(folder)
    shots = (shoot(kind(np.random.default_rng([seed, number, STREAM]))) for number in numbers)
    return joined([finds_in(shot, model) for shot in shots])


def misleading_scene(rng: Generator) -> Scene:
    """Any scene, but more often one of cubes, a crowded one, or one with other games and few tiles."""
    kind = rng.choice(["any", "cubes", "crowded", "other games"], p=[0.38, 0.32, 0.09, 0.21])
    if kind == "crowded":
        return crowded_scene(rng)
    scene = next(one for one in iter(lambda: random_scene(rng), None) if kind != "cubes" or one.edition.cubes)
    if kind != "other games":
        return scene
    spots = (np.array(list(np.ndindex(2, 2))) - 0.5) * rng.uniform(4, 8) + scene.view.target
    spots = spots[rng.permutation(4)[: rng.integers(1, 5)]]
    clear = [piece for piece in scene.pieces if np.hypot(*(spots - (piece.x, piece.y)).T).min() > 4]
    view = replace(scene.view, elevation=max(scene.view.elevation, 40))
    pieces = tuple(clear) if rng.random() < 0.35 else ()
    return replace(scene, view=view, pieces=pieces, clutter=tuple(map(tuple, spots)), arms=())


def crowded_scene(rng: Generator) -> Scene:
    """A board that has grown up to a hand on edge. The tiles before it lie where cubes' fronts would."""
    scene = next(
        one
        for one in iter(lambda: random_scene(rng), None)
        if 0 < one.edition.height < 1 and one.view.elevation < 55 and any(each.cell for each in one.pieces)
    )
    board = [piece for piece in scene.pieces if piece.cell][: rng.integers(3, 30)]
    angle = rng.normal(-np.radians(scene.view.azimuth), 0.12)
    along, toward_the_lens = turn(angle).T
    furthest = min((np.array([piece.x, piece.y]) for piece in board), key=toward_the_lens.dot)
    x, y = furthest - toward_the_lens * rng.uniform(0.9, 2.1) + along * rng.uniform(-2, 2)
    tiles = [ALL_TILES[number] for number in rng.integers(36, size=rng.choice([6, 6, 6, 4, 3]))]
    held = hand(tiles, (x, y), angle, standing=True, seed=int(rng.integers(2**31)))
    return replace(scene, pieces=(*board, *held), clutter=(), covers=(), arms=())


def opening_scene(rng: Generator) -> Scene:
    """The first minute: at most one row lies on the table, and hands stand around it, facing the lens."""
    scene = next(one for one in iter(lambda: random_scene(rng), None) if 0 < one.edition.height < 1)
    low = next(one.view for one in iter(lambda: random_scene(rng), None) if one.view.elevation < LOW)
    view = low if rng.random() < 0.4 else scene.view
    pieces: list[Piece] = []
    for standing in [False] * (rng.random() < 0.65) + [True] * rng.choice([0, 1, 1, 2]):
        tiles = [ALL_TILES[number] for number in rng.integers(36, size=rng.integers(2, 7))]
        x, y = view.target + rng.uniform(-1, 1, 2) * view.reach * (0.3 if standing else 0.12)
        angle = rng.normal(-np.radians(view.azimuth), 0.35) if rng.random() < 0.75 else rng.uniform(0, 6.3)
        row = hand(tiles, (x, y), angle, standing, int(rng.integers(2**31)))
        if all(np.hypot(one.x - other.x, one.y - other.y) > 2 for one in row for other in pieces):
            pieces += row
    return replace(
        scene, view=view, pieces=tuple(pieces), light=light_for(view, rng), clutter=(), covers=(), arms=()
    )


def fronts_scene(rng: Generator) -> Scene:
    """A large board seen square-on, where the front of a cube behind a hole looks like one more cube.

    Some are of tiles, so that a tile in front of one of its own colour is not taken for such a front.
    """
    cubes = rng.random() < 0.7
    scene = next(
        one
        for one in iter(lambda: random_scene(rng), None)
        if one.edition.cubes == cubes
        and one.view.elevation > LOW
        and sum(bool(each.cell) for each in one.pieces) > 24
    )
    elevation, azimuth = rng.uniform(35, 60), 90 * rng.integers(4) + rng.normal(0, 6)
    scale = max(scene.view.scale, 18 / np.sin(np.radians(elevation)))
    view = replace(scene.view, scale=scale, elevation=elevation, azimuth=azimuth, roll=rng.normal(0, 4))
    board = tuple(piece for piece in scene.pieces if piece.cell)
    table = scene.table if cubes or rng.random() < 0.5 else "black"  # which hides where a tile ends
    return replace(scene, view=view, pieces=board, table=table, clutter=(), covers=(), arms=())


def finds_in(shot: Shot, model: Model) -> Examples:
    pyramid = Pyramid(shot.photo)
    searched = search(pyramid, model)
    if not len(finds := searched.finds):
        return {}
    labels = np.full(len(finds), NO_TILE)
    for face in shot.faces:
        if face.piece.tile and face.visible and np.linalg.det(face.basis) > 0:
            apart = np.linalg.norm(np.linalg.solve(face.basis, (finds.poses.centres - face.centre).T), axis=0)
            labels[(apart < FAR) & (labels == NO_TILE)] = SKIP
            if face.visible >= 0.75:
                labels[apart < NEAR] = STANDING if face.piece.standing else LYING
    used = labels != SKIP
    return {"clues": clues(searched, pyramid)[used], "labels": labels[used]}
