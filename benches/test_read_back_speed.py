"""Reading a build's Gerbers back: `pytest benches/test_read_back_speed.py`."""

from pathlib import Path

import pytest

from soldermask.export import fab_files
from soldermask.export.readback import read_back
from soldermask.layout import lay_out
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

DESIGNS = Path(__file__).parents[1] / "suite/designs"


@pytest.mark.parametrize("index", ["001", "031"])
def test_read_back(benchmark, index):
    circuit, _ = resolve(read_design(next(DESIGNS.glob(f"{index}-*.json"))))
    board = lay_out(circuit).board

    assert benchmark(read_back, fab_files(circuit, board), board) == ()
