"""The `coil` command line."""

from soldermask_base.command import command_line

COMMANDS: dict[str, str] = {
    "evaluate": "evaluate",
    "bench": "bench",
    "meta": "meta",
    "generate": "generate",
}

app = command_line(__name__, "Evaluate Mortal Coil searches and solve large boards.", COMMANDS)
