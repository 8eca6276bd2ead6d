"""A finished build, opened for revision, with whatever the user has done to it since."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from soldermask.kicad.handwork import Handwork, handwork_in
from soldermask.kicad.read import board_texts, read_board
from soldermask.layout.keep.artwork import added_zones
from soldermask.layout.keep.kept import Kept
from soldermask.layout.keep.lettering import own_texts
from soldermask.layout.revise import Earlier
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design
from soldermask.model.design_file import read_design
from soldermask.model.finding import Finding
from soldermask.model.footprint import Footprint
from soldermask.resolve import Sources, lock, resolve
from soldermask.verdict import Verdict, read_verdict
from soldermask.workspace import shelves
from soldermask.workspace.folder import BOARD, BUILT_DESIGN, DESIGN, VERDICT, was_edited
from soldermask.workspace.log import Log, read_log
from soldermask_base.errors import InputError
from soldermask_base.text import first_few

SHEET = "board.kicad_sch"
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

    @classmethod
    def at(cls, folder: Path) -> "EarlierBuild":
        if not (folder / VERDICT).is_file():
            kept = shelves.numbers(folder)
            advice = f"; go back to one with --to {kept[-1]}" if kept else "; build one first"
            raise InputError(f"{folder}: holds no finished build{advice}")
        verdict, design = read_verdict(folder / VERDICT), read_design(folder / DESIGN)
        built = read_design(folder / BUILT_DESIGN) if (folder / BUILT_DESIGN).exists() else design
        pinned = path if (path := folder / lock.FILE_NAME).is_file() else None
        circuit, _ = resolve(built, sources=Sources(lock=pinned))
        board = read_board(folder / BOARD) if (folder / BOARD).exists() else None
        handwork = handwork_in(board_texts(folder / BOARD)[0] if board else "")
        return cls(folder, verdict, circuit, design, read_log(folder), pinned, board, handwork)

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed its design or its board since it was built."""
        return self.design != self.circuit.design or was_edited(self.folder, BOARD)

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
        return Earlier(self.board, self.circuit.design, self.handwork.drawn.union(self.log.drawn))

    def edits_lost(self, circuit: Circuit, board: Board | None, *, kept: bool) -> Iterator[Finding]:
        """Tells of each edit of the user's that `board` lacks. It has the layout if `kept`."""
        edited = was_edited(self.folder, BOARD)
        lost = ["the edits to the schematic"] * was_edited(self.folder, SHEET)
        if self.board and board and kept:
            lost += self._footprints_lost(self.board, circuit, board) if edited else ()
            lost += (f"the {kind}" for kind in self.handwork.unread)
            lost += _artwork_lost(self.board, board)
        elif self.board and (
            edited or self.log.drawn or own_texts(self.board) or added_zones(self.board)
        ):
            lost.append("the edits to the board")
        if lost:
            message = f"only the earlier build has {'; '.join(first_few(lost, NAMES_SHOWN))}"
            yield Finding("revise.edit_lost", "warning", message)
        if edited and kept:
            message = (
                "took over the edits made in KiCad; the rules, the board's settings and its title"
                " block are made anew"
            )
            yield Finding("revise.edits_kept", "note", message)

    def _footprints_lost(self, old: Board, circuit: Circuit, board: Board) -> Iterator[str]:
        was, now = ({part.ref: part for part in each.parts} for each in (self.circuit, circuit))
        made = {footprint.reference: footprint for footprint in board.footprints}
        same = {ref for ref in made if ref in was and was[ref].footprint == now[ref].footprint}
        for footprint in old.footprints:
            ref = footprint.reference
            if ref not in was:
                yield f"{ref or footprint.name}, which is not in the design"
            elif (footprint.name, footprint.value) != (was[ref].footprint.name, was[ref].value):
                yield f"the footprint or value that {ref} was given by hand"
            elif ref in same and _pads(footprint) != _pads(made[ref]):
                yield f"the edits to the pads of {ref}"
        deleted = was.keys() - {footprint.reference for footprint in old.footprints}
        yield from (
            f"{ref} deleted: it is still in the design" for ref in sorted(deleted & made.keys())
        )


def _artwork_lost(old: Board, board: Board) -> Iterator[str]:
    yield from (f"the text {t.text!r}" for t in own_texts(old) if t not in board.texts)
    shapes = {zone.rings for zone in board.zones}
    for zone in added_zones(old):
        if zone.rings not in shapes and not any(zone.name == own.name != "" for own in board.zones):
            yield f"the zone on {zone.net}"


def _pads(footprint: Footprint) -> list[tuple[object, ...]]:
    """Returns the pads to a micrometre, since KiCad turns them and rounds them when it saves."""
    return sorted(
        (pad.number, *(round(length / 1000 + 0.123) for length in (*at, *pad.size, *drill)))
        for pad in footprint.pads
        for at in [(pad.at[0], -pad.at[1] if footprint.back else pad.at[1])]
        for drill in [pad.drill.size if pad.drill else (0, 0)]
    )
