"""What the reader's search finds in rendered scenes, with its clues and whether each is a tile."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from vision.read.model import Model
from vision.read.patches import Pyramid
from vision.read.search import search
from vision.read.surroundings import clues
from vision.render.layouts import random_scene
from vision.render.scene import Scene, Shot, shoot
from vision.train.examples import FAR, NEAR, SKIP, Examples, joined

LYING, STANDING, NO_TILE = range(3)  # as `Model.weigh` has them
STREAM = 1  # keeps these scenes apart from the network's


def shard(folder: Path, seed: int, numbers: range) -> Examples:
    """`folder` holds the model so far, which can look at patches."""
    cv2.setNumThreads(1)
    model = Model(folder)
    shots = (shoot(misleading_scene(np.random.default_rng([seed, number, STREAM]))) for number in numbers)
    return joined([finds for shot in shots if (finds := finds_in(shot, model))])


def misleading_scene(rng: Generator) -> Scene:
    """Any scene, but more often one of cubes, or one with other games and few tiles or none."""
    kind = rng.choice(["any", "cubes", "other games"], p=[0.45, 0.33, 0.22])
    scene = next(one for one in iter(lambda: random_scene(rng), None) if kind != "cubes" or one.edition.cubes)
    if kind != "other games":
        return scene
    spots = (np.array(list(np.ndindex(2, 2))) - 0.5) * rng.uniform(4, 8) + scene.view.target
    spots = spots[rng.permutation(4)[: rng.integers(1, 5)]]
    clear = [piece for piece in scene.pieces if np.hypot(*(spots - (piece.x, piece.y)).T).min() > 4]
    view = replace(scene.view, elevation=max(scene.view.elevation, 40))
    pieces = tuple(clear) if rng.random() < 0.35 else ()
    return replace(scene, view=view, pieces=pieces, clutter=tuple(map(tuple, spots)), arms=())


def finds_in(shot: Shot, model: Model) -> Examples:
    pyramid = Pyramid(shot.photo)
    survey = search(pyramid, model)
    if not len(finds := survey.finds):
        return {}
    labels = np.full(len(finds), NO_TILE)
    for face in shot.faces:
        if face.piece.tile and face.visible and np.linalg.det(face.basis) > 0:
            apart = np.linalg.norm(np.linalg.solve(face.basis, (finds.poses.centres - face.centre).T), axis=0)
            labels[(apart < FAR) & (labels == NO_TILE)] = SKIP
            if face.visible >= 0.75:
                labels[apart < NEAR] = STANDING if face.piece.standing else LYING
    used = labels != SKIP
    return {"clues": clues(survey, pyramid)[used], "labels": labels[used]}
