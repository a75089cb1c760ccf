"""The scikit-learn half of the model: shape, pose and colour, each stored as plain arrays."""

import warnings

import numpy as np
from numpy.random import Generator
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier

from vision.read import inks
from vision.read.model import NOTHING
from vision.train.examples import Examples

Layers = dict[str, np.ndarray]

RETAKES = 8  # pictures made of each scene's inks
COLOR_EPOCHS = 16


def fit_shape_and_pose(features: np.ndarray, examples: Examples) -> Layers:
    """Give it scenes that the network has not seen: then a probability of 0.9 is right nine times in ten."""
    shape = LogisticRegression(C=0.1, max_iter=300).fit(features, examples["labels"])
    tiles = examples["labels"] < NOTHING
    pose = Ridge().fit(features[tiles], examples["poses"][tiles])
    return _layers("shape", [shape.coef_.T], [shape.intercept_]) | _layers(
        "pose", [pose.coef_.T], [pose.intercept_]
    )


def fit_color(examples: Examples, seed: int) -> Layers:
    rng = np.random.default_rng(seed)
    starts = np.flatnonzero(np.diff(examples["scenes"])) + 1
    scenes = zip(np.split(examples["inks"], starts), np.split(examples["colors"], starts), strict=True)
    rows = [_retake(measured, colors, rng) for measured, colors in scenes for _ in range(RETAKES)]
    inputs, labels = (np.concatenate(column) for column in zip(*rows, strict=True))
    model = MLPClassifier((128, 64), alpha=0.02, batch_size=512, max_iter=COLOR_EPOCHS, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early on purpose
        model.fit(inputs, labels)
        model.set_params(solver="sgd", learning_rate_init=0.002, max_iter=2, warm_start=True).fit(
            inputs, labels
        )
    return _layers("color", model.coefs_, model.intercepts_)


def _retake(measured: np.ndarray, colors: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Some of a scene's tiles under another white balance; half the time, most are known as in a game."""
    chosen = rng.permutation(len(colors))[: rng.integers(1, 8) if rng.random() < 0.3 else None]
    measured, colors = measured[chosen], colors[chosen]
    measured = _glinting(measured, rng)
    balance = np.tile(np.exp(rng.normal(0, 0.035, 3) + rng.normal(0, 0.08)), 3)
    known = np.where(rng.random(len(colors)) < rng.choice([0, rng.uniform(0.3, 1)]), colors, inks.UNKNOWN)
    return inks.describe(np.minimum(measured * balance, 255), known)[:20], colors[:20]


def _glinting(measured: np.ndarray, rng: Generator) -> np.ndarray:
    """Stray light on some tiles. It adds in linear light, and seldom to ink and black alike."""
    count, bright = len(measured), measured[:, 6:] / (measured[:, 6:].max(axis=1, keepdims=True) + 1)
    lamp = (0.5 + 0.5 * bright) * np.percentile(measured[:, :3].max(axis=1), 75)
    on_ink = rng.uniform(0, 0.7, count) * (rng.random(count) < 0.08)
    on_black = on_ink * rng.uniform(0.3, 1.1, count) + rng.uniform(0, 0.3, count) * (rng.random(count) < 0.15)
    ink, black = (
        np.hypot(measured[:, :3], on_ink[:, None] * lamp),
        np.hypot(measured[:, 3:6], on_black[:, None] * lamp),
    )
    return np.column_stack([ink, black, measured[:, 6:]])


def _layers(name: str, weights: list[np.ndarray], biases: list[np.ndarray]) -> Layers:
    pairs = enumerate(zip(weights, biases, strict=True))
    return {f"{name}.{depth}": np.vstack(pair).astype(np.float32) for depth, pair in pairs}
