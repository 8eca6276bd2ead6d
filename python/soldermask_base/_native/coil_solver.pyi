from collections.abc import Callable
from typing import Literal

def solve(
    board: tuple[int, int, str],
    seconds: float,
    threads: int,
    report: Callable[[str, int, int], object] | None,
) -> tuple[Literal["solved", "unsolvable", "time_limit"], str | None]: ...
def follow(
    board: tuple[int, int, str], start: tuple[int, int], moves: str, skips_forced: bool
) -> tuple[str, str | None]: ...
