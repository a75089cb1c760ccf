"""The whole of training, from a seed to the files in `vision/weights`."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from lab.train import patch_examples, search_examples
from lab.train.classifiers import Layers, fit_color, fit_picture, fit_shape_and_pose
from lab.train.network import export, train_network
from lab.train.patch_examples import Examples, joined
from vision.read.model import LAYERS_FILE, NETWORK_FILE, Model

SHARD = 50  # scenes
HELD_BACK = 0.08  # share of the scenes that the network never sees
# Further scenes, as a share of those, in which the finished network looks for tiles.
SEARCHED = {
    search_examples.misleading_scene: 0.35,
    search_examples.opening_scene: 0.15,
    search_examples.fronts_scene: 0.15,
}

Advance = Callable[[float], None]  # is told what share of the work each step has done


def train(folder: Path, seed: int, scenes: int, rounds: int, advance: Advance) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # sums in a fixed order, so that a seed gives one model
    parts = _in_shards(partial(patch_examples.shard, seed), scenes, lambda share: advance(0.2 * share))
    split = max(1, round(HELD_BACK * len(parts)))
    held_back, patches = joined(parts[:split]), joined(parts[split:])

    network = train_network(patches, rounds, seed, lambda share: advance(0.6 * share))
    layers = _saved(folder, export(network, folder / NETWORK_FILE))
    features = Model(folder).features(held_back["patches"], held_back["facts"])
    layers = _saved(folder, layers | fit_shape_and_pose(features, held_back) | fit_color(patches, seed))
    advance(0.05)

    found = []
    for kind, portion in SEARCHED.items():
        work = partial(search_examples.shard, kind, folder, seed)
        found += _in_shards(work, round(portion * scenes), lambda share: advance(0.05 * share))
    _saved(folder, layers | fit_picture(joined(found), seed))


def _in_shards(work: Callable[[range], Examples], scenes: int, advance: Advance) -> list[Examples]:
    shards = [range(start, min(start + SHARD, scenes)) for start in range(0, scenes, SHARD)]
    parts = []
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for part in pool.map(work, shards):
            parts.append(part)
            advance(1 / len(shards))
    return parts


def _saved(folder: Path, layers: Layers) -> Layers:
    np.savez(folder / LAYERS_FILE, allow_pickle=False, **layers)
    return layers
