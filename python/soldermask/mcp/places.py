"""Where parts are, in the terms in which a design fixes them."""

from collections.abc import Iterator

from soldermask.copper.outline import outline_box
from soldermask.layout.box import SIDE_NAMES, Box, minus, plus
from soldermask.layout.land import body, courtyard
from soldermask.layout.site import ORIGIN
from soldermask.model.board import Board
from soldermask.model.design import Design
from soldermask.model.footprint import Footprint, Nm, mm, to_mm

LEAST_OVERHANG = mm(0.25)


def fixed_refs(design: Design) -> set[str]:
    return {part.ref for part in design.parts if part.place and part.place.x_mm is not None}


def place_line(footprint: Footprint) -> str:
    at = minus(footprint.at, ORIGIN)
    (left, top), _, (right, bottom), _ = courtyard(footprint).placed(at, footprint.angle).corners
    side = ", back" if footprint.back else ""
    return (
        f"- {footprint.reference}: at {_mm(at[0])}, {_mm(at[1])}, angle {footprint.angle:g}{side}; "
        f"takes x {_mm(left)} to {_mm(right)}, y {_mm(top)} to {_mm(bottom)}"
    )


def overhangs(board: Board) -> Iterator[str]:
    """The bodies that reach past the box around the outline, which a picture does not show."""
    corner, size = outline_box(board)
    outline = Box.around([corner, plus(corner, size)])
    for footprint in board.footprints:
        own = body(footprint).placed(footprint.at, footprint.angle)
        for side, reach, edge in zip(SIDE_NAMES, own, outline, strict=True):
            if reach - edge >= LEAST_OVERHANG:
                yield f"- {footprint.reference}, by {_mm(reach - edge)} mm at the {side}"


def _mm(length: Nm) -> str:
    return f"{round(to_mm(length), 2):g}"
