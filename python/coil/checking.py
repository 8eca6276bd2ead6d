"""Plays anyone's solution, as far as it goes."""

import re
from dataclasses import dataclass

from coil.board import CoilBoard, parse_fields, whole_number
from soldermask_base._native import coil_solver
from soldermask_base.errors import InputError

_NOT_A_SLIDE = re.compile(r"[^UDLR]")


@dataclass(frozen=True, slots=True)
class Played:
    """`steps` has a letter for each cell entered. `fault` is where the solution goes wrong."""

    start: tuple[int, int]
    steps: str
    fault: str | None

    @property
    def valid(self) -> bool:
        return self.fault is None


def check(board: CoilBoard, solution: str) -> Played:
    """Plays `x=COL&y=ROW&path=MOVES` or `...&qpath=MOVES`. Any other text is an `InputError`.

    A `qpath` has the first slide, and of the others only those that had an alternative.
    """
    if not (text := solution.strip()):
        raise InputError("there is no solution: the text is empty")
    key = "qpath" if "qpath=" in text else "path"
    fields = parse_fields(text, ("x", "y", key))
    start = whole_number("x", fields["x"]), whole_number("y", fields["y"])
    if stray := _NOT_A_SLIDE.search(fields[key]):
        raise InputError(f"slide {stray.end()} is {stray[0]!r}; slides are U, D, L and R")
    cells = (board.width, board.height, board.cells)
    return Played(start, *coil_solver.follow(cells, start, fields[key], key == "qpath"))
