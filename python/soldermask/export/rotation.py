"""The degrees to add to a footprint's angle so that the assembler turns the part the right way.

JLCPCB holds each part at angle 0 as EasyEDA draws it, and that differs even within one package.
"""

import re
from collections.abc import Iterable, Mapping

from soldermask.model.circuit import Part, Pin
from soldermask.model.footprint import Footprint, mm

_REVERSIBLE = frozenset({"resistor", "capacitor", "inductor", "ferrite", "fuse"})
_POLARISED = frozenset({"diode", "zener", "tvs", "led", "polarised_capacitor", "buzzer", "battery"})
_POLES = dict.fromkeys(("A", "+", "ANODE"), "+") | dict.fromkeys(("K", "C", "-", "CATHODE"), "-")
_QUARTER_TURNS = {0: 1, 90: -1j, 180: -1, 270: 1j}  # anticlockwise on screen, where y points down
# Two drawings of one package differ in how far their pads reach: by this, or this share of it.
_SLACK = mm(0.3)
_SLACK_SHARE = 0.25
# The next best turn has to miss by this many times as much as the best.
_MARGIN = 2
_USUAL = (
    (re.compile(r"SOT-223|SOT-89"), 180),
    (re.compile(r"(SOIC|SOP|SO|SSOP|TSSOP|HTSSOP|MSOP|VSSOP|LQFP|TQFP)-"), 270),
)


def is_reversible(part: Part) -> bool:
    """Whether the part works as well turned end for end."""
    return part.kind in _REVERSIBLE and len(part.pins) == 2


def usual_correction(part: Part) -> int:
    """What most parts in the package need. It is a guess."""
    name = part.footprint.name.split(":")[-1]
    return next((degrees for family, degrees in _USUAL if family.match(name)), 0)


def fitted_correction(part: Part) -> int | None:
    """The quarter turn that lays the distributor's pads on ours, or None if no one turn does."""
    drawing = part.offer.drawing
    if drawing is None:
        return None
    ours, theirs = _pad_centres(part.footprint), _pad_centres(drawing.footprint)
    if part.kind in _POLARISED and len(ours) == 2:
        # Libraries disagree on which end of a diode is pad 1.
        ours, theirs = _by_pole(ours, part.pins), _by_pole(theirs, drawing.pins)
    shared = sorted(ours.keys() & theirs.keys())
    if len(shared) < max(2, min(len(ours), len(theirs)) / 2):
        return None
    here, there = _centred(ours[key] for key in shared), _centred(theirs[key] for key in shared)
    misses = sorted(
        (max(abs(a - b * turn) for a, b in zip(here, there, strict=True)), degrees)
        for degrees, turn in _QUARTER_TURNS.items()
    )
    (best, degrees), (second, _) = misses[:2]
    fits = best <= max(_SLACK, _SLACK_SHARE * max(map(abs, here)))
    return degrees if fits and second > _MARGIN * best else None


def _pad_centres(footprint: Footprint) -> dict[str, complex]:
    """By number. A number on several pads, such as a pin and its tab, stands at their mean."""
    groups: dict[str, list[complex]] = {}
    for pad in footprint.pads:
        if pad.number and any(layer.endswith(".Cu") for layer in pad.layers):
            groups.setdefault(pad.number, []).append(complex(*pad.at))
    return {number: sum(group) / len(group) for number, group in groups.items()}


def _by_pole(centres: Mapping[str, complex], pins: Iterable[Pin]) -> dict[str, complex]:
    return {
        _POLES[name.upper()]: centres[pad]
        for pin in pins
        for name in (pin.name, *pin.alternates)
        for pad in pin.pads
        if name.upper() in _POLES and pad in centres
    }


def _centred(points: Iterable[complex]) -> list[complex]:
    listed = list(points)
    middle = sum(listed) / len(listed)
    return [point - middle for point in listed]
