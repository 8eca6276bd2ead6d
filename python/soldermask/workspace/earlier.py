"""A finished build, opened for revision, with whatever the user has done to it since."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from soldermask.kicad.handwork import Handwork, handwork_in
from soldermask.kicad.read import board_texts, read_board
from soldermask.layout.keep.artwork import Pours, added_zones
from soldermask.layout.keep.kept import Kept
from soldermask.layout.keep.lettering import own_texts
from soldermask.layout.revise import Earlier
from soldermask.model.board import Board, Trace
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design
from soldermask.model.design_file import read_design
from soldermask.model.finding import Finding
from soldermask.model.footprint import mm
from soldermask.resolve import Sources, lock, resolve
from soldermask.verdict import Verdict, read_verdict
from soldermask.workspace import shelves
from soldermask.workspace.as_built import built_design
from soldermask.workspace.folder import (
    BOARD,
    BUILT_DESIGN,
    CHECKED_RULES,
    DESIGN,
    OWN_RULES,
    PROJECT,
    VERDICT,
    built_files,
    edited_files,
    was_edited,
)
from soldermask.workspace.footprint_edits import Marks, footprint_edits
from soldermask.workspace.log import FILE_NAME as LOG
from soldermask.workspace.log import Log, read_log
from soldermask_base.errors import InputError
from soldermask_base.text import first_few

_READ = (BOARD, DESIGN, LOG, lock.FILE_NAME)
"""The files whose edits a revision starts from."""
_CALLED = {
    "board.kicad_sch": "the edits to the schematic",
    PROJECT: f"any rule or setting that was changed in {PROJECT}",
}
LEAST_SHARED = 1 / 3
"""A design that has less than this share of a board's parts is no revision of it."""
NAMES_SHOWN = 12


@dataclass(frozen=True, slots=True)
class EarlierBuild:
    folder: Path
    verdict: Verdict
    circuit: Circuit
    """As it was built."""
    design: Design
    """As `design.json` has it now."""
    log: Log
    lock: Path | None
    board: Board | None
    """As its file has it now."""
    handwork: Handwork
    files: dict[str, bytes] = field(repr=False)
    """As they were before any was read."""

    @classmethod
    def at(cls, folder: Path, *, fresh: bool = False) -> "EarlierBuild":
        """Opens a build. If the layout is to be `fresh`, its board need not be readable."""
        if not (folder / VERDICT).is_file():
            raise InputError(f"{folder}: holds no finished build; {_advice(folder)}")
        files = built_files(folder)
        verdict, design = read_verdict(folder / VERDICT), read_design(folder / DESIGN)
        pinned = path if (path := folder / lock.FILE_NAME).is_file() else None
        circuit, _ = resolve(built_design(folder), sources=Sources(lock=pinned))
        board = _board_in(folder, fresh=fresh)
        handwork = handwork_in(board_texts(folder / BOARD)[0] if board else "", circuit.design.name)
        return cls(
            folder, verdict, circuit, design, read_log(folder), pinned, board, handwork, files
        )

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed its design, its board or its rules since it was built."""
        return (
            self.design != self.circuit.design
            or (BUILT_DESIGN not in self.files and was_edited(self.folder, DESIGN))
            or was_edited(self.folder, BOARD)
            or self.files.get(OWN_RULES) != self.files.get(CHECKED_RULES)
        )

    @property
    def drawn(self) -> frozenset[Trace]:
        """The tracks and vias that a person drew, adjusted or locked, before any revision."""
        return frozenset({*self.handwork.drawn, *self.log.drawn})

    @property
    def marks(self) -> Marks:
        return Marks.on(self.board, self.circuit) if self.board else Marks({})

    def layout_for(self, design: Design) -> Earlier | None:
        """Returns the layout to keep, unless none was found or `design` is of another board."""
        if self.verdict.errors("layout.no_room") and not was_edited(self.folder, BOARD):
            return None
        built = {part.ref for part in self.circuit.parts}
        there = built & {each.reference for each in self.board.footprints} if self.board else set()
        shared = there & {part.ref for part in design.parts}
        if not (self.board and shared) or len(shared) < LEAST_SHARED * len(there):
            return None
        try:
            Kept(self.board).site(())
        except InputError as error:
            raise InputError(f"{self.folder / BOARD}: {error}; mend it, or pass --fresh") from None
        return Earlier(self.board, self.circuit.design, self.drawn, self._pours(self.board))

    def edits_lost(self, board: Board | None, *, kept: bool) -> Iterator[Finding]:
        """Tells of each edit of the user's that `board` lacks. It has the layout if `kept`."""
        edited = was_edited(self.folder, BOARD)
        names = (name for name in edited_files(self.folder) if name not in _READ)
        lost = [_CALLED.get(name, f"your {name}") for name in names]
        if self.board and board and kept:
            lost += self._footprints_lost(self.board, board) if edited else ()
            lost += (f"the {kind}" for kind in self.handwork.unread)
            lost += _artwork_lost(self.board, board)
            if marks := "; ".join(self.marks.described(board)):
                yield Finding("revise.marks_kept", "note", f"as set in KiCad, {marks}")
        elif edited or (self.board and self._has_handwork(self.board)):
            lost.append("the edits to the board")
        if lost:
            message = f"only the earlier build has {'; '.join(first_few(lost, NAMES_SHOWN))}"
            yield Finding("revise.edit_lost", "warning", message)
        if edited and kept:
            message = "took over the edits made in KiCad; the board's settings are made anew"
            yield Finding("revise.edits_kept", "note", message)

    def _pours(self, board: Board) -> Pours:
        size = self.verdict.size_mm
        return Pours.of(board, self.circuit, size and (mm(size[0]), mm(size[1])))

    def _has_handwork(self, board: Board) -> bool:
        """Tells whether a board holds edits that an earlier revision took over."""
        found = self.drawn or self.marks.changed or own_texts(board) or added_zones(board)
        return bool(found) or self._pours(board).were_edited(board)

    def _footprints_lost(self, old: Board, board: Board) -> Iterator[str]:
        yield from footprint_edits(old, self.circuit, self.handwork.footprints)
        deleted = {part.ref for part in self.circuit.parts}
        deleted -= {footprint.reference for footprint in old.footprints}
        back = (each.reference for each in board.footprints if each.reference in deleted)
        yield from (f"{ref} deleted: it is still in the design" for ref in sorted(back))


def _advice(folder: Path) -> str:
    if number := shelves.interrupted(folder):
        return f"go back to the one that it held with --to {number}"
    kept = ", ".join(map(str, shelves.numbers(folder)))
    return f"build one, or give --to one of its revisions ({kept})" if kept else "build one first"


def _board_in(folder: Path, *, fresh: bool) -> Board | None:
    try:
        return read_board(folder / BOARD) if (folder / BOARD).exists() else None
    except InputError as error:
        if fresh:
            return None
        raise InputError(f"{error}; mend it, or pass --fresh") from None


def _artwork_lost(old: Board, board: Board) -> Iterator[str]:
    yield from (f"the text {t.text!r}" for t in own_texts(old) if t not in board.texts)
    shapes = {zone.rings for zone in board.zones}
    for zone in added_zones(old):
        if zone.rings not in shapes and not any(zone.name == own.name != "" for own in board.zones):
            yield f"the zone on {zone.net}"
