"""Speed targets for `coil evaluate`, `bench` and `generate`: `pytest benches/test_coil.py`."""

import subprocess
import sys
from pathlib import Path

import pytest

from coil import CoilProblem, Limits, SearchConfig, evaluate, generate

CHECKOUT = Path(__file__).parents[1]
LEVELS = {"ours": CHECKOUT / "levels/hard", "seed-hard": CHECKOUT.parent / "shared/coil/seed-hard"}
NO_CLOCK = Limits(timeout_ms=600_000)


@pytest.fixture(params=LEVELS)
def levels(request):
    if not LEVELS[request.param].is_dir():
        pytest.skip("the third-party data folder ../shared is absent")
    return LEVELS[request.param]


def command(*arguments, text=None):
    words = [sys.executable, "-m", "coil", *map(str, arguments)]
    subprocess.run(words, input=text, stdout=subprocess.DEVNULL, check=True)


@pytest.mark.parametrize("rules", ["reference", "cover", "cover+rooms"])
def test_search(benchmark, levels, rules):
    boards = [case.data for case in CoilProblem(levels).cases]
    config = SearchConfig(cover="cover" in rules, rooms="rooms" in rules)
    results = benchmark(lambda: [evaluate(board, config, NO_CLOCK) for board in boards])
    rate = sum(result["nodes"] for result in results) / benchmark.stats["min"]
    benchmark.extra_info["nodes_per_second"] = round(rate)
    print(f"{rate:,.0f} nodes/s, {sum(result['solved'] for result in results)} solved")
    assert rules != "reference" or rate >= 3_000_000


def test_evaluate_start_up(benchmark):
    benchmark.pedantic(command, ["evaluate"], {"text": b"x=2&y=1&board=.."}, rounds=20)
    assert benchmark.stats["min"] < 0.150


def test_bench_compare(benchmark, levels):
    benchmark.pedantic(command, ["bench", levels, "--compare"], rounds=3)
    assert benchmark.stats["min"] < 2


@pytest.mark.parametrize("side", [200, 2000])
def test_generate(benchmark, side):
    benchmark.pedantic(generate, [side, side], rounds=3)
    assert benchmark.stats["min"] < 5
