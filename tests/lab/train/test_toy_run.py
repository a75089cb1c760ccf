"""`qwirkle train` from end to end, at toy size."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import sample_images
from cli.main import main
from lab.benchmark.reading import labelled_photos, measure
from vision.read.model import LAYERS_FILE, NETWORK_FILE, Model


def test_a_toy_run_gives_a_model_that_reads_most_of_the_sample_board(tmp_path):
    for package in ("torch", "onnx"):
        pytest.importorskip(package, reason=f"only the extra `train` installs {package}")
    words = ["train", str(tmp_path), "--scenes", "48", "--rounds", "40"]
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert {path.name for path in tmp_path.iterdir()} == {LAYERS_FILE, NETWORK_FILE}

    tally = measure(labelled_photos(Path(sample_images.__file__).parent), Model(tmp_path))
    assert tally.right > tally.tiles / 2 > 0  # guessing would get one in 36
