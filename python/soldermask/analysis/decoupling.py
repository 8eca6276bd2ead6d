"""Which capacitor serves which supply pin."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from soldermask.analysis.currents import Currents, choppers
from soldermask.analysis.graph import CAPACITORS, CHIPS, PadRef, Part
from soldermask.analysis.signals import switchers
from soldermask.model.footprint import mm
from soldermask_base.text import natural

BULK_FARADS = 2.3e-6
"""Above this a capacitor is a reservoir, which may stand further off than a small one."""
RESERVOIR_FARADS = 1e-6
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
# A capacitor goes to the supply pin that scores best.
_SHARED_WORD = 2.0
"""For each of up to two words that the capacitor's role shares with the chip or the pin."""
_BULK_AT_REGULATOR, _SMALL_AT_REGULATOR = 2.5, -1.0
"""A regulator needs the rail's large capacitor, and its loads need the small ones."""
_ALREADY_SERVED = 3.5
"""Off for each capacitor that the pin has. It is large, so that they spread over the pins."""
_BARE_CHIP, _TAKES_POWER = 1.0, 0.5
"""Where there are too few, each chip gets one, and a supply pin comes before a reference."""
_HOT_LOOP = 2.0
"""For a switcher's first large capacitor, which closes the loop whose current it chops."""


@dataclass(frozen=True, slots=True)
class Decoupler:
    capacitor: PadRef
    pin: PadRef
    ground: str
    first: bool
    """The smallest capacitor at its pin, which is the one that must be close."""
    bulk: bool


def decouplers(graph: Currents) -> Iterator[Decoupler]:
    """Yields each capacitor from a rail to ground, shared out among the rail's supply pins."""
    switching = {switcher.chip for switcher in switchers(graph)}
    for net in graph.nets:
        capacitors = _grounded(graph, net) if net not in graph.grounds else {}
        if capacitors and (sites := _sites(graph, net)):
            yield from _in_order(graph, _shared_out(graph, capacitors, sites, switching))


def _shared_out(
    graph: Currents, capacitors: dict[PadRef, str], sites: list[PadRef], switching: set[str]
) -> Iterator[Decoupler]:
    """Places the smallest first, and of one size first those whose role tells where they go."""
    # Of pins that score alike, those of the larger chip come first.
    sites.sort(key=lambda site: (-len(graph.nets_of[site.ref]), natural(site.ref), site.pad))
    words = {site: _site_words(graph, site) for site in sites}
    powers = {site: graph.parts[site.ref].has("powers") for site in sites}
    takes = {
        site: graph.pin(site).is_supply and not graph.pin(site).has("optional_supply")
        for site in sites
    }
    roles = {pad: _words(graph.parts[pad.ref].resolved.request.role) for pad in capacitors}
    told = {role: max(len(role & own) for own in words.values()) for role in {*roles.values()}}
    served: Counter[PadRef | str] = Counter()
    for pad in sorted(capacitors, key=lambda p: (graph.parts[p.ref].value or 0, -told[roles[p]])):
        part = graph.parts[pad.ref]
        bulk = _is_bulk(part)
        # A regulator has no claim on a large capacitor whose role names another chip.
        shared = {site: len(roles[pad] & words[site]) for site in sites}
        claims = {site: bulk and shared[site] == told[roles[pad]] for site in sites}
        fitness = {
            site: _SHARED_WORD * min(shared[site], 2)
            + (_BULK_AT_REGULATOR * claims[site] if bulk else _SMALL_AT_REGULATOR) * powers[site]
            + (_TAKES_POWER + _BARE_CHIP * (not served[site.ref])) * takes[site]
            + _HOT_LOOP * (site.ref in switching and not served[site] and bulk)
            - _ALREADY_SERVED * served[site]
            for site in sites
        }
        site = max(sites, key=fitness.__getitem__)
        yield Decoupler(
            pad, site, capacitors[pad], not served[site] and part.kind == "capacitor", bulk
        )
        served.update((site, site.ref))


def _in_order(graph: Currents, found: Iterable[Decoupler]) -> Iterator[Decoupler]:
    """Gives capacitors that could swap places to their pins in the order of their references."""
    alike = defaultdict(list)
    for each in found:
        part = graph.parts[each.capacitor.ref]
        role, footprint = part.resolved.request.role, graph.footprints[part.ref].name
        alike[part.label, role, footprint, each.ground].append(each)
    for group in alike.values():
        capacitors = sorted((each.capacitor for each in group), key=lambda pad: natural(pad.ref))
        group.sort(key=lambda each: natural(each.pin.ref))
        yield from (replace(e, capacitor=c) for e, c in zip(group, capacitors, strict=True))


def reservoirs(graph: Currents, net: str, chip: str, side: str) -> list[tuple[PadRef, str]]:
    """Returns the large capacitors on a switcher's `input` or `output`, the likeliest first."""
    own = _words(f"{chip} {graph.parts[chip].resolved.request.role} {graph.parts[chip].label}")
    own |= {side, "regulator", graph.parts[chip].function}
    others = {word for site in _sites(graph, net) for word in _site_words(graph, site)} - own

    def unlikeliness(pad: PadRef) -> tuple[int, bool, float]:
        part = graph.parts[pad.ref]
        role = _words(part.resolved.request.role)
        return len(role & others) - len(role & own), part.kind != "capacitor", -(part.value or 0)

    grounded = _grounded(graph, net)
    large = (pad for pad in grounded if (graph.parts[pad.ref].value or 1) >= RESERVOIR_FARADS)
    return [(pad, grounded[pad]) for pad in sorted(large, key=unlikeliness)]


def _grounded(graph: Currents, net: str) -> dict[PadRef, str]:
    """Returns the capacitors from a net to a ground, each with its ground."""
    pads = sorted(graph.on(net, *CAPACITORS), key=lambda pad: natural(pad.ref))
    fars = ((pad, graph.far_net(pad.ref, net)) for pad in pads)
    return {pad: far for pad, far in fars if far and far in graph.grounds}


def _is_bulk(part: Part) -> bool:
    return part.kind == "polarised_capacitor" or (part.ratings.value or 0.0) > BULK_FARADS


def _sites(graph: Currents, net: str) -> list[PadRef]:
    """Returns one pad for each group of a chip's supply pads on a net, and each power switch."""
    pads = graph.on(net, *CHIPS, "led", "crystal", "other")
    supplies = [pad for pad in pads if graph.pin(pad).type in ("power_in", "power_out")]
    if net in graph.rails or not graph.on(net, "crystal"):
        # Symbols from a distributor have no pin types, and a core supply is often typed passive.
        typed = {pad.ref for pad in supplies}
        supplies += [
            pad
            for pad in graph.on(net, *CHIPS)
            if pad.ref not in typed and graph.pin(pad).has("decoupled")
        ]
    sites: list[PadRef] = []
    for pad in supplies:
        near = (math.dist(graph.at(pad), graph.at(s)) for s in sites[-32:] if s.ref == pad.ref)
        if min(near, default=math.inf) > ONE_SITE:
            sites.append(pad)
    return sites + choppers(graph, net)


def _words(text: str) -> frozenset[str]:
    found = re.findall(r"[a-z][a-z\d]*", text.lower())
    return frozenset(_SAME.get(word, word) for word in found) - _FILLER


def _site_words(graph: Currents, site: PadRef) -> frozenset[str]:
    part = graph.parts[site.ref]
    pin = graph.pin(site).name.replace("_{", "")
    return _words(f"{part.ref} {part.resolved.request.role} {part.label} {pin}")
