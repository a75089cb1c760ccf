"""run.py, and what a plain installation says about the parts that it lacks."""

import sys

import pytest
from click.testing import CliRunner

import run
from cli.main import main

NO_WHEEL = """\
ERROR: Could not find a version that satisfies the requirement opencv-python-headless>=4.10.0.84 (from \
qwirkle-companion) (from versions: none)
ERROR: No matching distribution found for opencv-python-headless>=4.10.0.84
"""
OTHER_FAILURES = {
    "offline at once": "ERROR: No matching distribution found for hatchling\n",
    "offline later": f"WARNING: Retrying (Retry(total=0)) after connection broken\n{NO_WHEEL}",
    "a full disk": "ERROR: Could not install packages due to an OSError: No space left on device\n",
}


def test_a_missing_wheel_is_one_sentence():
    said = run.why_not_installed(NO_WHEEL)
    assert said.startswith("This cannot be installed here, because opencv-python-headless has no ready-made")
    assert ("\n" in said, ". " in said) == (False, False)


@pytest.mark.parametrize("complaint", OTHER_FAILURES.values(), ids=OTHER_FAILURES)
def test_any_other_failure_keeps_pips_own_words(complaint):
    assert run.why_not_installed(complaint).startswith(complaint)


def test_the_benchmark_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    monkeypatch.delitem(sys.modules, "lab.benchmark.camera", raising=False)
    result = CliRunner().invoke(main, ["benchmark", "--only", "camera"])
    assert (result.exit_code, 'pip install ".[benchmark]"' in result.stderr) == (1, True)
