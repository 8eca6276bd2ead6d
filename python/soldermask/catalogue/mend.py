"""Brings a library footprint within what a fab makes, by general rules, or refuses it."""

from dataclasses import replace

from soldermask.model.footprint import Drill, Footprint, Graphic, Pad, mm, to_mm

# JLCPCB's limits, without surcharge.
SMALLEST_DRILL = mm(0.3)
NARROWEST_SLOT = mm(0.5)
SMALLEST_UNPLATED_HOLE = mm(0.5)
NARROWEST_RING = mm(0.15)
LARGEST_CHANGE = mm(0.15)
"""A hole that must grow by more than this would no longer hold its pin or peg."""
COURTYARD_MARGIN = mm(0.25)


class BeyondFabError(ValueError):
    """The footprint cannot be made, and no small change would help."""


def mended(footprint: Footprint) -> tuple[Footprint, list[str]]:
    """The footprint, and a line for each kind of change made to it."""
    changes: list[str] = []
    pads = tuple(_with_makeable_hole(pad) for pad in footprint.pads)
    grown = [(old, new) for old, new in zip(footprint.pads, pads, strict=True) if old is not new]
    if grown:
        before, after = (min(pad.drill.size) if pad.drill else 0 for pad in grown[0])
        changes.append(f"holes of {to_mm(before):g} mm are widened to {to_mm(after):g} mm")
        footprint = replace(footprint, pads=pads)
    if footprint.pads and not any(g.layer.endswith("CrtYd") for g in footprint.graphics):
        changes.append("it has no courtyard, so one is drawn around its pads and outline")
        footprint = replace(footprint, graphics=(*footprint.graphics, courtyard(footprint)))
    return footprint, changes


def _with_makeable_hole(pad: Pad) -> Pad:
    if pad.drill is None:
        return pad
    plated = pad.kind != "np_thru_hole"
    is_slot = pad.drill.size[0] != pad.drill.size[1]
    least = (NARROWEST_SLOT if is_slot else SMALLEST_DRILL) if plated else SMALLEST_UNPLATED_HOLE
    if not 0 < min(pad.drill.size) < least:
        return pad
    if least - min(pad.drill.size) > LARGEST_CHANGE:
        raise BeyondFabError(
            f"a hole of {to_mm(min(pad.drill.size)):g} mm is far below {to_mm(least):g} mm"
        )
    width, height = (max(side, least) for side in pad.drill.size)
    rings = 2 * NARROWEST_RING if plated else 0
    size = (max(pad.size[0], width + rings), max(pad.size[1], height + rings))
    return replace(pad, drill=Drill((width, height), pad.drill.offset), size=size)


def courtyard(footprint: Footprint) -> Graphic:
    """A rectangle around the pads and the drawings."""
    points = [point for g in footprint.graphics if g.figure != "circle" for point in g.points]
    for graphic in footprint.graphics:
        if graphic.figure == "circle":
            (x, y), (rim_x, rim_y) = graphic.points
            radius = round(abs(complex(rim_x - x, rim_y - y)))
            points += [(x - radius, y - radius), (x + radius, y + radius)]
    for pad in footprint.pads:
        width, height = pad.size if pad.angle % 180 == 0 else pad.size[::-1]
        if pad.angle % 90:
            width = height = round(abs(complex(width, height)))
        points += [(pad.at[0] + s * width // 2, pad.at[1] + s * height // 2) for s in (-1, 1)]
    left, top = (min(axis) - COURTYARD_MARGIN for axis in zip(*points, strict=True))
    right, bottom = (max(axis) + COURTYARD_MARGIN for axis in zip(*points, strict=True))
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Graphic("polygon", corners, "F.CrtYd", mm(0.05))
