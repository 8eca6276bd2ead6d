"""`coil generate`."""

import gzip
import re
from pathlib import Path
from typing import Annotated

import typer

from coil.board import SUFFIXES, CoilBoard
from coil.generator import generate
from soldermask_base.command import command
from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic

app = command()

# The highest level takes several times as long for a few per cent.
_COMPRESSION = 4


@app.command()
def main(
    size: Annotated[str, typer.Argument(help="WIDTHxHEIGHT, or one number for a square.")],
    seed: Annotated[int, typer.Option(help="The same size and seed give the same board.")] = 0,
    count: Annotated[int, typer.Option(min=1, help="How many boards, from that seed on.")] = 1,
    span: Annotated[
        int | None, typer.Option(help="Steps from start to end. By default the seed decides.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A .board, .board.gz or .coil file, or else a folder."),
    ] = None,
    solution: Annotated[
        Path | None, typer.Option(help="Save a solution here, one line for each board.")
    ] = None,
) -> None:
    """Make solvable boards, up to 10,000 a side.

    \b
    Example:
      coil generate 40x30 --seed 7 -o level.board --solution level.txt
    """
    sides = re.fullmatch(r"([0-9]{1,9})(?:[xX×]([0-9]{1,9}))?", size.strip())
    if sides is None:
        raise InputError(f"the size must be like 30x20 or 30, not {size!r}")
    width, height = int(sides[1]), int(sides[2] or sides[1])
    is_file = output is not None and output.name.lower().endswith(SUFFIXES)
    if is_file and count > 1:
        raise InputError(f"{output}: a file holds one board; name a folder for {count}")
    solutions = []
    for number in range(seed, seed + count):
        board, path = generate(width, height, number, span)
        if solution:
            solutions.append(f"{path}\n")
        if output is None:
            typer.echo(board.text)
        else:
            name = f"{width}x{height}-seed{number}{f'-span{span}' if span else ''}.board"
            _save(board, output if is_file else output / name)
    if solution:
        write_atomic(solution, "".join(solutions).encode())


def _save(board: CoilBoard, path: Path) -> None:
    suffix, lines = path.suffix.lower(), [board.text]
    if suffix == ".coil":
        lines = [f"{board.width}x{board.height}", *board.rows]
    data = "\n".join([*lines, ""]).encode()
    write_atomic(path, gzip.compress(data, _COMPRESSION, mtime=0) if suffix == ".gz" else data)
