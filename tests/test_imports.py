"""Imports point one way: between the packages, and between the folders of `web`."""

import ast
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# From the top down. A module may import its own part, and the parts of lower rows.
LAYERS = {
    "packages": [["lab"], ["cli"], ["web"], ["vision"], ["scorer"]],
    "web": [
        ["web.host", "web.phone"],
        ["web.app", "web.hosting"],
        ["web.routes"],
        ["web.pages", "web.following"],
        ["web.games"],
    ],
    "web.games": [
        ["web.games.service"],
        ["web.games.commands", "web.games.history", "web.games.persistence"],
        ["web.games.transfer"],
        ["web.games.store"],
    ],
}


@cache
def imports():
    """Each module with each name that it imports, also within a function or only for types."""
    found = []
    for path in (path for (package,) in LAYERS["packages"] for path in (ROOT / package).rglob("*.py")):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found += [(module, alias.name) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{module} has a relative import"
                found += [(module, f"{node.module}.{alias.name}") for alias in node.names]
    return found


def within(name, *parts):
    return any(f"{name}.".startswith(f"{part}.") for part in parts)


@pytest.mark.parametrize("rows", LAYERS.values(), ids=LAYERS)
def test_no_import_runs_upward_or_sideways(rows):
    wrong = [
        (module, name)
        for depth, row in enumerate(rows)
        for part in row
        for module, name in imports()
        if within(module, part) and not within(name, part)
        if any(within(name, *other) for other in rows[: depth + 1])
    ]
    assert wrong == []


def test_every_part_of_web_has_its_layer():
    parts = [part for row in LAYERS["web"] for part in row]
    assert {
        module for module, _ in imports() if within(module, "web") and not within(module, *parts)
    } == set()


def test_only_the_store_uses_sqlite():
    users = {module for module, name in imports() if within(name, "sqlite3")}
    assert users and all(within(module, "web.games.store") for module in users)


def test_pages_are_not_handed_what_holds_the_true_points():
    unmasked = ("web.games.service", "web.games.state", "web.games.history", "web.games.store.Store")
    assert [
        (one, name) for one, name in imports() if within(one, "web.pages") and within(name, *unmasked)
    ] == []
