from contextlib import closing
from functools import partial

import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache

from vision.read.model import load_model
from web.games.service import Games
from web.games.store import Store
from web.host.server import networked_app


@pytest.fixture(scope="session", autouse=True)
def templates_compiled_once(tmp_path_factory):
    """Each test makes an app of its own, and would spend most of its time compiling the same templates."""
    compiled = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    environment = staticmethod(partial(Flask.jinja_environment, bytecode_cache=compiled))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_environment", environment)
        yield


@pytest.fixture(scope="session")
def model():
    return load_model()


@pytest.fixture
def games(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        yield Games(store)


@pytest.fixture
def client(games):
    return networked_app(games).test_client()
