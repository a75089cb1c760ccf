"""The scikit-learn half of the model: shape, pose, colour and presence, each stored as plain arrays."""

import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier

from lab.train.ink_augmentation import augment_inks
from lab.train.patch_examples import Examples
from lab.train.search_examples import NO_TILE
from scorer.messages import Message, Refusal
from vision.read.inks import INKS
from vision.read.model import COVERED, FEATURES_VERSION, LAYERS_FILE, NOTHING, VERSION_KEY

Layers = dict[str, np.ndarray]

AUGMENTATIONS = 8  # variants made of each scene's inks
COLOR_EPOCHS, PICTURE_EPOCHS = 16, 25
MEMBERS = 4  # perceptrons that weigh the picture; each is sure of other mistakes
# Weight decay. Few scenes mislead, and those must not be learnt by heart.
COLOR_DECAY, PICTURE_DECAY = 0.02, 0.3
# The network is less reliable on real photos than on rendered ones, so half of its verdicts are blurred by
# this much, in units of the first of `surroundings.clues`.
WAVERING = 0.6


def save_layers(folder: Path, layers: Layers) -> None:
    np.savez(folder / LAYERS_FILE, allow_pickle=False, **layers, **{VERSION_KEY: np.array(FEATURES_VERSION)})


def fit_shape_and_pose(features: np.ndarray, examples: Examples) -> Layers:
    """The examples must be new to the network. Only then is a probability of 0.9 right nine times in ten."""
    _require_classes(examples["labels"], COVERED + 1)
    shape = LogisticRegression(C=0.1, max_iter=300).fit(features, examples["labels"])
    tiles = examples["labels"] < NOTHING
    pose = Ridge().fit(features[tiles], examples["poses"][tiles])
    edge = LogisticRegression(C=0.1, max_iter=300).fit(features, examples["on_edge"])
    heads = {"shape": shape, "pose": pose, "edge": edge}
    return {f"{name}.0": _layer(head.coef_.T, head.intercept_) for name, head in heads.items()}


def fit_color(examples: Examples, seed: int) -> Layers:
    _require_classes(examples["colors"], INKS)
    rng = np.random.default_rng(seed)
    starts = np.flatnonzero(np.diff(examples["scenes"])) + 1
    scenes = zip(np.split(examples["inks"], starts), np.split(examples["colors"], starts), strict=True)
    rows = [augment_inks(measured, colors, rng) for measured, colors in scenes for _ in range(AUGMENTATIONS)]
    inputs, labels = (np.concatenate(column) for column in zip(*rows, strict=True))
    return _perceptron("color", inputs, labels, (128, 64), COLOR_EPOCHS, COLOR_DECAY, seed)


def fit_picture(finds: Examples, seed: int) -> Layers:
    """The finds must come from scenes that nothing else was fitted to, or the probabilities are too high."""
    _require_classes(finds.get("labels", np.empty(0)), NO_TILE + 1)
    rng, members = np.random.default_rng(seed), []
    for member in range(MEMBERS):
        clues = finds["clues"].copy()
        clues[:, 0] += rng.normal(0, WAVERING, len(clues)) * (rng.random(len(clues)) < 0.5)
        members.append(
            _perceptron(
                "picture", clues, finds["labels"], (48, 24), PICTURE_EPOCHS, PICTURE_DECAY, seed + member
            )
        )
    return _averaged(members)


def _require_classes(labels: np.ndarray, count: int) -> None:
    """A classifier has an output only for each class that it saw, and the reader expects all of them."""
    if len(np.unique(labels)) < count:
        raise Refusal(Message("The scenes do not show all that the model must learn. Train on more of them."))


def _averaged(members: list[Layers]) -> Layers:
    """Perceptrons of three layers side by side, as one that gives the mean of their scores."""
    names = list(members[0])
    first, middle, last = (np.array([member[name] for member in members]) for name in names)
    apart = np.block(
        [[one * (row == column) for column in range(len(members))] for row, one in enumerate(middle[:, :-1])]
    )
    layers = (
        np.hstack(list(first)),
        _layer(apart, middle[:, -1].ravel()),
        _layer(np.vstack(list(last[:, :-1])) / len(members), last[:, -1].mean(axis=0)),
    )
    return dict(zip(names, layers, strict=True))


def _perceptron(
    name: str,
    inputs: np.ndarray,
    labels: np.ndarray,
    widths: tuple[int, ...],
    epochs: int,
    decay: float,
    seed: int,
) -> Layers:
    model = MLPClassifier(
        widths, alpha=decay, batch_size=min(512, len(labels)), max_iter=epochs, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it stops early on purpose
        model.fit(inputs, labels)
        model.set_params(solver="sgd", learning_rate_init=0.002, max_iter=2, warm_start=True)
        model.fit(inputs, labels)  # small steps at the end, so that the last batches leave no mark
    pairs = enumerate(zip(model.coefs_, model.intercepts_, strict=True))
    return {f"{name}.{depth}": _layer(*pair) for depth, pair in pairs}


def _layer(weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    return np.vstack([weights, biases]).astype(np.float32)
