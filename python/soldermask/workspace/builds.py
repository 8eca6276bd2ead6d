"""A folder of builds, each in a folder of its own, which the workbench and the MCP server share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from soldermask.workspace.folder import VERDICT
from soldermask_base.errors import InputError
from soldermask_base.home import home

_LONGEST_SLUG = 48


def slug(name: str) -> str:
    """Any text as a plain file name."""
    return "-".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_SLUG].rstrip("-") or "board"


@dataclass(frozen=True, slots=True)
class Builds:
    folder: Path

    @classmethod
    def at(cls, folder: Path | None) -> "Builds":
        folder = (folder or home() / "builds").expanduser().resolve()
        folder.mkdir(parents=True, exist_ok=True)
        return cls(folder)

    @contextmanager
    def reserve(self, name: str) -> Iterator[Path]:
        """A new folder, numbered so that no build replaces another. If left empty, it goes."""
        numbers = (re.match(r"\d{4,9}(?=-)", entry.name) for entry in self.folder.iterdir())
        places = (
            self.folder / f"{number:04}-{slug(name)}"
            for number in count(max((int(n[0]) for n in numbers if n), default=0) + 1)
        )
        folder = next(filter(_made, places))
        try:
            yield folder
        finally:
            with suppress(OSError):
                folder.rmdir()

    def finished(self) -> list[Path]:
        """The folders that hold a whole build, newest first."""
        verdicts = [path for path in self.folder.glob(f"*/{VERDICT}") if self._holds(path)]
        verdicts.sort(key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)
        return [path.parent for path in verdicts]

    def file(self, *names: str) -> Path:
        """A file that exists and, once links are followed, is inside the folder."""
        path = self.folder.joinpath(*names)
        if not self._holds(path):
            raise InputError(f"{'/'.join(names)}: no such file in {self.folder}")
        return path

    def _holds(self, path: Path) -> bool:
        # The first test comes before any look at the disk: on Windows a path may name a server.
        try:
            inside = path.is_relative_to(self.folder) and path.resolve().is_relative_to(self.folder)
            return inside and path.is_file()
        except (OSError, ValueError, RuntimeError):
            return False


def _made(folder: Path) -> bool:
    try:
        folder.mkdir()
    except FileExistsError:
        return False
    return True
