"""Which parts, and which of their pads, a net's current runs through."""

import re
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from soldermask.layout.netlist import CAPACITORS, CHIPS, Land, Netlist
from soldermask.model.circuit import Kind
from soldermask.model.footprint import to_mm

DANGEROUS_RISE = 20
"""The warming, in °C, that no copper may exceed."""
POURED_AMPS = 2.0
"""A net with this much current gets a pour of its own."""
HEAVY_AMPS = 5.0
"""About what the widest track carries. More than this goes by pours alone, on both sides."""
LEAD_AMPS = 5.0
"""The most that a chip's leads pass, for each millimetre of their pads' width."""
SHUNT_OHMS = 1
SWITCHES: tuple[Kind, ...] = ("npn", "pnp", "nmos", "pmos")

_OUTLETS: tuple[Kind, ...] = ("connector", "battery")
_IN_SERIES: tuple[Kind, ...] = ("fuse", "inductor", "ferrite", "diode", "switch", "relay")
_LOADS: tuple[Kind, ...] = (*CHIPS, *_OUTLETS, "led", "relay", "buzzer", "other")
_IDLE: tuple[Kind, ...] = (*CAPACITORS, "tvs", "zener", "crystal", "test_point", "mounting_hole")
_SHIELD = re.compile("SHIELD|SHELL|MountPin|MP|EH", re.IGNORECASE)


class Carrier(NamedTuple):
    """One part's pads on a net, and the current that they may pass."""

    amps: float
    pads: list[Land]

    @property
    def ref(self) -> str:
        return self.pads[0].ref


Terminal = list[Carrier]
"""Where a current enters or leaves a net: at one part, or shared among several loads."""


def terminals(netlist: Netlist, net: str) -> list[Terminal]:
    """The one with the most amps first. Any two may pass the lesser of their currents."""
    amps, shares = netlist.amps(net), _shares(netlist, net)
    # The current that is stated has to go somewhere.
    if len(_full(netlist, net, shares)) < 2 and net not in netlist.grounds:
        shares |= dict.fromkeys(_onward(netlist, net), amps)
    every = (Carrier(share, _pads(netlist, ref, net)) for ref, share in shares.items())
    parts = [each for each in every if each.pads]
    if not _full(netlist, net, shares):
        parts = _with_source(netlist, parts, amps)
    found = [[each] for each in parts if each.amps]
    if sum(each.amps >= amps for each in parts) < 2:
        found.append(_pooled(netlist, [each for each in parts if each.amps < amps], amps))
    if len(found := list(filter(None, found))) == 1 and len(found[0]) == 1:
        # It comes in by one pin of a terminal block and leaves by another.
        by_pin = groupby(found[0][0].pads, netlist.pin)
        found = [[Carrier(amps, list(pads))] for _, pads in by_pin]
    return sorted(found, key=lambda terminal: -total(terminal))


def total(terminal: Terminal) -> float:
    return round(sum(each.amps for each in terminal), 6)


def _with_source(netlist: Netlist, parts: list[Carrier], amps: float) -> list[Carrier]:
    """Where no part is known to pass a whole current, the likeliest is taken to."""

    def likelihood(part: Carrier) -> tuple[float, bool, int]:
        is_active = not _is_idle(netlist, part.ref)
        return part.amps, is_active, sum(area(netlist, pad) for pad in part.pads)

    source = max(parts, key=likelihood, default=None)
    return [each._replace(amps=amps) if each is source else each for each in parts]


def _pooled(netlist: Netlist, parts: list[Carrier], amps: float) -> Terminal:
    """What the known loads leave of a current is shared among the others."""
    known = [each for each in parts if each.amps]
    others = [each for each in parts if not each.amps and netlist.parts[each.ref].kind in _LOADS]
    if not (known or others):  # a heater, or a dummy load
        others = [each for each in parts if netlist.parts[each.ref].kind == "resistor"]
    if (left := amps - total(known)) > 0 and others:
        return known + [Carrier(left / len(others), each.pads) for each in others]
    return [Carrier(each.amps * amps / total(known), each.pads) for each in known]


def carriers(netlist: Netlist, net: str, least: float) -> list[Carrier]:
    """The parts that may pass at least so many amps, alone or as a fair share of them."""
    found = terminals(netlist, net) if netlist.amps(net) >= least else []
    fair = (
        each
        for terminal in found
        if (whole := total(terminal)) >= least
        for each in terminal
        if each.amps >= whole / len(terminal) / 2
    )
    return list({each.pads[0]: each for each in sorted(fair)}.values())


def choppers(netlist: Netlist, rail: str) -> list[Land]:
    """A pad of each transistor that switches a large current from a rail, as a bridge's do."""
    if rail not in netlist.rails or not netlist.on(rail, *SWITCHES):
        return []
    return [
        max(each.pads, key=lambda pad: area(netlist, pad))
        for each in carriers(netlist, rail, POURED_AMPS)
        if netlist.parts[each.ref].kind in SWITCHES
        if any(map(netlist.is_signal, channel(netlist, each.ref)))
    ]


def _full(netlist: Netlist, net: str, shares: dict[str, float]) -> list[str]:
    return [ref for ref, share in shares.items() if share >= netlist.amps(net)]


def _onward(netlist: Netlist, net: str) -> list[str]:
    """The parts that could pass a net's current on to one that states none."""
    return [
        ref
        for ref in dict.fromkeys(pad.ref for pad in netlist.lands[net])
        if any(far not in netlist.currents for far in _passes_to(netlist, ref, net))
    ]


def _passes_to(netlist: Netlist, ref: str, net: str) -> list[str]:
    ends = netlist.nets_of[ref] if netlist.parts[ref].kind in _IN_SERIES else channel(netlist, ref)
    return [end for end in ends if net in ends and end != net and end not in netlist.grounds]


def _shares(netlist: Netlist, net: str) -> dict[str, float]:
    """For each part on a net, how much of the net's current it may take."""
    refs = dict.fromkeys(pad.ref for pad in netlist.lands[net])
    share = _returned if net in netlist.grounds else _taken
    return {ref: min(share(netlist, ref, net), netlist.amps(net)) for ref in refs}


def _is_idle(netlist: Netlist, ref: str) -> bool:
    kind = netlist.parts[ref].kind
    return kind in _IDLE or (kind in ("resistor", "potentiometer") and not channel(netlist, ref))


def _live_nets(netlist: Netlist, ref: str) -> list[str]:
    return [net for net in netlist.nets_of[ref] if net not in netlist.grounds]


def _taken(netlist: Netlist, ref: str, net: str) -> float:
    part, amps = netlist.parts[ref], netlist.amps(net)
    others = [other for other in _live_nets(netlist, ref) if other != net]
    if any(netlist.pin(pad).type == "power_out" for pad in netlist.nets_of[ref][net]):
        return amps
    if _is_idle(netlist, ref) or part.kind == "led":
        return 0
    if part.kind in SWITCHES or part.kind == "resistor":
        ends = channel(netlist, ref)
        far = (amps if end in netlist.grounds else netlist.amps(end) for end in ends if end != net)
        return max(far, default=0) if net in ends else 0
    # A supply pin among signals feeds a programmer or a sensor, not the main load.
    if part.kind in _OUTLETS and (len(others) <= 2 or "USB" in part.footprint.name):
        return amps
    if part.kind == "diode" and not others and netlist.is_signal(net):
        return amps  # a switcher's catch diode
    if part.kind in CHIPS:
        # A gate driver or a sense amplifier only touches the current that other parts carry.
        bypassed = _switched_with(netlist, net) if any(map(netlist.amps, others)) else set()
        others = [other for other in others if other not in bypassed]
    return sum(map(netlist.amps, others))


def _returned(netlist: Netlist, ref: str, ground: str) -> float:
    """What a part takes on its other nets may come back by its ground."""
    kind, live = netlist.parts[ref].kind, _live_nets(netlist, ref)
    if kind in _OUTLETS and not live:
        return netlist.amps(ground)
    if not live and (kind in _IN_SERIES or channel(netlist, ref) or kind == "other"):
        return min(map(netlist.amps, netlist.nets_of[ref]))  # a link between two grounds
    taken = (min(_taken(netlist, ref, net), netlist.amps(net)) for net in live if netlist.amps(net))
    most = sum(taken)
    if kind in CHIPS:
        pads = (netlist.footprints[ref].pads[each.pad] for each in netlist.nets_of[ref][ground])
        return min(most, round(LEAD_AMPS * to_mm(sum(min(pad.size) for pad in pads)), 1))
    return most


def _pads(netlist: Netlist, ref: str, net: str) -> list[Land]:
    """Without a gate, a shield, or a chip's enable and sense pins."""
    kind, pads = netlist.parts[ref].kind, netlist.nets_of[ref][net]
    if kind in SWITCHES:
        return pads if net in channel(netlist, ref) else []
    if kind not in CHIPS:
        return [pad for pad in pads if not _SHIELD.fullmatch(netlist.pin(pad).name)]
    if net in netlist.grounds:
        return [pad for pad in pads if netlist.pin(pad).type != "input"]
    pins = defaultdict(list)
    for pad in pads:
        pins[netlist.pin(pad).name.rstrip("0123456789")].append(pad)

    def rank(own: list[Land]) -> tuple[bool, int, bool]:
        sort = netlist.pin(own[0]).type
        return sort != "input", sum(area(netlist, pad) for pad in own), sort.startswith("power")

    return max(pins.values(), key=rank)


def area(netlist: Netlist, pad: Land) -> int:
    width, height = netlist.footprints[pad.ref].pads[pad.pad].size
    return width * height


def channel(netlist: Netlist, ref: str) -> list[str]:
    """The nets that a transistor or a shunt joins; none for any other part."""
    part, nets = netlist.parts[ref], netlist.nets_of[ref]
    if part.kind == "resistor":
        ohms = part.ratings.value
        return list(nets) if ohms is not None and ohms <= SHUNT_OHMS else []
    if part.kind in SWITCHES:
        return [net for net, pads in nets.items() if not all(is_gate(netlist, p) for p in pads)]
    return []


def is_gate(netlist: Netlist, pad: Land) -> bool:
    return netlist.parts[pad.ref].kind in SWITCHES and netlist.pin(pad).name[:1] in ("G", "B")


def _switched_with(netlist: Netlist, net: str) -> set[str]:
    """The nets that a net's current reaches through transistors and shunts alone."""
    reached, front = {net}, [net]
    while front:
        here = front.pop()
        for ends in (channel(netlist, pad.ref) for pad in netlist.on(here, "resistor", *SWITCHES)):
            for end in ends if here in ends else ():
                if netlist.amps(end) and end not in reached and end not in netlist.grounds:
                    reached.add(end)
                    front.append(end)
    return reached
