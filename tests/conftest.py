from contextlib import closing

import pytest

from vision.read.model import load_model
from web.games.service import Games
from web.games.store import Store
from web.host.server import networked_app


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
