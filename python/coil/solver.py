"""The solver for boards of any size."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from coil.board import CoilBoard
from coil.referee import replay
from coil.settings import check_range
from soldermask_base._native import coil_search, coil_solver
from soldermask_base.errors import InputError

MAX_CELLS = coil_search.MAX_CELLS
MAX_THREADS = 1024
# What coilbench allows for a level.
DEFAULT_TIME_LIMIT = 600.0

Report = Callable[[str, int, int], object]


@dataclass(frozen=True, slots=True)
class SolveResult:
    """`unsolvable` is proved; `time_limit` says nothing about the board."""

    status: Literal["solved", "unsolvable", "time_limit"]
    solution: str | None
    seconds: float
    """The solver's own time, without reading the board or the replay."""

    @property
    def solved(self) -> bool:
        return self.status == "solved"


def solve(
    board: CoilBoard | str,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    progress: Report | None = None,
) -> SolveResult:
    """Solves a board, or its text. A solution has passed the native validator and the replay.

    `time_limit` is in seconds. `threads` is one for each core by default, and does not change the
    solution. `progress(stage, done, total)` is called every 50 ms; a `total` of 0 is unknown.
    """
    if time_limit is not None and not time_limit > 0:
        raise InputError(f"the time limit must be more than 0 seconds, not {time_limit}")
    if threads is not None:
        check_range("the number of threads", threads, 1, MAX_THREADS)
    if isinstance(board, str):
        board = CoilBoard.parse(board, MAX_CELLS)
    began = time.perf_counter()
    status, solution = coil_solver.solve(
        (board.width, board.height, board.cells), time_limit or float("inf"), threads or 0, progress
    )
    seconds = time.perf_counter() - began
    if solution is not None:
        try:
            replay(board, solution)
        except InputError as fault:
            raise RuntimeError(f"the solver's own answer is wrong: {fault}") from None
    return SolveResult(status, solution, seconds)
