"""The board and the solution that `coil solve`, `check` and `draw` are given."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from coil.board import CoilBoard, load_board
from coil.checking import Played, check
from coil.solver import MAX_CELLS
from soldermask_base.errors import InputError
from soldermask_base.files import read_text

STDIN = "-"
# Room for a line end after every cell, and for a header.
_MAX_CHARACTERS = 2 * MAX_CELLS + 512

BoardFile = Annotated[
    str, typer.Argument(help="A .board, .board.gz or .coil file, or - for standard input.")
]
SOLUTION_HELP = "A file, - for standard input, or the text x=COL&y=ROW&path=MOVES itself."


def _stdin(wanted: str) -> str:
    if sys.stdin.isatty():
        raise InputError(f"name a {wanted} file, or pipe a {wanted} to standard input")
    try:
        text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig").read(_MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError("standard input: not UTF-8 text") from None
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"standard input: too long for the limit of {MAX_CELLS:,} cells")
    return text


def read_board(source: str) -> CoilBoard:
    if source != STDIN:
        return load_board(source, MAX_CELLS)
    return CoilBoard.parse(_stdin("board"), MAX_CELLS)


def read_game(board_source: str, source: str) -> tuple[CoilBoard, Played]:
    if board_source == source == STDIN:
        raise InputError("standard input can hold the board or the solution, but not both")
    board = read_board(board_source)
    if source == STDIN:
        return board, check(board, _stdin("solution"))
    if "&" in source and "path=" in source:
        return board, check(board, source)
    text = read_text(Path(source), _MAX_CHARACTERS)
    try:
        return board, check(board, text)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
