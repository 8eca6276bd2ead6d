"""What a person or an assistant waits for, apart from the build itself.

pytest benches/test_servers.py --benchmark-timer=time.process_time
"""

from pathlib import Path

import pytest

from soldermask import read_design, realise
from soldermask.mcp.boards import check_text
from soldermask.mcp.pictures import png
from soldermask.model.codec import encode
from soldermask.resolve import Sources
from soldermask.web import palette, views
from soldermask.workspace.builds import Builds

ROOT = Path(__file__).parents[1]
DESIGNS = {
    "small": ROOT / "examples/usb-c-supply.json",
    "large": max(ROOT.glob("suite/designs/*.json"), key=lambda p: len(read_design(p).parts)),
}


@pytest.fixture(scope="module", params=DESIGNS)
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("builds") / request.param
    realise(DESIGNS[request.param], folder, precedent=False)
    return folder


def test_open_a_build(benchmark, folder):
    assert benchmark(lambda: encode(views.whole(Builds.at(folder.parent), folder.name)))


def test_check_a_design(benchmark, folder):
    assert benchmark(check_text, read_design(folder / "design.json"), Sources(), notes=True)


def test_picture(benchmark, folder):
    assert benchmark(png, folder / "board.kicad_pcb", "front")


def test_search_the_palette(benchmark):
    assert benchmark(palette.offered, "LDO 3.3V", "", ["VI", "VO", "GND"], Sources())["rows"]
