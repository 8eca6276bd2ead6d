import csv
import hashlib
import random
from dataclasses import replace
from itertools import product

import pytest

from coil import CoilBoard, Limits, SearchConfig, evaluate, generate, load_board, replay
from coil.settings import RULES, START_ORDERS
from coil_oracles import COUNTERS, Reference, is_solvable


def test_all_parity_rows_match_the_reference(shared):
    lines = (shared / "coil/parity.tsv").read_text().splitlines()
    rows = list(csv.DictReader((it for it in lines if not it.startswith("#")), delimiter="\t"))
    assert len(rows) == 113
    for row in rows:
        name = row["board"]
        board = CoilBoard.parse(name) if "=" in name else load_board(shared / "coil" / name)
        config = SearchConfig(row["directions"], row["starts"], row["pruning"] == "on")
        found = evaluate(
            board, config, Limits(int(row["budget"]), 60_000, 10_000, int(row["depthLimit"]))
        )
        solution = found["solution"]
        digest = hashlib.sha256(solution.encode()).hexdigest()[:12] if solution else "-"
        assert digest == row["solutionSha256_12"], row
        assert all(str(found[key]) == row[key] for key in ("status", *COUNTERS)), (row, found)


def test_all_3x3_boards_agree_with_an_enumerator_under_16_settings():
    configs = [SearchConfig(*it) for it in product(("URDL", "LDRU"), START_ORDERS, (True, False))]
    assert len(configs) == 16
    for cells in product(".X", repeat=9):
        board = CoilBoard(3, 3, "".join(cells))
        expected = "solved" if is_solvable(board) else "unsolvable"
        assert {evaluate(board, config)["status"] for config in configs} == {expected}, board


def test_every_counter_matches_a_plain_flood_fill_search_at_every_limit():
    rng, statuses = random.Random(0), set()
    for seed in range(400):
        width, height = rng.randint(1, 9), rng.randint(1, 9)
        board = generate(width, height, seed).board
        if seed % 2:
            cells = rng.choices(".X", (6, 1), k=width * height)
            board = CoilBoard(width, height, "".join(cells))
        order = "".join(rng.sample("URDL", 4))
        config = SearchConfig(order, rng.choice(START_ORDERS), rng.random() < 0.8)
        limits = Limits(300, depth_limit=rng.choice((2048, 2048, rng.randint(1, 12))))
        needed = evaluate(board, config, limits)["nodes"]
        for budget in {needed + 1, needed, rng.randint(0, needed)}:
            limits = replace(limits, budget=budget)
            expected = Reference(board, config, limits).result
            found = evaluate(board, config, limits)
            assert {key: found[key] for key in expected} == expected, (board, config, limits)
            statuses.add(found["status"])
    assert statuses == {"solved", "unsolvable", "node_budget", "depth_limit"}


@pytest.mark.parametrize(
    "change", [*({rule: True} for rule in RULES[1:]), {"moves": "tightest"}, {"restarts": 20}]
)
def test_each_added_setting_reaches_the_search(change):
    boards = [generate(16, 16, seed).board for seed in range(8)]
    plain, changed = (
        [evaluate(board, config, Limits(10**7)) for board in boards]
        for config in (SearchConfig(), SearchConfig(**change))
    )
    assert all(result["solved"] for result in changed)
    assert [it["nodes"] for it in plain] != [it["nodes"] for it in changed]


def test_limits_go_beyond_the_references_caps():
    rows = ["..." if y % 2 == 0 else ("XX.", ".XX")[y // 2 % 2] for y in range(100_001)]
    snake = CoilBoard(3, len(rows), "".join(rows))
    limits = Limits(10**6, 60_000, max_cells=10**6)
    assert evaluate(snake, limits=limits)["status"] == "depth_limit"
    assert evaluate(snake, limits=replace(limits, depth_limit=10**6))["nodes"] == 100_001


@pytest.mark.parametrize("config", [SearchConfig(), SearchConfig(cover=True, rooms=True)])
def test_the_clock_has_its_own_status(config):
    found = evaluate(generate(100, 100).board, config, Limits(2**63 - 1, 20, depth_limit=10**6))
    assert (found["status"], found["timedOut"], found["solution"]) == ("time_limit", True, None)


@pytest.mark.parametrize(
    ("solution", "message"),
    [
        ("x=0&y=0&path=", r"start \(0, 0\)"),
        ("x=4&y=0&path=", r"start \(4, 0\)"),
        ("x=1&y=2&path=", r"start \(1, 2\)"),
        ("x=-1&y=0&path=", "whole number"),
        ("x=1&y=0&path=RL", r"slide 2 \(L\) is blocked at \(2, 0\)"),
        ("x=1&y=0&path=RDLD", "slide 4"),
        ("x=1&y=0&path=RD", r"2 cells unvisited, the first at \(0, 1\)"),
        ("x=1&y=0&path=RQ", "slide 2 is 'Q'"),
        ("x=1&y=0&path=RDL&more=1", "unknown key"),
        ("x=1&y=0", "'path' is missing"),
    ],
)
def test_the_replay_says_what_is_wrong(solution, message):
    board = CoilBoard(3, 2, "X.....")
    replay(board, "x=1&y=0&path=RDL")
    with pytest.raises(ValueError, match=message):
        replay(board, solution)
