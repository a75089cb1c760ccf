"""What `qwirkle site` refuses. The site itself is tried in tests/browser."""

import re
import tomllib

import click
import pytest
from click.testing import CliRunner

from cli.main import main
from cli.site.packages import PINS, checked


def test_a_package_with_another_hash_is_refused(tmp_path):
    (tmp_path / "some-one-1.0.tgz").write_bytes(b"abc")
    pinned = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert checked(tmp_path, "@some/one", "1.0", pinned).name == "some-one-1.0.tgz"
    with pytest.raises(click.ClickException, match="not the file that was pinned"):
        checked(tmp_path, "@some/one", "1.0", pinned[::-1])


def test_only_final_releases_are_pinned():
    pins = tomllib.loads(PINS.read_text(encoding="utf-8"))
    versions = [version for pinned in pins.values() for version, _ in pinned.values()]
    assert versions
    assert [one for one in versions if not re.fullmatch(r"[\d.]+(-release\.\d+)?", one)] == []


def test_without_npm_it_says_so(tmp_path):
    result = CliRunner().invoke(main, ["site", str(tmp_path)], env={"PATH": str(tmp_path)})
    assert (result.exit_code, "This needs npm" in result.stderr) == (1, True)


def test_another_site_is_not_overwritten(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    result = CliRunner().invoke(main, ["site", str(tmp_path)])
    assert (result.exit_code, "holds another index.html" in result.stderr) == (1, True)
    assert (tmp_path / "index.html").read_text() == "mine"
