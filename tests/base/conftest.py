import pytest

from model_server import model_server


@pytest.fixture
def server(monkeypatch):
    with model_server(monkeypatch) as server:
        yield server
