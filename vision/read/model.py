"""The trained model: a small network describes a patch, and scikit-learn's weights say what it shows."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from scorer.tiles import Shape
from vision.geometry.poses import NO_POSES, Poses, distorted, rotation
from vision.read import inks
from vision.read.patches import FOLDED, Pyramid, cut, folded, pose_facts, prepare

WEIGHTS = Path(__file__).parents[1] / "weights"
NETWORK_FILE, LAYERS_FILE = "network.onnx", "layers.npz"
# Raise this whenever the numbers that the model is given change their meaning (in `patches`, `inks` or
# `surroundings`), and train again. The weights store the version that they were fitted to, under VERSION_KEY.
FEATURES_VERSION = 1
VERSION_KEY = "features_version"
NOTHING, COVERED = len(Shape), len(Shape) + 1  # the classes after the six shapes
CHUNK = 64  # patches; more no longer fit the processor's cache
BATCH = 4  # patches; always this many, because the network plans its work anew for each other number
BATCH_SHAPE = (BATCH, *FOLDED)
MOST_CORRECTION = 0.6  # to a pose, as `distortion` measures it; a patch of no tile may ask for any

Multiply = Callable[[np.ndarray, np.ndarray], np.ndarray]  # the product of two matrices


class StaleWeights(Exception):
    """The weights were fitted to other features than this code computes, and would misread in silence."""


@dataclass(frozen=True)
class Predictions:
    """The model's predictions for n patches."""

    poses: Poses  # of the tile in each, if there is one
    odds: np.ndarray  # (n, 8): the shapes, NOTHING and COVERED
    aligned: np.ndarray  # (n,) from 0 to 1: how clearly the direction of the tile's edges shows
    on_edge: np.ndarray  # (n,) the probability that it shows a standing tile, or the flank of a cube

    def __len__(self) -> int:
        return len(self.odds)

    def __getitem__(self, chosen: Any) -> "Predictions":
        return Predictions(self.poses[chosen], self.odds[chosen], self.aligned[chosen], self.on_edge[chosen])

    def __add__(self, other: "Predictions") -> "Predictions":
        return Predictions(
            self.poses + other.poses,
            np.concatenate([self.odds, other.odds]),
            np.concatenate([self.aligned, other.aligned]),
            np.concatenate([self.on_edge, other.on_edge]),
        )

    def with_odds(self, odds: np.ndarray) -> "Predictions":
        return Predictions(self.poses, odds / odds.sum(axis=1, keepdims=True), self.aligned, self.on_edge)

    @cached_property
    def presence(self) -> np.ndarray:
        return self.odds[:, :NOTHING].sum(axis=1)

    @cached_property
    def certainty(self) -> np.ndarray:
        """The probability that there is a tile, and that its likeliest shape is right."""
        return self.odds[:, :NOTHING].max(axis=1)


NO_PREDICTIONS = Predictions(NO_POSES, np.empty((0, COVERED + 1)), np.empty(0), np.empty(0))


class Model:
    def __init__(self, folder: Path = WEIGHTS, multiply: Multiply = np.matmul) -> None:
        self._multiply = multiply
        self._network = cv2.dnn.readNetFromONNX(np.fromfile(folder / NETWORK_FILE, np.uint8))
        self._busy = threading.Lock()  # a network holds its input between two calls
        with np.load(folder / LAYERS_FILE) as stored:
            self._layers = dict(stored)
        if (version := self._layers.pop(VERSION_KEY, "none")) != FEATURES_VERSION:
            raise StaleWeights(
                f"The weights in {folder} name version {version} of the features, but this code computes "
                f"version {FEATURES_VERSION}. Train them again: qwirkle train {folder}"
            )

    def look(self, pyramid: Pyramid, poses: Poses, on_grid: bool) -> Predictions:
        if not len(poses):
            return NO_PREDICTIONS
        features = self.features(cut(pyramid, poses), pose_facts(poses, on_grid))
        change = self._run("pose", features).astype(float)
        cosine, sine = change[:, 5:].T
        centres = poses.centres + (poses.bases @ change[:, :2, None])[..., 0]
        bases = (
            poses.bases
            @ distorted(change[:, 2:5].clip(-MOST_CORRECTION, MOST_CORRECTION))
            @ rotation(np.arctan2(sine, cosine) / 4)
        )
        on_edge = logistic(self._run("edge", features)[:, 0])
        return Predictions(
            Poses(centres, bases).upright(), self.classify(features), np.hypot(cosine, sine), on_edge
        )

    def features(self, patches: np.ndarray, facts: np.ndarray) -> np.ndarray:
        described = np.empty((len(patches), len(self._layers["mix.0"]) - 1), np.float32)
        for start in range(0, len(patches), CHUNK):
            some = slice(start, start + CHUNK)
            tones, known = prepare(patches[some], facts[some])
            np.concatenate([self._convolved(folded(tones)), known], axis=1, out=described[some])
        return np.maximum(self._run("mix", described), 0)

    def classify(self, features: np.ndarray) -> np.ndarray:
        return softmax(self._run("shape", features))

    def colors(self, measured: np.ndarray, known: np.ndarray) -> np.ndarray:
        """(n, inks.INKS) probabilities for all tiles of one picture; the arguments are `inks.describe`'s."""
        return softmax(self._run("color", inks.describe(measured, known)))

    def weigh(self, clues: np.ndarray) -> np.ndarray:
        """(n, 3) probabilities from `surroundings.clues`: a tile that lies, one that stands, and none."""
        return softmax(self._run("picture", clues))

    def _convolved(self, tones: np.ndarray) -> np.ndarray:
        described = []
        with self._busy:
            for start in range(0, len(tones), BATCH):
                batch = tones[start : start + BATCH]
                self._network.setInput(batch if len(batch) == BATCH else np.resize(batch, BATCH_SHAPE))
                described.append(self._network.forward().copy())
        return np.concatenate(described)[: len(tones)]

    def _run(self, name: str, values: np.ndarray) -> np.ndarray:
        """A stack of dense layers, rectified between them."""
        depth = 0
        while (weights := self._layers.get(f"{name}.{depth}")) is not None:
            values = self._multiply(np.maximum(values, 0) if depth else values, weights[:-1]) + weights[-1]
            depth += 1
        return values


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def logistic(scores: np.ndarray) -> np.ndarray:
    return 0.5 + np.tanh(scores / 2) / 2


@cache
def load_model(multiply: Multiply = np.matmul) -> Model:
    # Once glibc has seen a block this large, it keeps a frame's buffers for the next frame, and does not
    # hand them back to the system in between. The block is never touched, so it costs no memory.
    np.empty(24 * 2**20, np.uint8)
    return Model(multiply=multiply)
