"""Labelled patches and inks from rendered scenes, cut as the reader would cut them."""

import cv2
import numpy as np
from numpy.random import Generator

from lab.render.layouts import random_scene
from lab.render.scene import Face, Scene, Shot, shoot
from scorer.tiles import Color, Shape, neighbors
from vision.geometry.poses import (
    CORNERS,
    NO_POSES,
    PITCH,
    Poses,
    angle,
    distorted,
    distortion,
    inverse,
    rotation,
)
from vision.read import inks
from vision.read.model import COVERED, NOTHING
from vision.read.outlines import Outlines
from vision.read.patches import Pyramid, cut, pose_facts, sample

SKIP = -1  # neither clearly a tile nor clearly none
NEAR, FAR = 0.33, 0.48  # tile widths from a symbol's centre: on it, and off it
LEAST_DEPTH = 6  # pixels across a tile where it is foreshortened; with fewer, nobody could name its shape
STEPS = np.array(neighbors((0, 0)), float)

Examples = dict[str, np.ndarray]


def scene_examples(seed: int, number: int) -> Examples:
    rng = np.random.default_rng([seed, number])
    scene = random_scene(rng)
    shot = shoot(scene)
    pyramid = Pyramid(shot.photo)
    faces = [face for face in shot.faces if face.piece.tile and np.linalg.det(face.basis) > 4]
    truth = (
        Poses(np.array([f.centre for f in faces]), np.array([f.basis for f in faces])) if faces else NO_POSES
    )

    blobs = Outlines(pyramid, level=int(scene.view.scale > 34 and rng.random() < 0.7)).strongest()
    labels = _label(blobs, truth, faces, shot)[0]
    junk = _likeliest_junk(blobs[labels >= NOTHING], truth, rng)
    first = _some(blobs[(labels >= 0) & (labels < NOTHING)], 45, rng) + junk
    second = _grid_poses(truth, junk, pyramid, rng)

    poses = first + second
    facts = np.vstack([pose_facts(first, on_grid=False), pose_facts(second, on_grid=True)])
    labels, targets, on_edge = _label(poses, truth, faces, shot)
    used = labels != SKIP
    return {
        "patches": cut(pyramid, poses[used]),
        "facts": facts[used].astype(np.float32),
        "labels": labels[used],
        "on_edge": on_edge[used],
        "poses": targets[used].astype(np.float32),
        **_inks(scene, pyramid, truth, faces, number, rng),
    }


def shard(seed: int, numbers: range) -> Examples:
    cv2.setNumThreads(1)
    return joined([scene_examples(seed, number) for number in numbers])


def joined(parts: list[Examples]) -> Examples:
    """Empties the parts as it goes, to save memory. A part is empty if nothing was found in its scenes."""
    parts = [part for part in parts if part]
    names = list(parts[0]) if parts else []
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in names}


def _some(poses: Poses, most: int, rng: Generator) -> Poses:
    return poses[rng.permutation(len(poses))[:most]]


def _likeliest_junk(junk: Poses, truth: Poses, rng: Generator) -> Poses:
    """Holes and flanks lie among the tiles, and are the hardest to tell from them."""
    if not len(truth):
        return junk[:40]
    among = np.linalg.norm(truth.locate(junk.centres), axis=2).min(axis=0) < 1.6
    return _some(junk[among], 30, rng) + junk[~among][:10] + _some(junk[~among][10:], 10, rng)


def _grid_poses(truth: Poses, junk: Poses, pyramid: Pyramid, rng: Generator) -> Poses:
    """What a second look meets: tiles, the cells beside them, and junk that passed for a tile."""
    junk = _some(junk, 20, rng)
    poses = Poses(
        junk.centres, junk.bases @ rotation(rng.integers(2, size=len(junk)) * rng.uniform(0, 6.3, len(junk)))
    )
    if len(truth):
        beside = Poses(truth.place(STEPS * PITCH).reshape(-1, 2), np.repeat(truth.bases, 4, axis=0))
        beside = beside[np.linalg.norm(truth.locate(beside.centres), axis=2).min(axis=0) > 0.6]
        nearest = np.linalg.norm(truth.locate(junk.centres), axis=2).argmin(axis=0)
        poses = poses[:9] + Poses(junk.centres, truth.bases[nearest])[4:]
        poses += _some(truth, 28, rng) + _some(beside, 22, rng)
    count = len(poses)
    slack = rng.choice([0.5, 1, 2], (count, 1), p=[0.4, 0.45, 0.15])
    askew = np.where(
        rng.random(count) < 0.04, rng.uniform(0, 6.3, count), rng.normal(0, 0.06, count) * slack[:, 0]
    )
    bases = poses.bases @ distorted(rng.normal(0, (0.06, 0.04, 0.04), (count, 3)) * slack) @ rotation(askew)
    centres = poses.centres + (bases @ (rng.normal(0, 0.07, (count, 2)) * slack)[..., None])[..., 0]
    return Poses(centres, bases)[np.all((centres > 0) & (centres < pyramid.size), axis=1)].upright()


def _label(poses: Poses, truth: Poses, faces: list[Face], shot: Shot) -> tuple[np.ndarray, ...]:
    """What each pose shows, how a tile's true pose differs from it, and whether it shows a face on edge."""
    if not len(poses):
        return np.empty(0, int), np.empty((0, 7)), np.empty(0, bool)
    cover = sample(shot.covered.astype(np.uint8) * 255, poses, np.vstack([CORNERS * 0.6, STEPS * 0.2]))
    hidden = cover.mean(axis=1) / 255
    labels = np.select([hidden > 0.55, hidden > 0.2], [COVERED, SKIP], NOTHING)
    on_edge = sample(shot.flanks.astype(np.uint8) * 255, poses, STEPS * 0.15).min(axis=1) > 127
    if not faces:
        return labels, np.zeros((len(poses), 7)), on_edge
    offsets = poses.locate(truth.centres)
    nearest = np.linalg.norm(offsets, axis=2).argmin(axis=1)
    offset, change = offsets[np.arange(len(poses)), nearest], inverse(poses.bases) @ truth.bases[nearest]
    warp, turn = distortion(change), 4 * angle(change)
    distance, misfit = np.linalg.norm(offset, axis=1), np.abs(warp).max(axis=1)
    too_flat = truth.depths[nearest] < LEAST_DEPTH
    for index in np.flatnonzero((distance < FAR) & (misfit < 0.7)):
        face = faces[nearest[index]]
        assert face.piece.tile
        on_edge[index] = face.piece.standing
        if too_flat[index] or distance[index] > NEAR or misfit[index] > 0.45:
            labels[index] = SKIP
        elif face.visible >= 0.75:
            labels[index] = list(Shape).index(face.piece.tile.shape)
        else:
            labels[index] = COVERED if face.visible < 0.6 else SKIP
    return labels, np.column_stack([offset, warp, np.cos(turn), np.sin(turn)]), on_edge


def _inks(
    scene: Scene, pyramid: Pyramid, truth: Poses, faces: list[Face], number: int, rng: Generator
) -> Examples:
    shown = np.array([face.visible > 0.9 for face in faces], bool) & (truth.depths > LEAST_DEPTH)
    colors = np.array([list(Color).index(face.piece.tile.color) for face in faces if face.piece.tile], int)[
        shown
    ]
    colors[colors == list(Color).index(Color.PURPLE)] += scene.edition.white
    poses = truth[shown]
    poses = Poses(
        poses.centres + rng.normal(0, 0.025, (len(poses), 2)) * poses.sizes[:, None],
        poses.bases * rng.normal(1, 0.05, (len(poses), 1, 1)),
    )
    return {"inks": inks.measure(pyramid, poses), "colors": colors, "scenes": np.full(len(colors), number)}
