"""The pour and the Specctra reader, on a board of usual size and one sixteen times as large."""

from dataclasses import replace

import pytest

from sample_boards import scatter, zone
from soldermask.copper.pour import fill
from soldermask.copper.specctra import dsn_text
from soldermask.model.codec import encode
from soldermask.model.footprint import mm
from soldermask_base._native import copper_pour, specctra_files

SIZES = pytest.mark.parametrize("across", [12, 48], ids=lambda across: f"{across**2} parts")


def sample(across):
    return replace(scatter(1, across), zones=(zone(),))


@SIZES
@pytest.mark.parametrize("stitch", [[], ["GND"]], ids=["fill", "stitch and fill"])
def test_native_pour(benchmark, across, stitch):
    benchmark(copper_pour.fill, encode(sample(across)), stitch, mm(5))


@SIZES
def test_fill_from_python(benchmark, across):
    assert benchmark(fill, sample(across)).zones[0].fills


@SIZES
def test_read_design(benchmark, across):
    benchmark(specctra_files.read_design, dsn_text(sample(across)))
