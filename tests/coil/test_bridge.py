import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from coil import (
    BridgeError,
    CoilBoard,
    CoilBridge,
    SearchConfig,
    evaluate,
    generate,
    search_score,
)

BOARD = CoilBoard(3, 2, "X.....")
ENDLESS = generate(100, 100).board
UNSOLVED = {"status": "unsolvable", "solved": False, "validated": False, "solution": None}


def script(code, **limits):
    return CoilBridge([sys.executable, "-I", "-S", "-c", code], **limits)


def workers():
    return [it for it in psutil.Process().children() if "coil.bridge.serve" in it.cmdline()]


@pytest.mark.parametrize("solver", [None, [sys.executable, "-m", "coil"]])
def test_every_status_comes_through(solver):
    def status(board, **limits):
        result = CoilBridge(solver, **limits).evaluate(board, SearchConfig(parity=True))
        assert result["wallSeconds"] >= result["elapsedSeconds"]
        return result["status"], search_score(result)

    assert status(BOARD, timeout=60) == ("solved", 0.5 + 0.5 / 1.003)
    assert status(CoilBoard(3, 1, ".X."), timeout=60) == ("unsolvable", 0)
    assert status(BOARD, timeout=60, node_budget=1) == ("node_budget", 0)
    assert status(BOARD, timeout=60, depth_limit=1) == ("depth_limit", 0)


def test_a_search_that_runs_out_of_time_says_so():
    result = CoilBridge(timeout=0.01, node_budget=10**15, depth_limit=10**6).evaluate(ENDLESS)
    assert (result["status"], result["timedOut"]) == ("time_limit", True)


def test_a_worker_is_reused_killed_at_the_deadline_and_replaced():
    CoilBridge().evaluate(BOARD)
    before = workers()
    CoilBridge(node_budget=5).evaluate(BOARD)
    assert workers() == before
    for worker in before:
        worker.suspend()
    result = CoilBridge(timeout=0.001).evaluate(BOARD)
    for worker in workers():
        worker.resume()
    assert (result["status"], result["solved"]) == ("process_timeout", False)
    assert {result[key] for key in ("nodes", "coverage", "bestVisited", "elapsedSeconds")} == {None}
    assert search_score(result) == 0
    assert len(workers()) == len(before) - 1
    assert CoilBridge().evaluate(BOARD)["solved"]


def test_a_worker_that_dies_in_a_search_is_an_error():
    CoilBridge().evaluate(BOARD)
    threading.Timer(0.5, lambda: [worker.kill() for worker in workers()]).start()
    with pytest.raises(BridgeError, match="crashed"):
        CoilBridge(timeout=60, node_budget=10**15, depth_limit=10**6).evaluate(ENDLESS)


def test_threads_get_their_own_answers():
    boards = [generate(8, 8, seed).board for seed in range(12)]
    with ThreadPoolExecutor(2) as threads:
        found = list(threads.map(CoilBridge().evaluate, boards))
    assert [it["solution"] for it in found] == [evaluate(board)["solution"] for board in boards]


def test_a_hung_solver_is_killed_with_its_children(tmp_path):
    marker = tmp_path / "pid"
    code = f"""import subprocess, sys
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
print(child.pid, file=open({str(marker)!r}, "w"), flush=True)
child.wait()"""
    assert script(code, timeout=0.5).evaluate(BOARD)["status"] == "process_timeout"
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(marker.read_text()))
        psutil.wait_procs([child], timeout=1)
        assert child.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import sys; sys.exit('out of cheese')", "exit code 1: out of cheese"),
        ("print('hello')", "not a JSON object"),
        ("print('[]')", "not a JSON object"),
        ("", "not a JSON object"),
        ("while True: print('x' * 10**6)", "wrote more than"),
    ],
)
def test_a_broken_solver_is_an_error(code, cause):
    with pytest.raises(BridgeError, match=cause):
        script(code, timeout=60).evaluate(BOARD)


@pytest.mark.parametrize(
    ("lie", "cause"),
    [
        ({"schemaVersion": 2}, "schemaVersion"),
        ({"status": "process_timeout"}, "status"),
        ({"status": []}, "status"),
        ({"boardSha256": "0" * 64}, "boardSha256"),
        ({"width": 2}, "width"),
        ({"openCells": 6}, "openCells"),
        ({"nodes": 100_001}, "nodes"),
        ({"nodes": -1}, "nodes"),
        ({"nodes": True}, "nodes"),
        ({"nodes": 2}, "3 slides"),
        ({"bestVisited": 6}, "bestVisited"),
        ({"bestVisited": 4, "coverage": 0.8}, "every open cell"),
        ({"elapsedSeconds": -1}, "elapsedSeconds"),
        ({"elapsedSeconds": float("nan")}, "not a JSON object"),
        ({"coverage": 0.5}, "coverage"),
        ({"validated": False}, "validated"),
        ({"timedOut": True}, "timedOut"),
        ({"solution": "x=0&y=1&path=RU"}, "fails replay"),
        ({"solution": None}, "solution"),
        (UNSOLVED | {"status": "node_budget"}, "budgetExceeded"),
        (UNSOLVED | {"depthExceeded": True}, "depthExceeded"),
        (UNSOLVED | {"solution": "x=0&y=1&path=RUL"}, "null when"),
    ],
)
def test_a_lying_solver_is_an_error(lie, cause):
    with pytest.raises(BridgeError, match=cause):
        script(f"print({json.dumps(evaluate(BOARD) | lie)!r})", timeout=60).evaluate(BOARD)


def test_an_outside_solver_gets_only_the_references_options_by_default():
    with pytest.raises(BridgeError) as raised:
        script("import sys; sys.exit(' '.join([*sys.argv[1:], input()]))").evaluate(BOARD)
    assert str(raised.value).endswith(
        "evaluate --budget 100000 --timeout-ms 5000 --max-cells 10000 --depth-limit 2048 "
        f"--directions URDL --starts natural --pruning on {BOARD.text}"
    )
