"""`coil check`."""

from typing import Annotated

import typer

from coil.cli.given import SOLUTION_HELP, STDIN, BoardFile, read_game
from soldermask_base.command import command

app = command()


@app.command()
def main(
    board: BoardFile, solution: Annotated[str, typer.Argument(help=SOLUTION_HELP)] = STDIN
) -> None:
    """Check a solution (path or qpath), and say where it goes wrong.

    Exits 0 if it is valid, and 1 if it is not.

    \b
    Example:
      coil solve level.board | coil check level.board
    """
    _, played = read_game(board, solution)
    if not played.valid:
        typer.echo(f"invalid: {played.fault}")
        raise typer.Exit(1)
    typer.echo("valid")
