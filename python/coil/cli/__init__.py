"""The `coil` command line."""

from soldermask_base.command import command_line

COMMANDS: dict[str, str] = {
    "solve": "solve",
    "check": "check",
    "draw": "draw",
    "evaluate": "evaluate",
    "bench": "bench",
    "meta": "meta",
    "generate": "generate",
}

app = command_line(__name__, "Evaluate Mortal Coil searches and solve large boards.", COMMANDS)
