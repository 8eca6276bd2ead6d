"""Which capacitor serves which supply pin."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from soldermask.layout.currents import choppers
from soldermask.layout.netlist import CAPACITORS, CHIPS, Land, Netlist
from soldermask.model.circuit import Part
from soldermask.model.footprint import mm

BULK_FARADS = 2.3e-6
"""Above this a capacitor is a reservoir, which may stand further off than a small one."""
ONE_SITE = mm(1.4)
"""Supply pads this close together share a capacitor."""

_FILLER = frozenset(("capacitor", "cap", "decoupling", "bypass", "and", "the", "for", "v", "of"))
_SAME = {
    "ldo": "regulator",
    "mcu": "microcontroller",
    "converter": "regulator",
    "vin": "input",
    "vi": "input",
    "in": "input",
    "vout": "output",
    "vo": "output",
    "out": "output",
}
# A capacitor goes to the supply pin that scores best. Being listed just after the chip scores 2.
_SHARED_WORD = 2.0
"""For each of up to two words that the capacitor's role shares with the chip or the pin."""
_BULK_AT_REGULATOR, _SMALL_AT_REGULATOR = 2.5, -1.0
"""A regulator needs the rail's large capacitor, and its loads need the small ones."""
_ALREADY_SERVED = 3.5
"""Off for each capacitor that the pin has. It is large, so that they spread over the pins."""


@dataclass(frozen=True, slots=True)
class Decoupler:
    capacitor: Land
    pin: Land
    ground: str
    first: bool
    """The smallest capacitor at its pin, which is the one that must be close."""
    bulk: bool


def decouplers(netlist: Netlist) -> list[Decoupler]:
    """Each capacitor from a rail to ground, shared out among the rail's supply pins."""
    order = {ref: index for index, ref in enumerate(netlist.parts)}
    found: list[Decoupler] = []
    for net in netlist.nets:
        if net in netlist.grounds or not (sites := _sites(netlist, net)):
            continue
        words = {site: _site_words(netlist, site) for site in sites}
        served: Counter[Land] = Counter()
        for capacitor, ground in _grounded_capacitors(netlist, net):
            part = netlist.parts[capacitor.ref]
            role, bulk = _words(part.request.role), _is_bulk(part)
            fitness = {
                site: _SHARED_WORD * min(len(role & words[site]), 2)
                + _follows(order[part.ref] - order[site.ref])
                + (_BULK_AT_REGULATOR if bulk else _SMALL_AT_REGULATOR)
                * _regulates(netlist, site.ref)
                - _ALREADY_SERVED * served[site]
                for site in sites
            }
            site = max(sites, key=fitness.__getitem__)
            first = not served[site] and part.kind == "capacitor"
            found.append(Decoupler(capacitor, site, ground, first, bulk))
            served[site] += 1
    return _in_order(netlist, found, order)


def _in_order(netlist: Netlist, found: list[Decoupler], order: dict[str, int]) -> list[Decoupler]:
    """Capacitors that could swap places go to their pins in the design's order."""
    alike = defaultdict(list)
    for each in found:
        part = netlist.parts[each.capacitor.ref]
        nets = netlist.nets_of[part.ref]
        alike[part.value, part.request.role, part.footprint.name, *sorted(nets)].append(each)
    return [
        replace(each, capacitor=capacitor)
        for group in alike.values()
        for each, capacitor in zip(
            sorted(group, key=lambda each: order[each.pin.ref]),
            sorted((each.capacitor for each in group), key=lambda pad: order[pad.ref]),
            strict=True,
        )
    ]


def _grounded_capacitors(netlist: Netlist, net: str) -> list[tuple[Land, str]]:
    """The smallest first."""
    ends = ((land, netlist.far_net(land.ref, net)) for land in netlist.on(net, *CAPACITORS))
    grounded = [(land, far) for land, far in ends if far and far in netlist.grounds]
    return sorted(grounded, key=lambda end: netlist.parts[end[0].ref].ratings.value or 0.0)


def _is_bulk(part: Part) -> bool:
    return part.kind == "polarised_capacitor" or (part.ratings.value or 0.0) > BULK_FARADS


def _sites(netlist: Netlist, net: str) -> list[Land]:
    """One pad for each group of a chip's supply pads on the net, and for each power switch."""
    lands = netlist.on(net, *CHIPS, "led", "crystal", "other")
    supplies = [land for land in lands if netlist.pin(land).type in ("power_in", "power_out")]
    if net in netlist.rails or not netlist.on(net, "crystal"):
        # Symbols from a distributor have no pin types, and a core supply is often typed passive.
        typed = {land.ref for land in supplies}
        supplies += [
            land
            for land in netlist.on(net, *CHIPS)
            if land.ref not in typed
            and re.match(r"[AD]?V|.*CAP|IN$|OUT$|BAT", netlist.pin(land).name)
        ]
    sites: list[Land] = []
    for land in supplies:
        near = (
            math.dist(netlist.at(land), netlist.at(s)) for s in sites[-32:] if s.ref == land.ref
        )
        if min(near, default=math.inf) > ONE_SITE:
            sites.append(land)
    return sites + choppers(netlist, net)


def _words(text: str) -> set[str]:
    return {_SAME.get(word, word) for word in re.findall(r"[a-z][a-z\d]*", text.lower())} - _FILLER


def _site_words(netlist: Netlist, site: Land) -> set[str]:
    part = netlist.parts[site.ref]
    pin = netlist.pin(site).name.replace("_{", "")
    return _words(f"{part.ref} {part.request.role} {part.value} {pin}")


def _follows(places: int) -> float:
    """A design tends to list a chip's capacitors just after it."""
    return 2.0 / (1 + places / 6) if places > 0 else 0.5 / (1 - places)


def _regulates(netlist: Netlist, ref: str) -> bool:
    part = netlist.parts[ref]
    return part.symbol.startswith(("Regulator", "Battery_Management", "Converter"))
