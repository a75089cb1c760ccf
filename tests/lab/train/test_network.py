import numpy as np
import pytest

from lab.train.classifiers import save_layers
from lab.train.patch_examples import shard
from vision.read.model import NETWORK_FILE, Model
from vision.read.patches import prepare

torch = pytest.importorskip("torch", reason="only the extra `train` installs PyTorch")

from lab.train.network import CLASSES, export, train_network  # noqa: E402
from lab.train.optimizer import Muon  # noqa: E402


def test_muon_steps_as_far_where_the_slope_is_slight_as_where_it_is_steep():
    weights = torch.zeros(3, 3, requires_grad=True)
    optimizer = Muon([weights], weight_decay=0)
    optimizer.param_groups[0]["lr"] = 1
    weights.grad = torch.diag(torch.tensor([100.0, -10.0, 1.0]))
    optimizer.step()
    steps = weights.detach().diagonal()
    assert steps.sign().tolist() == [-1, 1, -1]
    assert steps.abs().max() < 2 * steps.abs().min()


def test_a_trained_network_has_learnt_and_reads_the_same_once_exported(tmp_path):
    examples = shard(seed=77, numbers=range(24))
    network = train_network(examples, rounds=60, seed=0, advance=lambda _: None)
    save_layers(tmp_path, export(network, tmp_path / NETWORK_FILE))
    patches, facts = examples["patches"], examples["facts"]
    with torch.no_grad():
        scores = network(*map(torch.from_numpy, prepare(patches, facts)))
        exported = network.head(torch.from_numpy(Model(tmp_path).features(patches, facts)))
    assert torch.allclose(scores, exported, atol=1e-3)
    assert np.mean(scores[:, :CLASSES].argmax(dim=1).numpy() == examples["labels"]) > 0.8
