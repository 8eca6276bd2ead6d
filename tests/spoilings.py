"""Spoils a sound design in the ways that kill real boards, to see whether the checks notice.

Nothing here asks ERC what it can see: the places to spoil come from the design and its parts.
"""

import re
from dataclasses import replace
from itertools import permutations

from soldermask import erc
from soldermask.resolve import resolve

POLARISED = ("diode", "zener", "tvs", "led", "polarised_capacitor", "battery")
BIDIRECTIONAL = re.compile(r"\dCA\b|bidirectional", re.I)
SUPPLY_NAME = re.compile(r"[ADPU]?(GND|VSS|VCC|VDD)\w*|\w+_A?VDD|IOVDD|V?IN|V[SM+-]|3V3|3\.3V")
DIFFERENT_RAILS = 1.2


def judged(design):
    """The design's errors, and which pads it joins. A spoiling that moves no pad is none:
    leaving out VSS_1 changes nothing where VSS_2 names the same stack of pads."""
    circuit, findings = resolve(design)
    errors = [f for f in (*findings, *erc.check(circuit)) if f.severity == "error"]
    return errors, {frozenset(net.nodes) for net in circuit.nets}


def spoilings(design):
    """Every spoiling of the design, as (kind, what was done, spoiled design)."""
    parts = {part.ref: part for part in resolve(design)[0].parts}
    for spoil in KINDS:
        for what, spoiled in spoil(design, parts):
            yield spoil.__name__, what, spoiled


def swap_polarity(design, parts):
    for ref, part in parts.items():
        pins = [pin for _, pin in _connections(design, ref)]
        two_way = BIDIRECTIONAL.search(f"{part.request.search} {part.description}")
        if part.kind in POLARISED and len(pins) == 2 and not two_way:
            yield ref, _renamed(design, {pins[0]: pins[1], pins[1]: pins[0]})


def swap_transistor_ends(design, parts):
    for ref, part in parts.items():
        top, common = (f"{ref}.{pin}" for pin in ("DS" if part.kind.endswith("mos") else "CE"))
        if {top, common} <= {pin for _, pin in _connections(design, ref)}:
            yield ref, _renamed(design, {top: common, common: top})


def open_supply_pin(design, parts):
    for ref, part in parts.items():
        for _, pin in _connections(design, ref):
            if part.kind in ("chip", "module") and SUPPLY_NAME.fullmatch(pin.partition(".")[2]):
                yield pin, _renamed(design, {pin: None})


def join_rails(design, parts):
    rails = [net for net in design.nets if net.volts]
    for kept, lost in permutations(rails, 2):
        if max(kept.volts, lost.volts) > DIFFERENT_RAILS * min(kept.volts, lost.volts):
            yield f"{lost.name} into {kept.name}", _merged(design, kept.name, lost.name)


def short_rail_to_ground(design, parts):
    for rail in design.nets:
        if rail.volts and any(net.name == "GND" for net in design.nets):
            yield rail.name, _merged(design, "GND", rail.name)


def remove_series_resistor(design, parts):
    """The resistor of an LED or of a base: bridged by a wire, or just left out."""

    def needs_it(pin):
        ref, _, name = pin.partition(".")
        kind = "led" if name.upper() == "ANODE" else parts[ref].kind
        return kind == "led" or (kind in ("npn", "pnp") and name == "B")

    for ref, part in parts.items():
        ends = _connections(design, ref) if part.kind == "resistor" else []
        for (inner, _), (outer, _) in permutations(ends, 2):
            private = all(needs_it(pin) or pin.startswith(("R", "D")) for pin in inner.pins)
            shunt = outer.name == "GND" and len(inner.pins) > 2
            if private and any(map(needs_it, inner.pins)) and not shunt:
                without = _renamed(design, {pin: None for _, pin in ends})
                without = replace(without, parts=tuple(p for p in design.parts if p.ref != ref))
                yield f"{ref} bridged", _merged(without, outer.name, inner.name)
                yield f"{ref} left out", without


def misname_pin(design, parts):
    for ref, part in parts.items():
        for _, pin in _connections(design, ref)[:3] if part.kind in ("chip", "module") else ():
            yield pin, _renamed(design, {pin: f"{pin}X7"})


def misname_part(design, parts):
    for ref, part in parts.items():
        if part.kind in ("chip", "module"):
            wrong = {key: _garbled(getattr(part.request, key)) for key in ("search", "value")}
            changed = (replace(p, **wrong) if p.ref == ref else p for p in design.parts)
            yield f"{ref} as {wrong['search']}", replace(design, parts=tuple(changed))


KINDS = (
    swap_polarity,
    swap_transistor_ends,
    open_supply_pin,
    join_rails,
    short_rail_to_ground,
    remove_series_resistor,
    misname_pin,
    misname_part,
)


def _garbled(text):
    return re.sub(r"\d+", "98761", text, count=1) if re.search(r"\d", text) else f"ZQ98761{text}"


def _connections(design, ref):
    return [(net, pin) for net in design.nets for pin in net.pins if pin.startswith(f"{ref}.")]


def _renamed(design, changes):
    """The design with these pins replaced, or taken off their nets where mapped to None."""
    nets = (
        replace(net, pins=tuple(filter(None, (changes.get(pin, pin) for pin in net.pins))))
        for net in design.nets
    )
    return replace(design, nets=tuple(net for net in nets if net.pins))


def _merged(design, kept, lost):
    moved = tuple(pin for net in design.nets if net.name == lost for pin in net.pins)
    nets = (replace(n, pins=n.pins + moved) if n.name == kept else n for n in design.nets)
    return replace(design, nets=tuple(net for net in nets if net.name != lost))
