"""What a solver's report must satisfy before it may be scored."""

import math
from typing import Any

import orjson

from coil.board import CoilBoard
from coil.referee import replay
from coil.search import LIMIT_FLAGS, result_head
from coil.settings import Limits

_STATUSES = ("solved", "unsolvable", *LIMIT_FLAGS)


class BridgeError(RuntimeError):
    """The solver crashed or reported something false. That is never a score."""


def checked_result(output: bytes, board: CoilBoard, limits: Limits) -> dict[str, Any]:
    try:
        result = orjson.loads(output)
    except orjson.JSONDecodeError:
        result = None
    if not isinstance(result, dict):
        raise BridgeError(f"the solver's output is not a JSON object: {output[:200]!r}")
    status = result.get("status")
    _require(status in _STATUSES, result, "status", f"one of {', '.join(_STATUSES)}")
    for name, expected in result_head(board, result["status"]).items():
        value = result.get(name)
        _require(type(value) is type(expected) and value == expected, result, name, repr(expected))
    _check_numbers(result, board.open_cells, limits)
    _check_flags(result)
    _check_solution(result, board, limits)
    return result


def _require(holds: bool, result: dict[str, Any], name: str, expected: str) -> None:
    if not holds:
        found = repr(result.get(name))[:200]
        raise BridgeError(f"the solver reported {name} {found}, which should be {expected}")


def _check_numbers(result: dict[str, Any], open_cells: int, limits: Limits) -> None:
    for name, most in (("nodes", limits.budget), ("bestVisited", open_cells)):
        value = result.get(name)
        _require(type(value) is int and 0 <= value <= most, result, name, f"from 0 to {most}")
    for name in ("elapsedSeconds", "coverage"):
        is_number = type(result.get(name)) in (int, float)
        _require(is_number and 0 <= result[name] < math.inf, result, name, "0 or more")
    coverage = result["bestVisited"] / open_cells if open_cells else 0
    _require(math.isclose(result["coverage"], coverage), result, "coverage", str(coverage))


def _check_flags(result: dict[str, Any]) -> None:
    status = result["status"]
    for limit, flag in LIMIT_FLAGS.items():
        _require(type(result.get(flag)) is bool, result, flag, "true or false")
        # A search may meet two limits at once, so one limit's status allows the others' flags.
        if status == limit or status not in LIMIT_FLAGS:
            expected = status == limit
            _require(result[flag] == expected, result, flag, f"{expected} with status {status}")


def _check_solution(result: dict[str, Any], board: CoilBoard, limits: Limits) -> None:
    solution = result.get("solution")
    if not result["solved"]:
        _require(solution is None, result, "solution", "null when the board is not solved")
        return
    _require(isinstance(solution, str), result, "solution", "text")
    try:
        replay(board, result["solution"])
    except ValueError as error:
        raise BridgeError(f"the solver's solution fails replay: {error}") from None
    _require(result["bestVisited"] == board.open_cells, result, "bestVisited", "every open cell")
    # The replay has shown that the only capitals are the slides.
    slides = sum(map(result["solution"].count, "UDLR"))
    _require(result["nodes"] >= slides, result, "nodes", f"at least the solution's {slides} slides")
    _require(slides <= limits.depth_limit, result, "solution", "within the depth limit")
