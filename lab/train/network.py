"""Trains the convolutional network that describes a patch."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from lab.train.optimizer import Muon
from lab.train.patch_examples import Examples
from vision.read.model import COVERED, NOTHING
from vision.read.patches import FOLDED, PATCH, prepare

BATCH = 256
RATE, DECAY = 5e-3, 0.05  # the highest rate of learning, and the decay of the weights
# Most patches are soon mastered. Each round draws a share of all, and prefers those last got wrong.
ROUND_SHARE, EASY = 0.3, 0.08
FACTS, FEATURES, CLASSES, POSE = 6, 96, COVERED + 1, 7
ON_EDGE_WEIGHT = 0.4  # against the loss of naming the shape
# Channels in and out, the kernel's side, and the stride. `cv2.dnn` is slow unless channels come in sixteens.
# The three colours do not, so the first kernels do not overlap, and can run on `folded` patches.
CONVOLUTIONS = ((3, 16, 2, 2), (16, 32, 3, 2), (32, 32, 3, 1), (32, 32, 3, 2), (32, 32, 3, 1))
POSE_WEIGHTS = (6, 6, 6, 6, 6, 1.5, 1.5)  # centre and size err by less than the direction does
MIRRORED_POSE = (-1, 1, 1, 1, -1, 1, -1)
MIRRORED_FACTS = (1, 1, -1, 1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        layers = [
            layer
            for inputs, outputs, side, stride in CONVOLUTIONS
            for layer in (
                nn.Conv2d(inputs, outputs, side, stride, (side - 1) // 2, bias=False),
                nn.BatchNorm2d(outputs),
                nn.ReLU(),
            )
        ]
        self.trunk = nn.Sequential(*layers, nn.Flatten())
        described = CONVOLUTIONS[-1][1] * (PATCH // 8) ** 2
        self.mix = nn.Sequential(
            nn.Linear(described + FACTS, 160), nn.ReLU(), nn.Linear(160, FEATURES), nn.ReLU()
        )
        self.head = nn.Linear(FEATURES, CLASSES + 1 + POSE)  # the one says whether a face is on edge

    def forward(self, tones: torch.Tensor, facts: torch.Tensor) -> torch.Tensor:
        return self.head(self.mix(torch.cat([self.trunk(tones), facts], dim=1)))


def train_network(examples: Examples, rounds: int, seed: int, advance: Callable[[float], None]) -> Network:
    """`advance` is told what share of the work each step has done."""
    torch.set_num_threads(1)  # sums in a fixed order, so that a seed gives one model
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = Network().to(memory_format=torch.channels_last)
    count = len(examples["labels"])
    batches = max(1, int(count * ROUND_SHARE) // BATCH)
    hardness = np.ones(count)
    optimizers = _optimizers(network)
    schedules = [
        torch.optim.lr_scheduler.OneCycleLR(one, RATE, total_steps=rounds * batches, pct_start=0.15)
        for one in optimizers
    ]
    for _ in range(rounds):
        drawn = np.argsort(rng.exponential(size=count) / hardness)[: batches * BATCH]
        for chosen in np.array_split(rng.permutation(drawn), batches):
            tones, facts, labels, on_edge, poses = map(torch.from_numpy, _varied(examples, chosen, rng))
            output = network(tones.contiguous(memory_format=torch.channels_last), facts)
            misses = (output[:, -POSE:] - poses) * torch.tensor(POSE_WEIGHTS) * (labels < NOTHING)[:, None]
            surprise = functional.cross_entropy(output[:, :CLASSES], labels, reduction="none")
            surprise = surprise + ON_EDGE_WEIGHT * functional.binary_cross_entropy_with_logits(
                output[:, CLASSES], on_edge, reduction="none"
            )
            hardness[chosen] = np.clip(20 * surprise.detach().numpy(), EASY, 1)
            loss = surprise.mean() + functional.smooth_l1_loss(misses, torch.zeros_like(misses), beta=0.5)
            network.zero_grad()
            loss.backward()
            for one in (*optimizers, *schedules):
                one.step()
            advance(1 / (rounds * batches))
    return network.eval().to(memory_format=torch.contiguous_format)


def _optimizers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the layers between the first and the last, and AdamW for all else."""
    inner = [weights for weights in network.parameters() if weights.ndim > 1][1:-1]
    others = [weights for weights in network.parameters() if not any(weights is one for one in inner)]
    return [Muon(inner, DECAY), torch.optim.AdamW(others, weight_decay=DECAY)]


def _varied(examples: Examples, chosen: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """A batch with half its patches mirrored, and all of them in a slightly different light."""
    patches, facts, poses = (examples[name][chosen] for name in ("patches", "facts", "poses"))
    half = len(chosen) // 2
    patches[:half] = patches[:half, :, ::-1]
    facts[:half] *= MIRRORED_FACTS
    poses[:half] *= MIRRORED_POSE
    patches[::8] = patches[::8][..., rng.permutation(3)]
    tones, facts = prepare(patches, facts)
    tones *= rng.normal(1, 0.06, (len(chosen), 3, 1, 1)).astype(np.float32)
    tones += rng.normal(0, 0.08, (len(chosen), 3, 1, 1)).astype(np.float32)
    return tones, facts, examples["labels"][chosen], examples["on_edge"][chosen].astype(np.float32), poses


def export(network: Network, path: Path) -> dict[str, np.ndarray]:
    """Writes the convolutions for `cv2.dnn`, and returns the dense layers after them as arrays."""
    first, *others = network.trunk
    on_folded = nn.Conv2d(FOLDED[0], first.out_channels, 1, bias=False)
    on_folded.weight.data = first.weight.detach().reshape(on_folded.weight.shape)
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        torch.onnx.export(
            nn.Sequential(on_folded, *others).eval(),
            (torch.zeros(1, *FOLDED),),
            str(path),
            dynamo=False,
            input_names=["patches"],
            dynamic_axes={"patches": {0: "count"}},
        )
    return {
        f"mix.{depth}": torch.vstack([layer.weight.T, layer.bias]).detach().numpy()
        for depth, layer in enumerate(network.mix[::2])
    }
