import hashlib
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from coil import CoilBoard, generate, load_board, replay
from coil.cli import app

BOARD = "x=3&y=2&board=X....."


def invoke(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text)


def test_evaluate_prints_the_contracts_fields_in_order(run):
    given = "board=X.....&note=hi&y=2&x=3"
    done = run("coil", "evaluate", "--budget", 0, "--budget", 50, input=f"\ufeff {given}\r\n")
    assert (done.returncode, done.stdout.count("\n")) == (0, 1)
    result = json.loads(done.stdout)
    assert list(result.items()) == [
        *{"schemaVersion": 1, "status": "solved", "solved": True, "validated": True}.items(),
        *{"width": 3, "height": 2, "openCells": 5}.items(),
        ("boardSha256", hashlib.sha256(given.encode()).hexdigest()),
        ("solution", "x=0&y=1&path=RUL"),
        ("elapsedSeconds", result["elapsedSeconds"]),
        *{"nodes": 3, "branchNodes": 0, "forcedMoves": 3, "startsTried": 1}.items(),
        *{"candidateStarts": 5, "bestVisited": 5, "coverage": 1}.items(),
        *{"budgetExceeded": False, "timedOut": False, "depthExceeded": False}.items(),
    ]


def test_an_unsolved_search_exits_0():
    done = invoke("evaluate", "--budget", 1, "--cover", "on", "--pruning", "off", text=BOARD)
    assert (done.exit_code, json.loads(done.stdout)["status"]) == (0, "node_budget")


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ("board.txt", BOARD, "board.txt"),
        ("--fast on", BOARD, "--fast"),
        ("--budget", BOARD, "--budget"),
        ("--budget many", BOARD, "--budget"),
        ("--budget -1", BOARD, "budget"),
        (f"--budget {2**63}", BOARD, "budget"),
        ("--timeout-ms 0", BOARD, "timeout-ms"),
        ("--depth-limit 0", BOARD, "depth-limit"),
        ("--directions URDD", BOARD, "permutation"),
        ("--directions urdl", BOARD, "permutation"),
        ("--starts best", BOARD, "natural"),
        ("--pruning true", BOARD, "on or off"),
        ("--max-cells 5", BOARD, "limit of 5 cells"),
        ("--max-cells 6", BOARD + " " * 200, "longer than 134"),
        ("", "", "empty"),
        ("", b"\xff\xfe", "UTF-8"),
        ("", BOARD + "&junk", "key=value"),
        ("", BOARD + "&x=3", "twice"),
        ("", "x=3&board=...", "'y' is missing"),
        ("", "x=0&y=1&board=", "at least 1"),
        ("", "x=2&y=1&board=.", "2 cells, not 1"),
        ("", "x=2&y=1&board=.x", "(1, 0)"),
    ],
)
def test_evaluate_reports_bad_input_as_json(arguments, text, cause):
    done = invoke("evaluate", *arguments.split(), text=text)
    result = json.loads(done.stdout)
    assert cause in result.pop("error")
    assert (done.exit_code, result) == (2, {"schemaVersion": 1, "status": "error"})


@pytest.mark.parametrize("name", ["a.board", "a.board.gz", "a.coil"])
def test_generate_writes_each_format_and_a_solution(tmp_path, name):
    done = invoke(
        "generate", "9x7", "--seed", 3, "-o", tmp_path / name, "--solution", tmp_path / "s"
    )
    assert done.exit_code == 0
    board = load_board(tmp_path / name)
    assert board == CoilBoard.parse(invoke("generate", "9x7", "--seed", 3).stdout)
    assert board != generate(9, 7, 4).board
    replay(board, (tmp_path / "s").read_text())


@pytest.mark.parametrize("arguments", ["big", "0x4", "20000", "4 --seed -1", "4 --span 7"])
def test_generate_refuses_bad_input(arguments):
    done = invoke("generate", *arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")


def test_bench_reproduces_the_published_run(shared):
    runs = json.loads(invoke("bench", shared / "coil/seed-hard", "--compare").stdout)["evaluations"]
    assert [run["solved"] for run in runs] == [2, 2, 1, 2]
    assert round(runs[0]["score"], 6) == 0.086210
    verdicts = [run["comparisonToBaseline"] for run in runs[1:]]
    assert [
        (accepted, reason.split()[0], round(delta, 6)) for accepted, reason, delta in verdicts
    ] == [
        (False, "Insufficient", -0.000064),
        (False, "Regression", -0.043368),
        (False, "Insufficient", 0.008874),
    ]


def test_bench_has_its_levels_outside_the_checkout_and_saves_its_report(run, tmp_path):
    options = "--max-cells", 400, "--config", '{"cover":true}', "--output", "a/b.json"
    done = run("coil", "bench", *options, cwd=tmp_path)
    report = json.loads(done.stdout)
    assert done.stdout == (tmp_path / "a/b.json").read_text()
    limits = {"nodeBudget": 100_000, "timeoutSeconds": 5, "maxCells": 400, "depthLimit": 2048}
    assert (report["limits"], len(report["skipped"])) == (limits, 10)
    [only] = report["evaluations"]
    assert (only["solved"], only["cases"], only["comparisonToBaseline"]) == (2, 2, None)
    assert list(only["results"][0]) == ["test_case_id", "score", "time_taken", "success", "details"]


def test_bench_gives_the_same_scores_on_processes_and_on_a_cluster(scheduler):
    def scores(*options):
        [run] = json.loads(invoke("bench", "levels/easy", *options).stdout)["evaluations"]
        return [(result["test_case_id"], result["score"]) for result in run["results"]]

    assert scores() == scores("--jobs", 2) == scores("--scheduler", scheduler)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "nowhere: no such folder"),
        (["--config", '{"budget": 1}'], "unknown setting 'budget'"),
        (["--config", "[]"], "JSON object"),
        (["--config", "{"], "not JSON"),
        (["--timeout", "nan"], "timeout"),
        (["--solver", "no-such-program"], "cannot run the solver no-such-program"),
    ],
)
def test_bench_refuses_bad_input(arguments, cause):
    done = invoke("bench", *arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_table(tmp_path):

    (tmp_path / "[bold]a.board").write_text(BOARD)
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "coil", "bench", tmp_path, "--compare"]
    subprocess.run(command, stdout=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert all(text in shown for text in ("[bold]a.board", "starts=reverse", "1/1", "Rejected"))


def test_coil_does_not_load_the_pcb_code_or_a_model_library():
    code = "import sys; from coil import *\n"
    code += "assert not {'soldermask', 'pydantic_ai'} & {*sys.modules}"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
