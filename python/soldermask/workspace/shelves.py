"""`revisions/N`: the builds that a folder has held, each whole, to go back to."""

import shutil
from pathlib import Path

from soldermask.verdict import Verdict, read_verdict
from soldermask.workspace.folder import (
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


def numbers(folder: Path) -> list[int]:
    """Returns the numbers of the whole builds that are kept, the oldest first."""
    names = (path.parent.name for path in (folder / FOLDER).glob(f"*/{VERDICT}"))
    return sorted(int(name) for name in names if name.isascii() and name.isdecimal())


def new_shelf(folder: Path) -> Path:
    """Returns a place after all the others, even if some have been deleted."""
    taken = (path.name for path in (folder / FOLDER).glob("*"))
    last = max((int(name) for name in taken if name.isascii() and name.isdecimal()), default=0)
    return folder / FOLDER / str(last + 1)


def shelve(folder: Path) -> Path:
    """Copies the folder's build, edits and all, unless it is kept already. Returns where it is."""
    with sole_use(folder, "build", LOCK_SECONDS):
        files = built_files(folder)
        for shelf in (folder / FOLDER / str(number) for number in reversed(numbers(folder))):
            if (shelf / VERDICT).read_bytes() == files.get(VERDICT) and built_files(shelf) == files:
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

    Returns that build's verdict, and where the build that it replaced is kept, if there was one.
    """
    folder = Path(folder)
    if number not in (kept := numbers(folder)):
        known = ", ".join(map(str, kept)) or "none"
        raise InputError(f"{folder}: has no revision {number} to go back to (it has {known})")
    source = folder / FOLDER / str(number)
    verdict = read_verdict(source / VERDICT)
    shelf = shelve(folder) if (folder / VERDICT).exists() else None
    copy_into(folder, source, shelf)
    return verdict, shelf
