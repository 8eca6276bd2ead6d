"""`coil draw`."""

from pathlib import Path
from typing import Annotated

import typer

from coil.checking import Played, check
from coil.cli.given import SOLUTION_HELP, STDIN, BoardFile, read_board, read_game
from coil.drawing import draw_svg, draw_text
from coil.solver import solve
from soldermask_base.command import command
from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic

app = command()

_FORMATS = {".svg": draw_svg, ".txt": draw_text}


@app.command()
def main(
    board: BoardFile = STDIN,
    solution: Annotated[str | None, typer.Argument(help=SOLUTION_HELP)] = None,
    solved: Annotated[bool, typer.Option("--solve", help="Find a path, and draw that.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="An .svg or .txt file. By default, print text."),
    ] = None,
) -> None:
    """Draw a board and its path. A wrong path is drawn as far as it goes.

    \b
    Example:
      coil draw level.board --solve -o level.svg
    """
    draw = _FORMATS.get(output.suffix.lower()) if output else draw_text
    if draw is None:
        raise InputError(f"{output}: the name must end in {' or '.join(_FORMATS)}")
    if solved and solution is not None:
        raise InputError("give a solution or --solve, but not both")
    played: Played | None = None
    if solution is None:
        grid = read_board(board)
    else:
        grid, played = read_game(board, solution)
    if solved:
        result = solve(grid)
        if result.solution is None:
            typer.echo(f"no path to draw: {result.status}", err=True)
        else:
            played = check(grid, result.solution)
    if played is not None and not played.valid:
        typer.echo(f"invalid: {played.fault}", err=True)
    picture = draw(grid, played).encode()
    if output:
        write_atomic(output, picture)
    else:
        typer.echo(picture, nl=False)
