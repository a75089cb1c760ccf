from contextlib import closing

import pytest

from web.app import create_app
from web.games.service import Games
from web.games.store import Store


@pytest.fixture
def games(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        yield Games(store)


@pytest.fixture
def client(games):
    return create_app(games).test_client()
