import json
import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from coil import CoilBoard, check, draw_svg, draw_text, generate, load_board, replay, solve
from coil.board import find_boards
from coil.cli import app
from soldermask_base.errors import InputError

BOARD = "x=3&y=2&board=X....."
SOLUTION = "x=0&y=1&path=RUL"
THREE_DEAD_ENDS = "x=5&y=3&board=.....XX.XXXX.XX"


def invoke(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text)


@pytest.fixture
def board_file(tmp_path):
    (tmp_path / "a.board").write_text(BOARD)
    return tmp_path / "a.board"


@pytest.fixture(scope="module")
def large():
    return generate(900, 900, 1).board


def test_solve_takes_a_board_or_its_text():
    board = generate(70, 50, 3).board
    result = solve(board)
    assert result.solved
    replay(board, result.solution)
    assert solve(board.text, threads=3, time_limit=None).solution == result.solution


@pytest.mark.parametrize("text", [THREE_DEAD_ENDS, "x=1&y=1&board=X", "x=3&y=1&board=.X."])
def test_an_unsolvable_board_is_said_to_be_so(text):
    result = solve(text)
    assert (result.status, result.solution, result.solved) == ("unsolvable", None, False)


@pytest.mark.parametrize(
    "options", [{"time_limit": 0}, {"time_limit": float("nan")}, {"threads": 0}, {"threads": 9999}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match="must be"):
        solve(BOARD, **options)


def test_progress_is_reported_and_can_stop_the_solver(large):
    def stop(stage, done, total):
        assert stage in ("probing", "mending", "searching")
        assert 0 <= done <= total
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(large, threads=1, progress=stop)


def test_every_real_level_is_solved(shared):
    folders = ("coilbench", "hacker-org", "seed-hard")
    paths = [path for folder in folders for path in find_boards(shared / "coil" / folder)]
    assert len(paths) == 180
    assert [path for path in paths if not solve(load_board(path, 20_000)).solved] == []


def test_the_coilbench_protocol(run):
    done = run("coil", "solve", input=f"\ufeff{BOARD}\r\n")
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{SOLUTION}\n", "")


def test_only_a_solution_goes_to_standard_output(large):
    done = invoke("solve", text=THREE_DEAD_ENDS)
    assert (done.exit_code, done.stdout, done.stderr) == (1, "", "unsolvable\n")
    done = invoke("solve", "--time-limit", 0.001, text=large.text)
    assert (done.exit_code, done.stdout, done.stderr) == (1, "", "time_limit\n")


def test_a_folder_gets_a_line_a_board_and_a_bad_file_costs_no_other(board_file):
    folder = board_file.parent
    assert invoke("solve", folder).stdout == f"{board_file}\t{SOLUTION}\n"
    (folder / "0.board").write_text("x=2&y=2&board=.")
    (folder / "b.coil").write_text("3x1\n.X.\n")
    done = invoke("solve", folder)
    answers = [line.split("\t")[1] for line in done.stdout.splitlines()]
    assert (done.exit_code, answers) == (2, ["error", SOLUTION, "unsolvable"])
    assert "0.board: a 2x2 board has 4 cells, not 1" in done.stderr
    results = list(map(json.loads, invoke("solve", "--json", folder).stdout.splitlines()))
    assert [result["status"] for result in results] == ["error", "solved", "unsolvable"]
    assert results[1]["file"] == str(board_file)
    assert results[1]["solution"] == SOLUTION


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress(large, tmp_path):
    (tmp_path / "[big].board").write_text(large.text)
    ours, theirs = os.openpty()
    words = [sys.executable, "-m", "coil", "solve", "--threads", "1", tmp_path / "[big].board"]
    options = {"stdout": subprocess.DEVNULL, "env": {**os.environ, "TERM": "xterm"}}
    with (
        subprocess.Popen(words, stderr=theirs, **options) as process,
        os.fdopen(ours, "rb") as screen,
    ):
        os.close(theirs)
        shown = b""
        while not re.search(rb"\[big\]\.board (probing|mending|searching)", shown):
            shown += screen.read1()
        process.kill()


@pytest.mark.parametrize(
    ("solution", "code", "said"),
    [
        (SOLUTION, 0, "valid"),
        ("x=0&y=1&qpath=R", 0, "valid"),
        ("x=1&y=0&qpath=R", 0, "valid"),
        ("x=0&y=1&qpath=RU", 1, "invalid: slide 2 (U) is blocked at (1, 0)"),
        ("x=0&y=1&path=RD", 1, "invalid: slide 2 (D) is blocked at (2, 1)"),
        ("x=0&y=1&path=R", 1, "invalid: the path leaves 2 cells unvisited, the first at (1, 0)"),
        ("x=0&y=0&path=R", 1, "invalid: the start (0, 0) is not an open cell"),
        ("x=3&y=0&path=R", 1, "invalid: the start (3, 0) is not an open cell"),
    ],
)
def test_check_says_where_a_solution_goes_wrong(board_file, solution, code, said):
    (saved := board_file.with_name("solution.txt")).write_text(f"\ufeff{solution}\r\n", "utf-8")
    for given in ([solution], [saved], []):
        done = invoke("check", board_file, *given, text=solution)
        assert (done.exit_code, done.stdout) == (code, f"{said}\n")
    assert invoke("draw", board_file, solution, "-o", saved.with_suffix(".svg")).exit_code == 0


def test_a_qpath_stops_at_each_choice():
    board = CoilBoard.parse("x=3&y=3&board=.........")
    assert check(board, "x=1&y=1&qpath=U").steps == "U"
    assert check(board, "x=1&y=1&qpath=UR") == check(board, "x=1&y=1&path=URDLU")


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ("solve", "", "there is no board"),
        ("solve", b"\xff\xfe", "not UTF-8"),
        ("solve missing.board", "", "missing.board: No such file"),
        ("solve --time-limit -1", BOARD, "--time-limit must be more than 0"),
        ("solve empty", "", "empty: the folder has no"),
        ("check -", BOARD, "not both"),
        ("check a.board", "", "there is no solution"),
        ("check a.board", "x=0&y=1&path=RuL", "slide 2 is 'u'"),
        ("check a.board", "x=0&path=R", "'y' is missing"),
        ("check a.board a.board", "", "a.board: unknown key 'board'"),
        ("draw a.board -o a.png", "", "a.png: the name must end in .svg or .txt"),
        ("draw a.board - --solve", SOLUTION, "not both"),
    ],
)
def test_bad_input_exits_2_with_its_cause(board_file, monkeypatch, arguments, text, cause):
    monkeypatch.chdir(board_file.parent)
    (board_file.parent / "empty").mkdir()
    done = invoke(*arguments.split(), text=text)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_draw_prints_the_board_and_its_path(board_file):
    assert invoke("draw", text=BOARD).stdout == "██· ·\n· · ·\n"
    assert invoke("draw", board_file, "--solve").stdout == "██E─╮\nS───╯\n"
    done = invoke("draw", board_file, "x=0&y=1&path=RD")
    assert (done.stdout, "blocked" in done.stderr) == ("██· ·\nS───E\n", True)


def test_both_pictures_follow_the_path_through_every_open_cell():
    board, solution = generate(40, 30, 2)
    played = check(board, solution)
    assert "·" not in draw_text(board, played)
    covered = set()
    for band in ElementTree.fromstring(draw_svg(board, played)).iterfind(".//{*}path[@stroke]"):
        x, y = map(int, re.match(r"M(\d+) (\d+)", band.get("d")).groups())
        covered.add((x, y))
        for axis, sign, length in re.findall(r"([hv])(-?)(\d+)", band.get("d")):
            for step in [int(f"{sign}1")] * int(length):
                x, y = (x + step, y) if axis == "h" else (x, y + step)
                covered.add((x, y))
    cells = enumerate(board.cells)
    assert covered == {(cell % 40, cell // 40) for cell, kind in cells if kind == "."}
