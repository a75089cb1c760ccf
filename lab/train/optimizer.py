"""Muon (Jordan and others, 2024): momentum whose step is equally long in every direction of a layer.

PyTorch's own takes no convolutions, and works in a number format that most processors lack.
"""

from collections.abc import Iterable
from typing import Any

import torch

MOMENTUM = 0.95
QUINTIC = (3.4445, -4.775, 2.0315)  # published with it; five passes bring every singular value near 1


class Muon(torch.optim.Optimizer):
    """For weights with two or more axes. Its steps are about as large as AdamW's at the same rate."""

    def __init__(self, weights: Iterable[torch.Tensor], weight_decay: float) -> None:
        super().__init__(weights, {"lr": 0.0, "momentum": MOMENTUM, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weights in group["params"]:
                drift = self.state[weights].setdefault("drift", torch.zeros_like(weights))
                drift.lerp_(weights.grad, 1 - group["momentum"])
                step = _evened(weights.grad.lerp(drift, group["momentum"]).flatten(1))
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.sub_(step.view(weights.shape), alpha=0.2 * group["lr"] * max(step.shape) ** 0.5)


def _evened(matrix: torch.Tensor) -> torch.Tensor:
    """The same directions, each with a length near 1."""
    first, third, fifth = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = first * matrix + (third * square + fifth * square @ square) @ matrix
    return matrix
