import json
import lzma

import pytest
import stamina

from parts_server import serving


@pytest.fixture
def service(monkeypatch, tmp_path):
    """Both live services, on loopback, with an empty cache and no waiting between attempts."""
    with (
        serving(monkeypatch, tmp_path / "home") as running,
        stamina.set_testing(True, attempts=3, cap=True),
    ):
        yield running


@pytest.fixture(scope="session")
def recorded(shared):
    """EasyEDA's real replies, by LCSC code."""
    with lzma.open(shared / "parts/replies/easyeda-components.jsonl.xz") as lines:
        return {reply["lcsc"]: reply["result"] for reply in map(json.loads, lines)}
