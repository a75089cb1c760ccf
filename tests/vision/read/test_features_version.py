"""The weights fit only the features that they were trained on.

`features-N.json` records what version N of the features makes of one invented picture. After raising
FEATURES_VERSION, record the new ones with `python -m tests.vision.read.test_features_version`.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from vision.geometry.grid import NO_GRIDS
from vision.geometry.poses import NO_POSES, PITCH, Poses
from vision.read import inks
from vision.read.model import (
    FEATURES_VERSION,
    LAYERS_FILE,
    NETWORK_FILE,
    VERSION_KEY,
    WEIGHTS,
    Model,
    Predictions,
    StaleWeights,
)
from vision.read.patches import Pyramid, cut, folded, pose_facts, prepare
from vision.read.search import TileSearch
from vision.read.surroundings import clues

RECORD = Path(__file__).with_name(f"features-{FEATURES_VERSION}.json")
# OpenCV's versions round a sampled colour differently. The other features use NumPy alone.
TOLERANCES = {"patches": 0.08, "facts": 0.02, "inks": 1.5, "colors": 0.001, "clues": 0.001}
FINDS, BLOBS = 40, 64


def invented_features():
    """No renderer and no model takes part, so only a change to the features can change these."""
    chance = np.random.RandomState(0)  # unlike `default_rng`, it is the same in every version of NumPy
    y, x = np.mgrid[:400, :400, :1][:2]
    photo = (120 + 100 * np.sin(x / [7, 9, 11]) * np.cos(y / [10, 6, 8])).astype(np.uint8)
    cells = chance.permutation(list(np.ndindex(8, 8))) * PITCH + chance.normal(0, 0.25, (BLOBS, 2))
    sizes = 30 * np.exp(chance.normal(0, 0.3, (BLOBS, 1, 1)))
    poses = Poses(70 + 30 * cells, sizes * (np.eye(2) + chance.normal(0, 0.12, (BLOBS, 2, 2))))
    odds = chance.dirichlet([0.1] * 6 + [0.03] * 2, BLOBS) + 1e-6
    odds /= odds.sum(axis=1, keepdims=True)
    blobs = Predictions(poses, odds, chance.rand(BLOBS), chance.rand(BLOBS))
    palette = np.vstack([chance.uniform(30, 255, (4, 3)), (170, 180, 190)])
    ink = palette[chance.randint(5, size=BLOBS)] * chance.uniform(0.8, 1.2, (BLOBS, 3))
    measured = np.column_stack([ink, chance.uniform(20, 45, (BLOBS, 3)), np.full((BLOBS, 3), 200)])
    outlines = Poses(poses.centres + chance.normal(0, 3, (BLOBS, 2)), poses.bases * 1.1)

    pyramid = Pyramid(photo)
    tones, facts = prepare(cut(pyramid, poses[:1]), pose_facts(poses[:1], on_grid=True))
    searched = TileSearch(blobs[:FINDS], blobs[FINDS:], outlines, NO_POSES, NO_GRIDS, measured)
    return {
        "patches": folded(tones).ravel()[::61],
        "facts": facts.ravel(),
        "inks": inks.measure(pyramid, poses[:3]).ravel(),
        "colors": inks.describe(measured, chance.randint(inks.UNKNOWN, inks.INKS, BLOBS)).mean(axis=0),
        "clues": clues(searched, pyramid).mean(axis=0),
    }


@pytest.mark.parametrize("name", TOLERANCES)
def test_the_features_change_only_with_their_version(name):
    recorded = json.loads(RECORD.read_text())[name]
    assert invented_features()[name].tolist() == pytest.approx(recorded, abs=TOLERANCES[name]), (
        "The model's inputs have changed. Raise FEATURES_VERSION, train again, and record the new features."
    )


@pytest.mark.parametrize(("version", "named"), [({VERSION_KEY: 0}, "0"), ({}, "none")])
def test_weights_of_another_version_are_refused(version, named, tmp_path):
    shutil.copy(WEIGHTS / NETWORK_FILE, tmp_path)
    with np.load(WEIGHTS / LAYERS_FILE) as stored:
        layers = {name: stored[name] for name in stored if name != VERSION_KEY}
    np.savez(tmp_path / LAYERS_FILE, **layers, **version)
    with pytest.raises(
        StaleWeights, match=f"version {named} of .* version {FEATURES_VERSION}.*qwirkle train"
    ):
        Model(tmp_path)


if __name__ == "__main__":
    with RECORD.open("x") as file:  # a version's record is never replaced
        rounded = {name: one.astype(float).round(4).tolist() for name, one in invented_features().items()}
        print(json.dumps(rounded), file=file)
