"""What each fab can make at its standard price: the one table of limits."""

from dataclasses import dataclass, replace

from soldermask.model.board import Board
from soldermask.model.footprint import Nm, Pad, mm
from soldermask.model.geometry import ring_width

DEFAULT_FAB = "jlcpcb"
LARGEST_VIA_DRILL = mm(0.35)
"""A footprint's hole no wider than this takes no pin: it is a thermal via, with a via's limits."""

# In mm, on two layers of 1 oz copper. The sources are jlcpcb.com/capabilities/pcb-capabilities,
# pcbway.com/capabilities.html, and services/two-layer and submitting-orders/slots at
# docs.oshpark.com. Where a fab gives no figure, JLCPCB's stands, and the row says so.
_TITLES = {"jlcpcb": "JLCPCB", "pcbway": "PCBWay", "oshpark": "OSH Park"}
_LIMITS = {
    "track": (0.1, 0.127, 0.1524),
    "pad_gap": (0.15, 0.127, 0.1524),
    "drill": (0.2, 0.2, 0.254),
    "unplated_drill": (0.5, 0.2, 0.254),
    "slot": (0.5, 0.5, 0.508),
    "unplated_slot": (1.0, 0.8, 0.508),
    "via_ring": (0.05, 0.15, 0.127),
    "ring": (0.18, 0.15, 0.127),
    "hole_clearance": (0.2, 0.2, 0.2),  # JLCPCB's for all.
    "pin_hole_to_track": (0.28, 0.2, 0.2),  # For the others, the hole clearance.
    "hole_to_hole": (0.2, 0.5, 0.5),
    "pin_hole_to_hole": (0.45, 0.5, 0.5),
    "edge_clearance": (0.2, 0.25, 0.381),
    "silk_stroke": (0.15, 0.15, 0.127),
}
_ON_FOUR_LAYERS = {
    "jlcpcb": {"track": 0.09, "ring": 0.15, "slot": 0.35},
    "pcbway": {"track": 0.102, "pad_gap": 0.102},
    "oshpark": {"track": 0.127, "pad_gap": 0.127},
}
# OSH Park has no 2 oz board of the usual thickness.
_IN_TWO_OUNCES = {
    "jlcpcb": {"track": 0.16, "pad_gap": 0.16, "ring": 0.254},
    "pcbway": {"track": 0.2, "pad_gap": 0.2},
}


@dataclass(frozen=True, slots=True)
class Fab:
    """The least of each measure. A `ring` or a pin's hole is a part's, and not a via's."""

    name: str
    title: str
    track: Nm
    """The narrowest track, and the narrowest gap."""
    pad_gap: Nm
    drill: Nm
    unplated_drill: Nm
    slot: Nm
    unplated_slot: Nm
    via_ring: Nm
    ring: Nm
    hole_clearance: Nm
    pin_hole_to_track: Nm
    hole_to_hole: Nm
    pin_hole_to_hole: Nm
    edge_clearance: Nm
    silk_stroke: Nm

    def least_hole(self, pad: Pad) -> Nm:
        """Returns the narrowest that a hole of this pad's sort may be."""
        is_slot = pad.drill and pad.drill.size[0] != pad.drill.size[1]
        if pad.kind == "np_thru_hole":
            return self.unplated_slot if is_slot else self.unplated_drill
        return self.slot if is_slot else self.drill

    def makes(self, board: Board, pad_gap: Nm) -> bool:
        rules = board.rules
        pads = [pad for footprint in board.footprints for pad in footprint.pads if pad.drill]
        ring = min((ring_width(pad) for pad in pads if has_pin_ring(pad)), default=mm(1))
        return (
            min(rules.min_track_width, rules.min_clearance) >= self.track
            and pad_gap >= self.pad_gap
            and rules.min_drill >= self.drill
            and rules.min_annular_ring >= self.via_ring
            and rules.hole_clearance >= self.hole_clearance
            and rules.hole_to_hole >= self.hole_to_hole
            and rules.edge_clearance >= self.edge_clearance
            and ring >= self.ring
            and max(ring + rules.min_clearance, rules.hole_clearance) >= self.pin_hole_to_track
            and not any(0 < min(p.drill.size) < self.least_hole(p) for p in pads if p.drill)
        )


def fabs(layers: int, *, heavy: bool = False) -> dict[str, Fab]:
    """Returns, by name, the fabs that make this many layers, in 2 oz copper if `heavy`."""
    offers = {}
    for column, (name, title) in enumerate(_TITLES.items()):
        limits = {limit: row[column] for limit, row in _LIMITS.items()}
        limits |= _ON_FOUR_LAYERS[name] if layers > 2 else {}
        limits |= _IN_TWO_OUNCES.get(name, {}) if heavy else {}
        if name in _IN_TWO_OUNCES or not heavy:
            offers[name] = Fab(name, title, **{limit: mm(size) for limit, size in limits.items()})
    return offers


def is_pin_hole(pad: Pad) -> bool:
    return pad.drill is not None and max(pad.drill.size) > LARGEST_VIA_DRILL


def has_pin_ring(pad: Pad) -> bool:
    """Returns whether a pad is a plain ring of copper around a hole that takes a pin."""
    return pad.kind == "thru_hole" and is_pin_hole(pad) and not pad.primitives


def fitting(board: Board, chosen: Fab) -> tuple[str, ...]:
    """Returns the fabs whose limits a board keeps to. Its pads were made to suit `chosen`."""
    pad_gap = max(board.rules.min_clearance, chosen.pad_gap)
    offers = fabs(len(board.layers), heavy=board.heavy_copper)
    return tuple(name for name, fab in offers.items() if fab.makes(board, pad_gap))


def thickened(board: Board, chosen: Fab) -> Board | None:
    """Returns the board in 2 oz copper, or None if the `chosen` fab cannot make that."""
    board = replace(board, heavy_copper=True)
    return board if chosen.name in fitting(board, chosen) else None
