"""Finds the ways that a load's current can take, on the board and through what is plugged in."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from soldermask.analysis.graph import CHIPS, TRANSISTORS, Graph, Net, Part, Pin, nets_on
from soldermask.analysis.voltages import Volts

LEAST_LOAD_AMPS = 0.5
"""A resistor that cannot pass this much is no load."""
POWER_CONNECTOR_NETS = 3
POWER_SWITCH_AMPS = 2

_IN_SERIES = ("fuse", "ferrite", "inductor", "diode", "led", "switch", "relay", "other")
_SWITCHING = (*TRANSISTORS, *CHIPS, "switch", "relay", "other")


class Way(NamedTuple):
    """One way from a net through a part."""

    part: Part
    far: Net
    downstream: bool
    """Whether current flows towards `far`. Most parts have a way of each sort."""
    limit: float
    """The most amps that the part passes, as far as is known."""


def ways_in(graph: Graph, volts: Volts) -> dict[Net, list[Way]]:
    """Returns the ways from each net."""
    highest = max(map(abs, volts.values()), default=0) or 12
    ways: dict[Net, list[Way]] = defaultdict(list)

    def add(part: Part, start: Net, far: Net, limit: float) -> None:
        ways[start].append(Way(part, far, True, limit))
        ways[far].append(Way(part, start, False, limit))

    for part in graph.parts.values():
        levels = [volts.get(net) for net in part.channel or ()]
        if part.kind == "nmos" and levels[1:] == [None] * 2 and levels[0]:
            continue  # With its gate on a rail it only shifts a signal's level.
        limit = part.ratings.amps or part.figure("drain_amps")
        if part.kind == "resistor" and not part.is_link:
            limit = highest / (part.value or math.inf)
        for start, far in _pairs(part) if limit is None or limit >= _least(part) else ():
            add(part, start, far, limit or math.inf)
    switched = {net for net, own in ways.items() if any(w.part.kind != "diode" for w in own)}
    for connector in graph.of("connector"):
        live = [net for net in connector.nets if volts.get(net) != 0]
        # Beside a ground, a load returns by another pin only if something switches that pin.
        is_floating = len(live) == len(connector.nets) and is_for_power(connector)
        loaded = [net for net in live if not is_logic(net)]
        for start, far in permutations(loaded, 2) if len(loaded) <= 24 else ():
            lows = (net for net in (start, far) if net in switched and not net.supply_pins)
            if is_floating or any(_is_sunk(ways[net], volts) for net in lows):
                add(connector, start, far, math.inf)
    # A load may hang between two studs or pads, each a connector of its own.
    studs = [part for part in graph.of("connector") if len(part.nets) == 1 == len(part.terminals)]
    for low in (stud for stud in studs if _is_sunk(ways[stud.nets[0]], volts)):
        for stud in (stud for stud in studs if stud.nets != low.nets):
            if not _is_sunk(ways[stud.nets[0]], volts) and volts.get(stud.nets[0]) != 0:
                add(stud, stud.nets[0], low.nets[0], math.inf)
    return ways


def _least(part: Part) -> float:
    return LEAST_LOAD_AMPS if part.kind == "resistor" and not part.is_link else 0


def _is_sunk(ways: list[Way], volts: Volts) -> bool:
    """Tells whether a transistor, a contact or a shunt takes a net down, and not up to a rail."""
    own = (way for way in ways if way.downstream and not volts.get(way.far))
    return any(
        way.part.kind in _SWITCHING or (way.part.kind == "resistor" and way.far in volts)
        for way in own
    )


def _pairs(part: Part) -> Iterator[tuple[Net, Net]]:
    if part.has("bridge"):
        plus, minus = part.net("+"), part.net("-")
        for net in (net for net in part.nets if net not in (plus, minus)):
            yield from ((a, b) for a, b in ((net, plus), (minus, net)) if a and b)
    elif part.junctions and part.kind in _IN_SERIES:
        yield from part.junctions
    elif part.channel:
        yield from permutations(dict.fromkeys(part.channel[1:]), 2)
    elif part.kind in CHIPS and part.has("passes_current"):
        pins = [p for p in part.pins if p.has("load") and (p.type != "input" or p.name == "IN")]
        sensed = [pin for pin in pins if pin.has("sensed")]
        yield from permutations(nets_on(sensed or pins), 2)
    elif part.kind == "resistor" or part.kind in _IN_SERIES:
        poles = defaultdict(list)
        for pin in () if part.has("push_button", "transformer") else part.terminals:
            if not (pin.may_be("coil") or (pin.has("gate") and len(part.terminals) > 2)):
                poles[_pole(pin)].append(pin)
        for pole in poles.values():
            yield from permutations(nets_on(pole), 2)


def _pole(pin: Pin) -> object:
    contacts = (role for role in pin.functions if role[:-1] in ("COM", "NO", "NC"))
    return pin.unit, next(contacts, " ")[-1] if pin.part.kind == "relay" else ""


def is_logic(net: Net) -> bool:
    """Tells whether a net is on a chip's signal pin, with nothing to say that it is more."""
    pins = (
        p for p in net.of(*CHIPS) if p.type in ("input", "output", "bidirectional", "tri_state")
    )
    drains = (pin.part.ratings.amps or 0 for pin in net.of(*TRANSISTORS) if not pin.has("gate"))
    is_linked = any(pin.part.is_link for pin in net.pins)
    if net.supply_pins or is_linked or max(drains, default=0) >= POWER_SWITCH_AMPS:
        return False
    return any(pin.part.is_mcu or not _may_be_power(pin) for pin in pins)


def _may_be_power(pin: Pin) -> bool:
    is_driven = pin.part.has("passes_current") and pin.has("load")
    beside = pin.net.of("nmos", "pmos", "inductor", "relay") if pin.net else ()
    return is_driven or any(not other.has("gate") for other in beside)


def is_for_power(connector: Part) -> bool:
    """Tells whether a connector is one for wires to a supply or a load, and not for signals."""
    return len(connector.nets) <= POWER_CONNECTOR_NETS or not any(map(is_logic, connector.nets))
