"""The manual's pages, their code blocks, and the commands that they name."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

import typer

import coil.cli
import soldermask.cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = {
    "soldermask": typer.main.get_command(soldermask.cli.app),
    "coil": typer.main.get_command(coil.cli.app),
}
BLOCK = re.compile(
    r"^(?:<!-- not run: (?P<reason>.+) -->\n+)?```(?P<language>\w*)\n(?P<code>(?s:.*?))^```$",
    re.MULTILINE,
)


class Block(NamedTuple):
    language: str
    code: str
    reason: str | None
    """Why it is not run."""


def blocks(page):
    found = BLOCK.finditer(page.read_text("utf-8"))
    return [Block(**match.groupdict()) for match in found]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def commands(words, command):
    """Every command at or below `command` that does work, with the words that call it."""
    if not hasattr(command, "list_commands"):
        yield words, command
        return
    for name in command.list_commands(None):
        yield from commands((*words, name), command.get_command(None, name))


COMMANDS = dict(pair for name, top in PROGRAMS.items() for pair in commands((name,), top))


def check_calls(script):
    """Each call of our programs in `script` names a command and options that exist."""
    calls = re.findall(r"(?:^|\| )\s*((?:soldermask|coil) [a-z][^|>\n]*)", script, re.MULTILINE)
    for call in calls:
        words = tuple(shlex.split(call.removesuffix("\\"), comments=True))
        names = [name for name in COMMANDS if words[: len(name)] == name]
        assert names, f"no such command: {call}"
        known = {flag for p in COMMANDS[names[0]].params for flag in (*p.opts, *p.secondary_opts)}
        used = {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)}
        assert used <= known | {"--help"}, f"no such option: {call}"
