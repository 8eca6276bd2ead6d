"""A distributor's table that the user has imported, searched offline."""

import re
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

from soldermask.catalogue import values
from soldermask.catalogue.distributor import Row
from soldermask.catalogue.numbers import squashed
from soldermask_base.errors import InputError

VERSION = 1
COLUMNS = ", ".join(field.name for field in fields(Row))
_MOST_NUMBERED = 300
_MOST_WORDS = 16
_FILLER = {"a", "an", "and", "for", "in", "of", "the", "with", "smd", "smt", "chip", "ohm", "ohms"}


class Table:
    """Rows are stored in order of rank, so the first found are the best."""

    def __init__(self, path: Path) -> None:
        self._path = path
        version = self._query("PRAGMA user_version")[0][0]
        if version > VERSION:
            raise InputError(f"{path}: table version {version} needs a newer soldermask")
        if version < 1:
            raise InputError(f"{path}: not a table of parts; import the table again")

    def numbered(self, number: str) -> list[Row]:
        key = squashed(number).upper()
        found = (
            "SELECT rowid FROM parts WHERE lcsc = ?1 OR key BETWEEN ?1 AND ?1 || '~' ORDER BY key"
        )
        return self._rows(f"{found} LIMIT {_MOST_NUMBERED}", key) if key else []

    def search(self, words: str, limit: int) -> list[Row]:
        terms = " AND ".join(_terms(words)[:_MOST_WORDS])
        found = self._rows("SELECT rowid FROM words(?) LIMIT ?", terms, limit) if terms else []
        key = squashed(words).upper()
        if len(found) < limit and len(words.split()) == 1 and len(key) >= 3:
            found += self._rows("SELECT rowid FROM numbers(?) LIMIT ?", f'"{key}"', limit)
        return list(dict.fromkeys(found))[:limit]

    def _rows(self, rowids: str, *arguments: object) -> list[Row]:
        query = f"SELECT {COLUMNS} FROM parts WHERE rowid IN ({rowids}) ORDER BY rowid"
        return [Row(*cells) for cells in self._query(query, *arguments)]

    def _query(self, query: str, *arguments: object) -> list[sqlite3.Row]:
        try:
            with closing(
                sqlite3.connect(f"{self._path.resolve().as_uri()}?mode=ro", uri=True)
            ) as db:
                return db.execute(query, arguments).fetchall()
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self._path}: {error}; import the table again") from None


def _terms(words: str) -> list[str]:
    """FTS5 terms, in which a quantity is spelled as the distributor spells it."""
    terms = []
    for word in values.joined(words).split():
        if values.is_quantity(word) and not word.isdecimal():
            quantity = values.quantities(word)[0]
            units = [quantity.unit] if quantity.unit else [values.OHM, "F", "H"]
            spellings = {word, *(values.spelled(quantity.value, unit) for unit in units)}
            terms.append("(" + " OR ".join(f'"{spelling}"' for spelling in sorted(spellings)) + ")")
        elif word.lower() not in _FILLER and (text := re.sub(r"[^\w.%]+", " ", word).strip(" .")):
            terms.append(f'("{text}" OR "{text}s")' if text.isalpha() else f'"{text}"')
    return terms
