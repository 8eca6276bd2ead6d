"""What a person changed inside the footprints of a built board."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace

from soldermask.analysis import analyse
from soldermask.copper.outline import outline_box
from soldermask.export.schematic import links
from soldermask.kicad.handwork import Particulars
from soldermask.kicad.write_values import literal
from soldermask.layout.footprints.mating import mating_of
from soldermask.layout.rules import bare_board
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.fabs import DEFAULT_FAB, fabs
from soldermask.model.footprint import Footprint, Pad, Point, mm
from soldermask.model.geometry import Box, flipped, on_board, plus

MARKS = {
    "dnp": "do not populate",
    "exclude_from_bom": "not in the BOM",
    "exclude_from_pos_files": "not in the position file",
}
"""The attributes that say how a part is assembled, each as it is put to a person."""
_ADDED_BY_KICAD = frozenset({"allow_missing_courtyard"})
_OVERRIDES = ("clearance", "mask_margin", "paste_margin", "paste_ratio", "zone_connection")
_TRIMMED = mm(1)
"""A build leaves out a footprint's silkscreen as near as this to the edge."""


@dataclass(frozen=True, slots=True)
class Marks:
    """The marks that a person has set (True) or cleared (False), by reference."""

    changed: Mapping[str, Mapping[str, bool]]

    @classmethod
    def on(cls, board: Board, circuit: Circuit) -> "Marks":
        usual = {part.ref: set(part.footprint.attributes) for part in circuit.parts}
        changed = {
            land.reference: {mark: mark in land.attributes for mark in MARKS if mark in other}
            for land in board.footprints
            if land.reference in usual
            if (other := MARKS.keys() & (usual[land.reference] ^ set(land.attributes)))
        }
        return cls(changed)

    def put_on(self, board: Board) -> Board:
        def marked(land: Footprint) -> Footprint:
            marks = dict.fromkeys(land.attributes, True) | {**self.changed.get(land.reference, {})}
            return replace(land, attributes=tuple(mark for mark, is_set in marks.items() if is_set))

        return replace(board, footprints=tuple(map(marked, board.footprints)))

    def described(self, board: Board) -> Iterator[str]:
        for ref in (land.reference for land in board.footprints):
            for mark, is_set in self.changed.get(ref, {}).items():
                yield f"{ref} {'is' if is_set else 'is no longer'} marked {MARKS[mark]!r}"


def footprint_edits(
    board: Board, circuit: Circuit, particulars: Mapping[str, Particulars]
) -> Iterator[str]:
    """Names each difference from the footprints that were built, but for places and marks."""
    request, parts = circuit.design.board, {part.ref: part for part in circuit.parts}
    bare, _ = bare_board(analyse(circuit), fabs(request.layers)[request.fab or DEFAULT_FAB])
    built = {land.reference: land for land in bare.footprints}
    corner, size = outline_box(board)
    inside = Box.around([corner, plus(corner, size)]).grown(-_TRIMMED)
    for land in board.footprints:
        ref = land.reference
        if ref not in parts:
            yield f"{ref or land.name}, which is not in the design"
        elif (land.name, land.value) != (parts[ref].footprint.name, parts[ref].value):
            yield f"the footprint or value that {ref} was given by hand"
        else:
            ours = flipped(built[ref]) if land.back else built[ref]
            hangs = mating_of(parts[ref].kind, ours) is not None
            found = [*_differences(land, ours, inside, at_an_edge=hangs)]
            if own := particulars.get(ref):
                usual = {name: literal(text) for name, text in links.fields(parts[ref]).items()}
                found += (
                    f"field {n}" for n, text in own.fields.items() if text != usual.get(n, "")
                )
                found += own.others
            if found:
                yield f"the edits to the {', '.join(found)} of {ref}"


def _differences(
    land: Footprint, ours: Footprint, inside: Box, *, at_an_edge: bool
) -> Iterator[str]:
    """A part that was built `at_an_edge` may lack some silkscreen, wherever it is now."""

    def settings(each: Footprint) -> object:
        kinds = set(each.attributes) - MARKS.keys() - _ADDED_BY_KICAD
        return kinds, each.net_ties, [getattr(each, name) or None for name in _OVERRIDES]

    ink = (at for each in ours.graphics if each.layer.endswith("SilkS") for at in each.points)
    is_whole = not at_an_edge and all(inside.holds(on_board(land, at)) for at in ink)

    def drawn(each: Footprint) -> object:
        graphics = (g for g in each.graphics if is_whole or not g.layer.endswith("SilkS"))
        lines = {(g.layer, _rounded(at)) for g in graphics for at in g.points}
        return lines, {_rounded(at) for zone in each.zones for at in zone.rings[0]}

    if sorted(map(_pad, land.pads)) != sorted(map(_pad, ours.pads)):
        yield "pads"
    if settings(land) != settings(ours):
        yield "settings"
    if drawn(land) != drawn(ours):
        yield "drawings"
    words = {land.reference, land.value, *(text.text for text in ours.texts)}
    if any(text.text not in words and not text.layer.endswith(".Fab") for text in land.texts):
        yield "texts"


def _pad(pad: Pad) -> str:
    """Describes a pad, without what KiCad spells in another way when it saves."""
    plain = replace(
        pad,
        net="",
        at=_rounded(pad.at),
        size=_rounded(pad.size),
        angle=round(pad.angle % 360, 2),
        layers=tuple(sorted(pad.layers)),
        corner_ratio=round(pad.corner_ratio, 3) if pad.shape == "roundrect" else 0.0,
        chamfer_ratio=round(pad.chamfer_ratio, 3) if any(pad.chamfers) else 0.0,
        primitives=(),
        spoke_angle=None,
    )
    return repr([getattr(plain, each.name) or None for each in fields(plain)])


def _rounded(point: Point) -> Point:
    """Rounds to a micrometre, since KiCad turns each point and rounds it when it saves."""
    return round(point[0] / 1000 + 0.123), round(point[1] / 1000 + 0.123)
