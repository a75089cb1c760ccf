"""The whole of training, from a seed to the files in `vision/weights`."""

import shutil
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.train import patch_examples, search_examples
from lab.train.classifiers import fit_color, fit_picture, fit_shape_and_pose, save_layers
from lab.train.network import export, train_network
from lab.train.patch_examples import Examples, joined
from vision.read.model import LAYERS_FILE, NETWORK_FILE, Model

SHARD = 50  # scenes that one process renders at a time; a small run has smaller shards, and at least four
HELD_BACK = 0.08  # share of the scenes that the network never sees
# Further scenes, as a share of those, in which the finished network looks for tiles.
SEARCHED = {
    search_examples.misleading_scene: 0.35,
    search_examples.opening_scene: 0.15,
    search_examples.fronts_scene: 0.15,
}

Advance = Callable[[float], None]  # is told what share of the work each step has done


def train(folder: Path, seed: int, scenes: int, rounds: int, advance: Advance) -> None:
    """Writes to `folder` only at the end, so that a run that is stopped leaves the model there whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        _train_in(Path(scratch), seed, scenes, rounds, advance)
        for name in (NETWORK_FILE, LAYERS_FILE):
            shutil.copyfile(Path(scratch) / name, folder / name)


def _train_in(folder: Path, seed: int, scenes: int, rounds: int, advance: Advance) -> None:
    parts = _in_shards(partial(patch_examples.shard, seed), scenes, lambda share: advance(0.2 * share))
    split = max(1, round(HELD_BACK * len(parts)))
    held_back, patches = joined(parts[:split]), joined(parts[split:])

    network = train_network(patches, rounds, seed, lambda share: advance(0.6 * share))
    layers = export(network, folder / NETWORK_FILE)
    save_layers(folder, layers)
    features = Model(folder).features(held_back["patches"], held_back["facts"])
    layers |= fit_shape_and_pose(features, held_back) | fit_color(patches, seed)
    save_layers(folder, layers)
    advance(0.05)

    found = []
    for kind, portion in SEARCHED.items():
        work = partial(search_examples.shard, kind, folder, seed)
        found += _in_shards(work, round(portion * scenes), lambda share: advance(0.05 * share))
    save_layers(folder, layers | fit_picture(joined(found), seed))


def _in_shards(work: Callable[[range], Examples], scenes: int, advance: Advance) -> list[Examples]:
    size = min(SHARD, scenes // 4)
    shards = [range(start, min(start + size, scenes)) for start in range(0, scenes, size)]
    parts = []
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for part in pool.map(work, shards):
            parts.append(part)
            advance(1 / len(shards))
    return parts
