"""A circuit, indexed the ways that layout asks about it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from soldermask.analysis import analyse
from soldermask.analysis.peaks import stresses
from soldermask.analysis.traits import is_named
from soldermask.model.circuit import Circuit, Kind, Part, Pin
from soldermask.model.footprint import Footprint, Point
from soldermask.model.geometry import has_copper
from soldermask.model.names import bare

CHIPS: tuple[Kind, ...] = ("chip", "module")
CAPACITORS: tuple[Kind, ...] = ("capacitor", "polarised_capacitor")

_RAIL = re.compile(r"[+-]\d.*|\d+(\.\d+)?V\d*([_-].*)?|A?V(CC|DD|BUS|BAT|IN|SYS|EE|MOT).*", re.I)


class Land(NamedTuple):
    """One pad: a part's reference, and an index into its footprint's pads."""

    ref: str
    pad: int


class Netlist:
    def __init__(self, circuit: Circuit) -> None:
        self.design = circuit.design
        context = analyse(circuit)
        self.peaks, self.loops = context.peaks, context.loops
        self.stresses = stresses(self.peaks.peaks)
        self.currents = {wire.name: fact for wire, fact in self.loops.amps.items()}
        self.parts = {part.ref: part for part in circuit.parts}
        self.roles = Counter(part.request.role for part in circuit.parts)
        self.nets = {net.name: net for net in circuit.nets}
        net_of = {(node.ref, node.pad): net.name for net in circuit.nets for node in net.nodes}
        self.footprints = {part.ref: _wired(part, net_of) for part in circuit.parts}
        """With their nets, at the origin."""
        self.is_two_sided = len({each.back for each in self.footprints.values()}) > 1
        self.lands: dict[str, list[Land]] = defaultdict(list)
        """By net."""
        self.nets_of: dict[str, dict[str, list[Land]]] = {ref: {} for ref in self.parts}
        """By reference, then by net."""
        for ref, footprint in self.footprints.items():
            for index, pad in enumerate(footprint.pads):
                if pad.net:
                    self.lands[pad.net].append(Land(ref, index))
                    self.nets_of[ref].setdefault(pad.net, []).append(Land(ref, index))
        self._pins = {
            (p.ref, pad): pin for p in circuit.parts for pin in p.pins for pad in pin.pads
        }
        named = [n.name for n in circuit.nets if n.volts == 0 or is_named("ground", n.name)]
        self.grounds = sorted(named, key=lambda name: -len(self.lands[name]))
        """The main one first."""
        self.rails = {name for name in self.nets if name not in named and self._is_rail(name)}
        self.planes = dict(zip(("In1.Cu",), self.grounds, strict=False)) if self._has_inner else {}
        """By layer: the main ground, then the rail on its side that gains most from a plane."""
        if self._has_inner and (rails := self.rails.difference(*self.isolated_domains())):
            worth = {net: len(self.lands[net]) * (1 + self.amps(net) / 2) for net in sorted(rails)}
            self.planes["In2.Cu"] = max(worth, key=worth.__getitem__)

    @property
    def _has_inner(self) -> bool:
        return self.design.board.layers == 4

    def _is_rail(self, name: str) -> bool:
        supplies = (self.pin(land).type in ("power_in", "power_out") for land in self.lands[name])
        return bool(self.nets[name].volts or _RAIL.fullmatch(name)) or any(supplies)

    def isolates(self, ref: str) -> bool:
        part = self.parts[ref]
        words = part.description.lower().replace("non-isolat", "")
        isolator = part.symbol.startswith(
            ("Isolator", "Relay_SolidState", "Converter_DCDC_Isolated")
        )
        return isolator or (part.kind in ("chip", "module", "other") and "isolat" in words)

    def isolated_domains(self) -> Iterator[set[str]]:
        """Each set of nets that only isolators join to the main ground."""
        isolators = {ref for ref in self.parts if self.isolates(ref)}
        starts = [net for ref in sorted(isolators) for net in self.nets_of[ref]]
        seen: set[str] = set()
        for start in self.grounds[:1] + starts if starts and self.grounds else []:
            domain, waiting = set(), [start]
            while waiting:
                if (net := waiting.pop()) not in seen:
                    seen.add(net)
                    domain.add(net)
                    parts = {pad.ref for pad in self.lands[net]} - isolators
                    waiting += [other for ref in parts for other in self.nets_of[ref]]
            # A net that ends on a chip of the main side has been seen from there already.
            if domain and start != self.grounds[0]:
                yield domain

    def is_signal(self, net: str) -> bool:
        return net not in self.rails and net not in self.grounds

    def pin(self, land: Land) -> Pin:
        number = self.footprints[land.ref].pads[land.pad].number
        return self._pins.get((land.ref, number)) or Pin("", (number,))

    def name(self, land: Land) -> str:
        """Such as `U1.VDD`."""
        pin = self.pin(land)
        return f"{land.ref}.{bare(pin.name) or pin.pads[0]}"

    def at(self, land: Land) -> Point:
        """Within its footprint."""
        return self.footprints[land.ref].pads[land.pad].at

    def of_kind(self, *kinds: Kind) -> list[Part]:
        return [part for part in self.parts.values() if part.kind in kinds]

    def on(self, net: str, *kinds: Kind) -> list[Land]:
        """The pads on a net that belong to parts of some kinds."""
        return [land for land in self.lands[net] if self.parts[land.ref].kind in kinds]

    def far_net(self, ref: str, net: str) -> str | None:
        """The other net of a part that is on two."""
        others = [other for other in self.nets_of[ref] if other != net]
        return others[0] if len(others) == 1 else None

    def amps(self, net: str) -> float:
        return self.currents[net].value if net in self.currents else 0.0


def _wired(part: Part, net_of: Mapping[tuple[str, str], str]) -> Footprint:
    pads = (
        replace(pad, net=net)
        if has_copper(pad) and (net := net_of.get((part.ref, pad.number)))
        else pad
        for pad in part.footprint.pads
    )
    return replace(part.footprint, pads=tuple(pads), reference=part.ref, value=part.value)
