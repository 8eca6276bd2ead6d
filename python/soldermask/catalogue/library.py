"""Symbols and footprints by name: the user's own KiCad libraries, then the embedded ones."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from soldermask.catalogue import archive, source_text
from soldermask.catalogue.archive import Shelf
from soldermask.catalogue.symbol import Symbol, read_symbol
from soldermask.kicad.read import read_footprint
from soldermask.model.footprint import Footprint
from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic

EMBEDDED = Path(__file__).parent / "data" / "kicad.zip"
_SUFFIXES = (".kicad_sym", ".kicad_mod")
_MOST_ANCESTORS = 16


class Library:
    """Where two archives hold the same name, the earlier one wins."""

    def __init__(self, archives: Sequence[tuple[Shelf, Shelf]]) -> None:
        self.symbol_shelves = [symbols for symbols, _ in archives]
        self.footprint_shelves = [footprints for _, footprints in archives]
        self._symbols: dict[str, Symbol] = {}
        self._footprints: dict[str, Footprint] = {}

    def symbol(self, name: str) -> Symbol:
        """Raises `KeyError` if there is none."""
        if name not in self._symbols:
            lineage = [_entry(self.symbol_shelves, name)]
            try:
                while (parent := source_text.parent_of(lineage[-1])) and len(
                    lineage
                ) < _MOST_ANCESTORS:
                    lineage.append(_entry(self.symbol_shelves, f"{name.split(':')[0]}:{parent}"))
                self._symbols[name] = read_symbol(source_text.flattened(name, lineage))
            except (ValueError, LookupError) as error:
                raise InputError(f"the symbol {name} is malformed: {error}") from None
        return self._symbols[name]

    def footprint(self, name: str) -> Footprint:
        """Raises `KeyError` if there is none."""
        if name not in self._footprints:
            try:
                read = read_footprint(self.footprint_text(name))
            except InputError as error:
                raise InputError(f"the footprint {name} is malformed: {error}") from None
            self._footprints[name] = replace(read, name=name)
        return self._footprints[name]

    def pads(self, footprint: str) -> set[str]:
        return {pad.number for pad in self.footprint(footprint).pads if pad.number}

    def footprint_text(self, name: str) -> str:
        """The whole `.kicad_mod`, with its 3D model's path."""
        return _entry(self.footprint_shelves, name)

    def has_symbol(self, name: str) -> bool:
        return name in _starting(self.symbol_shelves, name)

    def has_footprint(self, name: str) -> bool:
        return name in _starting(self.footprint_shelves, name)

    def footprints(self, *prefixes: str) -> list[str]:
        """The names that start with any of `prefixes`, in that order."""
        return [name for prefix in prefixes for name in _starting(self.footprint_shelves, prefix)]

    def is_own(self, name: str) -> bool:
        """Whether this symbol is from the user's libraries."""
        return name in _starting(self.symbol_shelves[:-1], name)


def _entry(shelves: Iterable[Shelf], name: str) -> str:
    for shelf in shelves:
        if (entry := shelf.entry(name)) is not None:
            return entry
    raise KeyError(name)


def _starting(shelves: Iterable[Shelf], prefix: str) -> Iterator[str]:
    return chain.from_iterable(shelf.starting(prefix) for shelf in shelves)


@cache
def _embedded_shelves() -> tuple[Shelf, Shelf]:
    return archive.open_shelves(EMBEDDED)


@cache
def embedded() -> Library:
    return Library([_embedded_shelves()])


def with_own(paths: Sequence[Path], cache_folder: Path) -> Library:
    """The embedded library behind these files and folders, packed anew when they change."""
    files = [file for path in paths for file in _library_files(path)]
    if not files:
        return embedded()
    state = [(str(f.resolve()), f.stat().st_size, f.stat().st_mtime_ns) for f in files]
    place = hashlib.sha256(repr([str(path.resolve()) for path in paths]).encode()).hexdigest()[:12]
    content = hashlib.sha256(repr((archive.VERSION, state)).encode()).hexdigest()[:12]
    packed = cache_folder / f"{place}-{content}.zip"
    if not packed.exists():
        write_atomic(packed, archive.pack(*archive.read_libraries(files)))
        for stale in set(cache_folder.glob(f"{place}-*.zip")) - {packed}:
            stale.unlink(missing_ok=True)
    return _opened(packed)


@lru_cache(maxsize=8)
def _opened(packed: Path) -> Library:
    """Read whole, so that the file can be replaced while it is in use."""
    return Library([archive.open_shelves(io.BytesIO(packed.read_bytes())), _embedded_shelves()])


def _library_files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such library file or folder")
    files = [f for f in (path, *sorted(path.rglob("*"))) if f.suffix.lower() in _SUFFIXES]
    if not files:
        raise InputError(f"{path}: holds no .kicad_sym or .kicad_mod file")
    return files
