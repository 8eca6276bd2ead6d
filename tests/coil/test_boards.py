import gzip
from pathlib import Path

import pytest

from coil import BoardTooLarge, CoilBoard, CoilBridge, CoilProblem, Difficulty, evaluate, load_board
from coil.levels import shipped_boards

CHECKOUT = Path(__file__).parents[2]
BOARD = CoilBoard(3, 2, "X.....")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.board", b"x=3&y=2&board=X....."),
        ("a.board", b"\xef\xbb\xbf\r\ny=2&x=3&board=X.....  \r\n\r\n"),
        ("a.BOARD.GZ", gzip.compress(b"x=3&y=2&board=X.....\n")),
        ("a.coil", b"3x2\nX..\n..."),
        ("a.coil", b"\xef\xbb\xbf3X2 - seed=1 & more\r\nX.. \r\n\r\n...\r\n"),
    ],
)
def test_every_spelling_gives_the_same_board(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert load_board(tmp_path / name) == BOARD


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.board", b"", "empty"),
        ("a.board", b"x=3&y=2&board=X.....&z=1", "unknown key"),
        ("a.board", BOARD.text.encode("utf-16"), "UTF-8"),
        ("a.board", f"{BOARD.text}\n{BOARD.text}".encode(), "one line"),
        ("a.board.gz", b"plain", "gzip"),
        ("a.board.gz", gzip.compress(BOARD.text.encode())[:-9], "ended before"),
        ("a.coil", b"3x2\nX...\n..", "row 0 has 4"),
        ("a.coil", b"3x2\nX..", "2 rows"),
        ("a.coil", b"1x1\n.\n1x1\n.", "more than one board"),
        ("a.coil", b"My level\n1x1\n.", "starts with"),
    ],
)
def test_a_malformed_file_fails_the_set_with_its_path(tmp_path, name, data, cause):
    (tmp_path / "good.board").write_text(BOARD.text)
    (tmp_path / name).write_bytes(data)
    with pytest.raises(ValueError, match=rf"{name}: .*{cause}"):
        CoilProblem(tmp_path)


def test_a_file_that_unpacks_to_far_too_much_is_too_large(tmp_path):
    (tmp_path / "a.board.gz").write_bytes(gzip.compress(b"." * 10**6))
    with pytest.raises(BoardTooLarge):
        load_board(tmp_path / "a.board.gz")


def test_discovery_is_recursive_sorted_and_lists_what_it_skips(tmp_path):
    (tmp_path / "deep/er").mkdir(parents=True)
    for name, cells in {"z": 100, "deep/er/b": 101, "a": 1001, "big": 2001}.items():
        (tmp_path / f"{name}.board").write_text(CoilBoard(cells, 1, "." * cells).text)
    (tmp_path / "notes.txt").write_text("not a board")
    (tmp_path / "._a.board").write_bytes(b"\0\5\x16\7")
    problem = CoilProblem(tmp_path, bridge=CoilBridge(max_cells=2000))
    assert [(case.id, case.difficulty) for case in problem.cases] == [
        ("a.board", Difficulty.HARD),
        ("deep/er/b.board", Difficulty.MEDIUM),
        ("z.board", Difficulty.EASY),
    ]
    reason = "2001x1 is over the limit of 2000 cells"
    assert problem.skipped == [{"path": str(tmp_path / "big.board"), "reason": reason}]
    with pytest.raises(ValueError, match="raise --max-cells"):
        CoilProblem(tmp_path, bridge=CoilBridge(max_cells=1))


def test_an_empty_set_is_an_error(tmp_path):
    with pytest.raises(ValueError, match="no usable boards"):
        CoilProblem(tmp_path)


def test_real_files_load(shared):
    boards = CoilProblem(shared / "coil/coil-format", bridge=CoilBridge(max_cells=250_000)).cases
    assert len(boards) == 7
    assert all(case.id.startswith(f"{case.data.width}x{case.data.height}-") for case in boards)
    with pytest.raises(ValueError, match="more than one board"):
        load_board(shared / "coil/malformed/two-boards-in-one.coil", 10**6)


def test_the_levels_folder_is_what_an_installed_package_generates():
    files = (CHECKOUT / "levels").rglob("*.board")
    assert {path.relative_to(CHECKOUT): load_board(path) for path in files} == shipped_boards()


def test_the_default_search_solves_two_of_the_twelve_hard_levels():
    solved = [evaluate(case.data)["solved"] for case in CoilProblem().cases]
    assert (sum(solved), len(solved)) == (2, 12)
