"""CSV that a spreadsheet opens without running any of it."""

import csv
import io
from collections.abc import Iterable

Cell = str | int | float
_STARTS_FORMULA = ("=", "+", "-", "@")


def sheet(rows: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    content = text.getvalue()
    # Without a byte-order mark Excel misreads µ and Ω.
    return content.encode("ascii" if content.isascii() else "utf-8-sig")


def _inert(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    line = " ".join(cell.replace("\0", " ").split())
    return f"'{line}" if line.startswith(_STARTS_FORMULA) else line
