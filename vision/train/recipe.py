"""The whole of training, from a seed to the files in `vision/weights`."""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from vision.read.model import LAYERS_FILE, NETWORK_FILE, Model
from vision.train.classifiers import fit_color, fit_shape_and_pose
from vision.train.examples import Examples, joined, shard
from vision.train.network import export, train_network

SHARD = 50  # scenes
HELD_BACK = 0.08  # share of the scenes that the network never sees


def train(folder: Path, seed: int, scenes: int, rounds: int, advance: Callable[[float], None]) -> None:
    """`advance` is told what share of the work each step has done."""
    folder.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)  # sums in a fixed order, so that a seed gives one model
    shards = [range(start, min(start + SHARD, scenes)) for start in range(0, scenes, SHARD)]
    parts: list[Examples] = []
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for part in pool.map(partial(shard, seed), shards):
            parts.append(part)
            advance(0.25 / len(shards))
    split = max(1, round(HELD_BACK * len(parts)))
    held_back, examples = joined(parts[:split]), joined(parts[split:])

    network = train_network(examples, rounds, seed, lambda share: advance(0.7 * share))
    layers = export(network, folder / NETWORK_FILE)
    np.savez(folder / LAYERS_FILE, allow_pickle=False, **layers)
    features = Model(folder).features(held_back["patches"], held_back["facts"])
    layers |= fit_shape_and_pose(features, held_back) | fit_color(examples, seed)
    np.savez(folder / LAYERS_FILE, allow_pickle=False, **layers)
    advance(0.05)
