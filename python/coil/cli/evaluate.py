"""`coil evaluate`. Even a wrong argument is reported as JSON, since programs read the output."""

import hashlib
import io
import sys
from itertools import zip_longest
from typing import Annotated, Any, NoReturn

import orjson
import typer
from typer.core import TyperCommand

from coil.board import CoilBoard, parse_fields, whole_number
from coil.search import SCHEMA_VERSION, evaluate
from coil.settings import MEANINGS, RULES, Limits, SearchConfig
from soldermask_base.command import command
from soldermask_base.errors import InputError

app = command()

# What stdin may hold besides the cells.
_SPARE_CHARACTERS = 128
_LIMITS, _CONFIG = Limits(), SearchConfig()


def _fail(error: str) -> NoReturn:
    typer.echo(orjson.dumps({"schemaVersion": SCHEMA_VERSION, "status": "error", "error": error}))
    raise typer.Exit(2)


class _Command(TyperCommand):
    """Takes `--key value` pairs and nothing else.

    Typer's own conversion of values imports pydantic, which takes longer than most searches.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if "--help" in args or ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        options = {option.opts[0]: option for option in self.params}
        ctx.params = {option.name: option.default for option in self.params}
        try:
            for key, text in zip_longest(args[::2], args[1::2]):
                if key not in options:
                    raise InputError(f"unknown argument {key!r}; see coil evaluate --help")
                if text is None:
                    raise InputError(f"{key} needs a value")
                is_number = isinstance(options[key].default, int)
                ctx.params[options[key].name] = whole_number(key, text) if is_number else text
        except InputError as error:
            _fail(str(error))
        return []


def _switch(name: str) -> Any:
    return typer.Option(metavar="on|off", help=MEANINGS[name])


@app.command(cls=_Command)
def main(
    ctx: typer.Context,
    budget: Annotated[int, typer.Option(help="The most nodes, or slides made.")] = _LIMITS.budget,
    timeout_ms: Annotated[int, typer.Option(help="The most milliseconds.")] = _LIMITS.timeout_ms,
    max_cells: Annotated[int, typer.Option(help="The largest W*H.")] = _LIMITS.max_cells,
    depth_limit: Annotated[int, typer.Option(help="The most slides deep.")] = _LIMITS.depth_limit,
    directions: Annotated[str, typer.Option(help=MEANINGS["directions"])] = _CONFIG.directions,
    starts: Annotated[str, typer.Option(help=MEANINGS["starts"])] = _CONFIG.starts,
    pruning: Annotated[str, _switch("pruning")] = "on",
    parity: Annotated[str, _switch("parity")] = "off",
    connectivity: Annotated[str, _switch("connectivity")] = "off",
    cover: Annotated[str, _switch("cover")] = "off",
    rooms: Annotated[str, _switch("rooms")] = "off",
    memory: Annotated[str, _switch("memory")] = "off",
    moves: Annotated[str, typer.Option(help=MEANINGS["moves"])] = _CONFIG.moves,
    restarts: Annotated[int, typer.Option(help=MEANINGS["restarts"])] = _CONFIG.restarts,
) -> None:
    """Search one board within limits, and print the result as JSON.

    The board comes on standard input, as x=W&y=H&board=CELLS.

    \b
    Example:
      coil generate 20 | coil evaluate --budget 50000 --cover on
    """
    try:
        limits = Limits(budget, timeout_ms, max_cells, depth_limit)
        rules = {name: _is_on(name, ctx.params[name]) for name in RULES}
        config = SearchConfig(directions, starts, moves=moves, restarts=restarts, **rules)
        text = _read_input(max_cells + _SPARE_CHARACTERS)
        fields = parse_fields(text, ("x", "y", "board"), allow_others=True)
        board = CoilBoard.from_fields(fields, max_cells)
    except InputError as error:
        _fail(str(error))
    as_given = {"boardSha256": hashlib.sha256(text.encode()).hexdigest()}
    typer.echo(orjson.dumps(evaluate(board, config, limits) | as_given))


def _is_on(name: str, value: str) -> bool:
    if value not in ("on", "off"):
        raise InputError(f"{name} must be on or off, not {value!r}")
    return value == "on"


def _read_input(limit: int) -> str:
    try:
        text = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", newline="").read(limit + 1)
    except UnicodeDecodeError:
        raise InputError("the input is not UTF-8 text") from None
    if len(text) > limit:
        raise InputError(f"the input is longer than {limit} characters; raise --max-cells")
    if not text.strip():
        raise InputError("the input is empty; give x=W&y=H&board=CELLS on standard input")
    return text.strip()
