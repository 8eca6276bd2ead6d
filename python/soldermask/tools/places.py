"""Where parts are, in the terms in which a design fixes them."""

from soldermask.model.design import Design
from soldermask.model.footprint import Footprint, Nm, to_mm
from soldermask.model.geometry import ORIGIN, courtyard, minus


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


def _mm(length: Nm) -> str:
    return f"{round(to_mm(length), 2):g}"
