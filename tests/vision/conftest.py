import pytest

from vision.read.model import load_model


@pytest.fixture(scope="session")
def model():
    return load_model()
