"""How long the output files take, for a built board and for twenty copies of it in one."""

from dataclasses import replace
from pathlib import Path

import pytest

from soldermask.export import fab_files, project_files, report_page
from soldermask.kicad.write import board_text
from soldermask.layout import lay_out
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve
from soldermask.verdict import circuit_verdict

DESIGN = next((Path(__file__).parents[1] / "suite/designs").glob("002*.json"))


@pytest.fixture(scope="module")
def built():
    circuit, _ = resolve(read_design(DESIGN))
    return circuit, lay_out(circuit).board


@pytest.fixture(params=[1, 20])
def job(request, built):
    circuit, board = built
    items = ("footprints", "tracks", "vias", "zones", "texts")
    return circuit, replace(board, **{item: getattr(board, item) * request.param for item in items})


def test_project_files(benchmark, job):
    assert benchmark(project_files, *job)


def test_board_file_alone(benchmark, job):
    assert benchmark(board_text, job[1])


def test_fab_files(benchmark, job):
    assert benchmark(fab_files, *job)


def test_report_page(benchmark, job):
    assert benchmark(report_page, *job, circuit_verdict(job[0], ()), project_files(*job))
