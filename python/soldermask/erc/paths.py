"""Finds the ways that a load's current can take, on the board and through what is plugged in."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from soldermask.analysis.traits import pin_pattern
from soldermask.erc import descriptions
from soldermask.erc.netlist import CHIPS, TRANSISTORS, Device, End, Netlist, Wire, wires_of
from soldermask.erc.voltages import Volts

LEAST_LOAD_AMPS = 0.5
"""A resistor that cannot pass this much is no load."""
POWER_CONNECTOR_NETS = 3

_IN_SERIES = ("fuse", "ferrite", "inductor", "diode", "led", "switch", "relay", "other")
_SWITCHING = (*TRANSISTORS, *CHIPS, "switch", "relay", "other")


class Way(NamedTuple):
    """One way from a net through a part."""

    device: Device
    far: Wire
    downstream: bool
    """Whether current flows towards `far`. Most parts have a way of each sort."""
    limit: float
    """The most amps that the part passes, as far as is known."""


def ways_in(netlist: Netlist, volts: Volts) -> dict[Wire, list[Way]]:
    """Returns the ways from each net."""
    highest = max(map(abs, volts.values()), default=0) or 12
    ways: dict[Wire, list[Way]] = defaultdict(list)

    def add(device: Device, start: Wire, end: Wire, limit: float) -> None:
        ways[start].append(Way(device, end, True, limit))
        ways[end].append(Way(device, start, False, limit))

    for device in netlist.devices:
        levels = [volts.get(wire) for wire in device.channel or ()]
        if device.kind == "nmos" and levels[1:] == [None] * 2 and levels[0]:
            continue  # With its gate on a rail it only shifts a signal's level.
        limit = device.part.ratings.amps or descriptions.drain_amps(device.part.description)
        if device.kind == "resistor" and not device.is_link:
            limit = highest / (device.value or math.inf)
        for start, end in _pairs(device) if limit is None or limit >= _least(device) else ():
            add(device, start, end, limit or math.inf)
    switched = {wire for wire, own in ways.items() if any(w.device.kind != "diode" for w in own)}
    for connector in netlist.of("connector"):
        live = [wire for wire in connector.wires if volts.get(wire) != 0]
        # Beside a ground, a load returns by another pin only if something switches that pin.
        is_floating = len(live) == len(connector.wires) and is_for_power(connector)
        loaded = [w for w in live if not is_logic(w)]
        for start, end in permutations(loaded, 2) if len(loaded) <= 24 else ():
            lows = (w for w in (start, end) if w in switched and not w.supply_pins)
            if is_floating or any(_is_sunk(ways[wire], volts) for wire in lows):
                add(connector, start, end, math.inf)
    return ways


def _least(device: Device) -> float:
    return LEAST_LOAD_AMPS if device.kind == "resistor" and not device.is_link else 0


def _is_sunk(ways: list[Way], volts: Volts) -> bool:
    """Tells whether a transistor, a contact or a shunt takes a net down, and not up to a rail."""
    own = (way for way in ways if way.downstream and not volts.get(way.far))
    return any(
        way.device.kind in _SWITCHING or (way.device.kind == "resistor" and way.far in volts)
        for way in own
    )


def _pairs(device: Device) -> Iterator[tuple[Wire, Wire]]:
    if device.has("bridge"):
        plus, minus = device.wire("+"), device.wire("-")
        for wire in (wire for wire in device.wires if wire not in (plus, minus)):
            yield from ((a, b) for a, b in ((wire, plus), (minus, wire)) if a and b)
    elif device.junctions and device.kind in _IN_SERIES:
        yield from device.junctions
    elif device.channel:
        yield from permutations(dict.fromkeys(device.channel[1:]), 2)
    elif device.kind in CHIPS and device.has("passes_current"):
        role = pin_pattern("load")
        pins = [
            e for e in device.ends if e.named(role) and (e.type != "input" or e.pin.name == "IN")
        ]
        sensed = [end for end in pins if end.names[0].startswith("IP")]
        yield from permutations(wires_of(sensed or pins), 2)
    elif device.kind == "resistor" or device.kind in _IN_SERIES:
        poles = defaultdict(list)
        for end in () if device.has("push_button", "transformer") else device.terminals:
            if not any(map(pin_pattern("control").fullmatch, end.roles)):
                poles[_pole(end)].append(end)
        for ends in poles.values():
            yield from permutations(wires_of(ends), 2)


def _pole(end: End) -> object:
    contacts = (role for role in end.roles if role[:-1] in ("COM", "NO", "NC"))
    return end.pin.unit, next(contacts, " ")[-1] if end.device.kind == "relay" else ""


def is_logic(wire: Wire) -> bool:
    """Tells whether a net is on a chip's signal pin, with nothing to say that it is more."""
    pins = (
        e for e in wire.of(*CHIPS) if e.type in ("input", "output", "bidirectional", "tri_state")
    )
    if wire.supply_pins or any(end.device.is_link for end in wire.ends):
        return False
    return any(end.device.is_mcu or not _may_be_power(end) for end in pins)


def _may_be_power(end: End) -> bool:
    is_driven = end.device.has("passes_current") and end.named(pin_pattern("load"))
    beside = end.wire.of("nmos", "pmos", "inductor", "relay") if end.wire else ()
    return is_driven or any(other.names[:1] != ("G",) for other in beside)


def is_for_power(connector: Device) -> bool:
    """Tells whether a connector is one for wires to a supply or a load, and not for signals."""
    return len(connector.wires) <= POWER_CONNECTOR_NETS or not any(map(is_logic, connector.wires))
