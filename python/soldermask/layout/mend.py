"""Library footprints that no fab could make as drawn: mended where a trim does it, else refused."""

from dataclasses import dataclass, replace
from typing import Literal

from soldermask.layout.fabs import Fab
from soldermask.model import geometry
from soldermask.model.board import Board
from soldermask.model.codec import decode, encode
from soldermask.model.finding import Finding
from soldermask.model.footprint import Footprint, Graphic, Nm, Pad, mm, to_mm
from soldermask_base._native import copper_review

MOST_TRIM = mm(0.08)
"""Off each side of a pad, which then still keeps over half of its width."""
_SPARE = 1_000


@dataclass(frozen=True, slots=True)
class Pinch:
    """Two pads of one footprint that are closer than the board's rules allow."""

    footprint: int
    pads: tuple[int, int]
    between: Literal["copper", "hole", "holes"]
    gap: Nm


def pinches(board: Board) -> tuple[Pinch, ...]:
    return decode(tuple[Pinch, ...], copper_review.pinches(encode(board)))


def mended(board: Board, fab: Fab) -> tuple[Board, list[Finding]]:
    """The board's rules must be no finer than the fab's."""
    trims: list[dict[int, Nm]] = [{} for _ in board.footprints]
    for pinch in pinches(board):
        trimmed = {"copper": pinch.pads, "hole": pinch.pads[:1], "holes": ()}[pinch.between]
        lack = (fab.pad_gap if pinch.between == "copper" else fab.hole_clearance) - pinch.gap
        for pad in trimmed if lack > 0 else ():
            own = trims[pinch.footprint]
            own[pad] = max(own.get(pad, 0), lack // len(trimmed) + _SPARE)
    footprints, findings = [], list[Finding]()
    for footprint, own in zip(board.footprints, trims, strict=True):
        footprint, trimming = _trimmed(footprint, own, fab)
        footprint, drilling = _drilled(footprint, fab)
        footprint, closing = _closed(footprint)
        findings += trimming + drilling + closing
        footprints.append(_fenced(footprint))
    return replace(board, footprints=tuple(footprints)), findings


def _note(footprint: Footprint, what: str) -> list[Finding]:
    message = f"{footprint.reference} ({footprint.name}): {what}"
    return [Finding("layout.footprint_mended", "note", message, (footprint.reference,))]


def _trimmed(
    footprint: Footprint, trims: dict[int, Nm], fab: Fab
) -> tuple[Footprint, list[Finding]]:
    if not trims:
        return footprint, []
    most = max(trims.values())
    if most > MOST_TRIM or any(_width(footprint.pads[n]) <= 4 * trim for n, trim in trims.items()):
        message = (
            f"{footprint.reference} ({footprint.name}) has pads closer than {fab.title} can make;"
            " choose another package or another fab"
        )
        return footprint, [Finding("layout.footprint", "error", message, (footprint.reference,))]
    pads = list(footprint.pads)
    for index, trim in trims.items():
        width, height = pads[index].size
        drawn = tuple(replace(each, width=each.width - 2 * trim) for each in pads[index].primitives)
        pads[index] = replace(
            pads[index], size=(width - 2 * trim, height - 2 * trim), primitives=drawn
        )
    what = f"{len(trims)} pads trimmed by up to {to_mm(most):.3f} mm, to {fab.title}'s least gap"
    return replace(footprint, pads=tuple(pads)), _note(footprint, what)


def _width(pad: Pad) -> Nm:
    """A custom pad can be trimmed only by thinning its strokes."""
    return min(*pad.size, *(each.width for each in pad.primitives))


def _drilled(footprint: Footprint, fab: Fab) -> tuple[Footprint, list[Finding]]:
    """Only thermal vias have drills this small, and a larger one does them no harm."""

    def widened(pad: Pad) -> Pad:
        if pad.kind != "thru_hole" or not pad.drill or min(pad.drill.size) >= fab.drill:
            return pad
        size = max(*pad.size, fab.drill + 2 * fab.ring)
        return replace(pad, drill=replace(pad.drill, size=(fab.drill,) * 2), size=(size, size))

    pads = tuple(map(widened, footprint.pads))
    if pads == footprint.pads:
        return footprint, []
    what = f"small holes widened to {to_mm(fab.drill):g} mm, {fab.title}'s least drill"
    return replace(footprint, pads=pads), _note(footprint, what)


def _closed(footprint: Footprint) -> tuple[Footprint, list[Finding]]:
    """A loose piece of board edge, drawn as a hint, would break the outline."""
    if _is_closed(footprint, "Edge.Cuts"):
        return footprint, []
    graphics = tuple(graphic for graphic in footprint.graphics if graphic.layer != "Edge.Cuts")
    what = "its own unclosed piece of board edge is left out; check that the part sits flat"
    return replace(footprint, graphics=graphics), _note(footprint, what)


def _fenced(footprint: Footprint) -> Footprint:
    """A courtyard that is not closed gives way to the box around it."""
    layer = geometry.face(footprint, "CrtYd")
    if _is_closed(footprint, layer):
        return footprint
    fence = Graphic("polygon", geometry.courtyard(footprint).corners, layer, mm(0.05))
    others = (graphic for graphic in footprint.graphics if graphic.layer != layer)
    return replace(footprint, graphics=(*others, fence))


def _is_closed(footprint: Footprint, layer: str) -> bool:
    loose: set[tuple[int, int]] = set()
    for graphic in footprint.graphics:
        if graphic.layer == layer and graphic.figure in ("line", "arc"):
            for x, y in (graphic.points[0], graphic.points[-1]):
                loose ^= {(round(x, -4), round(y, -4))}
    return not loose
