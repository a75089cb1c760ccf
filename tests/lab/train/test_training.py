import numpy as np
import pytest

from lab.train import search_examples
from lab.train.classifiers import fit_color, fit_picture, fit_shape_and_pose, save_layers
from lab.train.patch_examples import joined, scene_examples, shard
from scorer.messages import Refusal
from vision.read import inks
from vision.read.model import NOTHING, WEIGHTS, Model


@pytest.fixture(scope="module")
def examples():
    return shard(seed=77, numbers=range(24))


def test_a_seed_gives_the_same_examples():
    one, again, other = (scene_examples(seed, 0)["patches"] for seed in (1, 1, 2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


def test_the_shipped_model_agrees_with_the_labels_of_scenes_it_never_saw(examples, model):
    named = model.classify(model.features(examples["patches"], examples["facts"])).argmax(axis=1)
    assert np.mean(np.minimum(named, NOTHING) == np.minimum(examples["labels"], NOTHING)) > 0.96


def test_fitted_classifiers_work_as_stored_arrays_on_scenes_they_never_saw(examples, model, tmp_path):
    features = model.features(examples["patches"], examples["facts"])
    save_layers(tmp_path, fit_shape_and_pose(features, examples) | fit_color(examples, seed=0))
    (tmp_path / "network.onnx").write_bytes((WEIGHTS / "network.onnx").read_bytes())
    fitted, unseen = Model(tmp_path), shard(seed=78, numbers=range(12))

    shapes = fitted.classify(model.features(unseen["patches"], unseen["facts"])).argmax(axis=1)
    assert np.mean(shapes == unseen["labels"]) > 0.94

    pictures = [unseen["inks"][unseen["scenes"] == scene] for scene in np.unique(unseen["scenes"])]
    colors = np.vstack([fitted.colors(one, np.full(len(one), inks.UNKNOWN)) for one in pictures])
    assert np.mean(colors.argmax(axis=1) == unseen["colors"]) > 0.85


def test_scenes_that_lack_a_class_are_refused(examples):
    with pytest.raises(Refusal, match="Train on more"):
        fit_color({**examples, "colors": examples["colors"].clip(0, inks.INKS - 2)}, seed=0)
    with pytest.raises(Refusal, match="Train on more"):
        fit_picture(joined([{}, {}]), seed=0)


def test_the_shipped_model_knows_more_from_the_whole_picture_than_from_a_patch(model):
    found = search_examples.shard(search_examples.misleading_scene, WEIGHTS, seed=79, numbers=range(30))
    tiles, by_patch = found["labels"] != search_examples.NO_TILE, found["clues"][:, 0] > 0
    by_picture = model.weigh(found["clues"]).argmax(axis=1) != search_examples.NO_TILE
    assert np.sum(by_picture != tiles) < np.sum(by_patch != tiles)
    assert fit_picture(found, seed=0)["picture.0"].shape[0] == found["clues"].shape[1] + 1
