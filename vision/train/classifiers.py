"""The scikit-learn half of the model: shape, pose, colour and presence, each stored as plain arrays."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier

from vision.read.model import NOTHING
from vision.train.examples import Examples
from vision.train.retakes import retake

Layers = dict[str, np.ndarray]

RETAKES = 8  # pictures made of each scene's inks
COLOR_EPOCHS, PICTURE_EPOCHS = 16, 40
# The network is less reliable on real photos than on rendered ones, so half of its verdicts are blurred by
# this much, in units of the first of `surroundings.clues`.
WAVERING = 0.6


def fit_shape_and_pose(features: np.ndarray, examples: Examples) -> Layers:
    """Give it scenes that the network has not seen: then a probability of 0.9 is right nine times in ten."""
    shape = LogisticRegression(C=0.1, max_iter=300).fit(features, examples["labels"])
    tiles = examples["labels"] < NOTHING
    pose = Ridge().fit(features[tiles], examples["poses"][tiles])
    edge = LogisticRegression(C=0.1, max_iter=300).fit(features, examples["on_edge"])
    heads = {"shape": shape, "pose": pose, "edge": edge}
    return {f"{name}.0": _layer(head.coef_.T, head.intercept_) for name, head in heads.items()}


def fit_color(examples: Examples, seed: int) -> Layers:
    rng = np.random.default_rng(seed)
    starts = np.flatnonzero(np.diff(examples["scenes"])) + 1
    scenes = zip(np.split(examples["inks"], starts), np.split(examples["colors"], starts), strict=True)
    rows = [retake(measured, colors, rng) for measured, colors in scenes for _ in range(RETAKES)]
    inputs, labels = (np.concatenate(column) for column in zip(*rows, strict=True))
    return _perceptron("color", inputs, labels, (128, 64), COLOR_EPOCHS, seed)


def fit_picture(finds: Examples, seed: int) -> Layers:
    """Give it finds from scenes that nothing else has seen, so that its probabilities hold on new ones."""
    rng, clues = np.random.default_rng(seed), finds["clues"].copy()
    clues[:, 0] += rng.normal(0, WAVERING, len(clues)) * (rng.random(len(clues)) < 0.5)
    return _perceptron("picture", clues, finds["labels"], (48, 24), PICTURE_EPOCHS, seed)


def _perceptron(
    name: str, inputs: np.ndarray, labels: np.ndarray, widths: tuple[int, ...], epochs: int, seed: int
) -> Layers:
    model = MLPClassifier(
        widths, alpha=0.02, batch_size=min(512, len(labels)), max_iter=epochs, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early on purpose
        model.fit(inputs, labels)
        model.set_params(solver="sgd", learning_rate_init=0.002, max_iter=2, warm_start=True)
        model.fit(inputs, labels)  # small steps at the end, so that the last batches leave no mark
    pairs = enumerate(zip(model.coefs_, model.intercepts_, strict=True))
    return {f"{name}.{depth}": _layer(*pair) for depth, pair in pairs}


def _layer(weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    return np.vstack([weights, biases]).astype(np.float32)
