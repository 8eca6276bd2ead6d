"""Resolving and searching: `pytest benches/test_parts_speed.py`.

The cold figure is a new process's CPU time for importing, resolving and checking.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from soldermask import erc
from soldermask.catalogue.table_import import import_table
from soldermask.model.design_file import read_design
from soldermask.resolve import Sources, resolve
from soldermask.resolve.search import search

ROOT = Path(__file__).parents[1]
LARGEST = ROOT / "suite/designs/054-three-axis-stepper-controller.json"
TABLE = ROOT.parent / "shared/parts/jlcpcb-in-stock.csv.xz"
COLD = """
import sys, time
from soldermask.model.design_file import read_design
design = read_design(sys.argv[1])
start = time.process_time()
from soldermask import erc, resolve
erc.check(resolve.resolve(design, sources=resolve.Sources())[0])
print(time.process_time() - start)
"""


def test_cold(benchmark):
    command = [sys.executable, "-c", COLD, LARGEST]
    seconds = []
    benchmark.pedantic(lambda: seconds.append(float(subprocess.check_output(command))), rounds=5)
    benchmark.extra_info["cpu_seconds"] = min(seconds)
    assert min(seconds) < 0.2


@pytest.mark.parametrize("copies", [1, 10, 100])
def test_warm(benchmark, copies):
    one = read_design(LARGEST)
    tags = [f"{n:03}" for n in range(copies)]
    parts = (replace(part, ref=part.ref + tag) for tag in tags for part in one.parts)
    nets = (
        replace(
            net,
            name=f"{net.name}_{tag}",
            pins=tuple(p.replace(".", f"{tag}.", 1) for p in net.pins),
        )
        for tag in tags
        for net in one.nets
    )
    design = replace(one, parts=tuple(parts), nets=tuple(nets))
    benchmark(lambda: erc.check(resolve(design, sources=Sources())[0]))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    if not TABLE.exists():
        pytest.skip("the distributor table is absent")
    path = tmp_path_factory.mktemp("parts") / "table.sqlite"
    import_table(TABLE, path, "2026-05-21")
    return path


@pytest.mark.parametrize(
    "query", ["LM358", "F103C8", "10k 0603 resistor", "capacitor", "0402 relay"]
)
def test_search(benchmark, table, query):
    benchmark(search, query, sources=Sources(table=table))
    assert benchmark.stats["median"] < 0.05
