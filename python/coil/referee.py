"""A second opinion on every solution, in plain Python, sharing nothing with the native code."""

from coil.board import CoilBoard, parse_fields, whole_number
from soldermask_base.errors import InputError

_FREE = ord(".")
_VISITED = ord("o")


def replay(board: CoilBoard, solution: str) -> None:
    """Plays `x=COL&y=ROW&path=MOVES`, and raises `ValueError` unless it solves the board."""
    fields = parse_fields(solution.strip(), ("x", "y", "path"))
    x, y = whole_number("x", fields["x"]), whole_number("y", fields["y"])
    width = board.width
    # A wall at the end of each row, and a row of them above and below.
    stride = width + 1
    grid = bytearray("X".join(["X" * width, *board.rows, "X" * stride]), "ascii")
    at = (y + 1) * stride + x
    if x >= width or y >= board.height or grid[at] != _FREE:
        raise InputError(f"the start ({x}, {y}) is not an open cell")
    grid[at] = _VISITED
    steps = {"U": -stride, "D": stride, "L": -1, "R": 1}
    for number, letter in enumerate(fields["path"], 1):
        step = steps.get(letter)
        if step is None:
            raise InputError(f"slide {number} is {letter!r}; slides are U, D, L and R")
        if grid[at + step] != _FREE:
            place = (at % stride, at // stride - 1)
            raise InputError(f"slide {number} ({letter}) is blocked at {place}")
        while grid[at + step] == _FREE:
            at += step
            grid[at] = _VISITED
    if left := grid.count(_FREE):
        y, x = divmod(grid.index(_FREE), stride)
        raise InputError(f"the path leaves {left} cells unvisited, the first at ({x}, {y - 1})")
