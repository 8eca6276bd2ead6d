"""Whole evaluations, and rescoring: `pytest benches/test_evaluate_speed.py`."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from soldermask.evaluate import evaluate, rescore
from soldermask.evaluate.folder import write_results

DESIGNS = Path(__file__).parents[1] / "suite/designs"


@pytest.fixture(autouse=True)
def _empty_corpus(tmp_path, monkeypatch):
    monkeypatch.setenv("SOLDERMASK_CORPUS", str(tmp_path / "corpus"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_replay_of_tiers_a_and_b(benchmark, tmp_path, jobs):
    options = "--designs", DESIGNS, "--tier", "AB", "--jobs", str(jobs), "--out", tmp_path / "run"
    command = [sys.executable, "-m", "soldermask.evaluate", *options]
    done = benchmark.pedantic(subprocess.run, (command,), {"capture_output": True})
    assert done.returncode == 0


@pytest.mark.parametrize("rows", [60, 600])
def test_rescore(benchmark, tmp_path, rows):
    run = evaluate(tmp_path / "run", designs=DESIGNS, tier="C", n=1)
    copies = tuple(replace(run.results.rows[0], index=index) for index in range(rows))
    write_results(run.folder, replace(run.results, rows=copies))
    assert len(benchmark.pedantic(rescore, (run.folder,), rounds=3).rows) == rows
