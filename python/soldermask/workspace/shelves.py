"""`revisions/N`: the builds that a folder has held, each whole, to go back to."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from soldermask.model.design_file import design_json, read_design
from soldermask.verdict import Verdict, read_verdict
from soldermask.workspace import log
from soldermask.workspace.as_built import built_design
from soldermask.workspace.folder import (
    DESIGN,
    LOCK_SECONDS,
    STATE,
    VERDICT,
    built_files,
    copy_into,
    sole_use,
)
from soldermask_base.errors import InputError
from soldermask_base.files import rename, write_atomic

FOLDER = "revisions"
_REPLACED = Path(STATE, "replaced")
"""Names the shelf of the build that is being replaced, until another is whole."""


def numbers(folder: Path) -> list[int]:
    """Returns the numbers of the whole builds that are kept, the oldest first."""
    names = (path.parent.name for path in (folder / FOLDER).glob(f"*/{VERDICT}"))
    return sorted(int(name) for name in names if name.isascii() and name.isdecimal())


def new_shelf(folder: Path) -> Path:
    """Returns a place after all the others, even if some have been deleted."""
    taken = (path.name for path in (folder / FOLDER).glob("*"))
    last = max((int(name) for name in taken if name.isascii() and name.isdecimal()), default=0)
    return folder / FOLDER / str(last + 1)


@contextmanager
def replacing(folder: Path, *, always: bool) -> Iterator[Path | None]:
    """Holds a folder while its build is replaced, and yields where that build is kept.

    One that was revised is always kept, since no design file can make it again.
    """
    with sole_use(folder, "build", LOCK_SECONDS):
        shelf = None
        if (folder / VERDICT).exists():
            (folder / _REPLACED).unlink(missing_ok=True)
            if always or (folder / log.FILE_NAME).exists():
                shelf = _shelve(folder)
                write_atomic(folder / _REPLACED, shelf.name.encode())
        yield shelf
        (folder / _REPLACED).unlink(missing_ok=True)


def interrupted(folder: Path) -> int | None:
    """Returns the number of the build that a folder held until a kill, if that is kept."""
    with suppress(OSError, ValueError):
        if (number := int((folder / _REPLACED).read_bytes())) in numbers(folder):
            return number
    return None


def _shelve(folder: Path) -> Path:
    """Copies the folder's build, edits and all, unless it is kept already. Returns where it is."""
    files = built_files(folder)
    for shelf in (folder / FOLDER / str(number) for number in reversed(numbers(folder))):
        is_alike = (shelf / VERDICT).read_bytes() == files.get(VERDICT)
        if is_alike and (files == built_files(shelf) or files == _as_built(shelf)):
            return shelf
    staging, shelf = folder / STATE / "shelving", new_shelf(folder)
    shutil.rmtree(staging, ignore_errors=True)
    try:
        for name, data in files.items():
            write_atomic(staging / name, data)
        shelf.parent.mkdir(exist_ok=True)
        rename(staging, shelf)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return shelf


def go_back(folder: Path | str, number: int) -> tuple[Verdict, Path | None]:
    """Makes a folder hold the build in its `revisions/NUMBER` again.

    `design.json` is the design that was built: an edit that came later stays on the shelf.
    Returns that build's verdict, and where the build that it replaced is kept, if there was one.
    """
    folder = Path(folder)
    if number not in (kept := numbers(folder)):
        known = ", ".join(map(str, kept)) or "none"
        raise InputError(f"{folder}: has no revision {number} to go back to (it has {known})")
    source = folder / FOLDER / str(number)
    verdict = read_verdict(source / VERDICT)
    files = _as_built(source)
    with replacing(folder, always=True) as shelf:
        copy_into(folder, files, source, shelf)
    return verdict, shelf


def _as_built(shelf: Path) -> dict[str, bytes]:
    files, design = built_files(shelf), built_design(shelf)
    with suppress(InputError):
        if read_design(shelf / DESIGN) == design:
            return files
    return files | {DESIGN: design_json(design)}
