"""Finds what a circuit has several of, such as four relays, each with its driver and terminal."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass

from soldermask.layout.intent import BINDING, Intent
from soldermask.layout.netlist import Land, Netlist
from soldermask.model.circuit import Kind
from soldermask_base.text import natural

LARGEST_PRIVATE_NET = 12
"""In parts. A larger net is a bus or a rail, and says nothing of what belongs together."""
FEW_PADS = 4

_EITHER_WAY: tuple[Kind, ...] = ("resistor", "capacitor", "ferrite", "fuse", "inductor")
_DIODES: tuple[Kind, ...] = ("diode", "zener", "tvs")
_COMMON = (*_EITHER_WAY, *_DIODES)
"""Two of these are often alike by chance."""
_NEVER_FIRST: tuple[Kind, ...] = ("crystal", "mounting_hole", "module", "polarised_capacitor")
_HANDLED: tuple[Kind, ...] = ("connector", "switch", "led", "potentiometer", "relay")


@dataclass(frozen=True, slots=True)
class Repeat:
    """Channels that are wired alike, and so are laid out alike."""

    sets: tuple[tuple[str, ...], ...]
    """Each holds the same part of every channel, in the order that a person would expect."""
    reversed: frozenset[str]
    """Parts with two like ends that are wired the other way from the first of their set."""


def repeats(
    netlist: Netlist, intent: Intent, free: Collection[str], lined: Collection[str]
) -> Iterator[Repeat]:
    """Among the `free` parts. Each grows from like parts along the nets that they do not share.

    None starts from the `lined` parts, which would have a row of their own.
    """
    served = {
        near.pad.ref: near.to for near in reversed(intent.proximities) if near.reason in BINDING
    }
    servants = _servants(netlist, served)
    alike = defaultdict(list)
    for ref in sorted(free, key=natural):
        if ref not in served and ref not in lined and netlist.parts[ref].kind not in _NEVER_FIRST:
            alike[_likeness(netlist, ref)].append(ref)
    left = set(free)
    for refs in sorted(alike.values(), key=lambda refs: _precedence(netlist, refs[0])):
        first = tuple(ref for ref in refs if ref in left)
        if len(first) < 2 or not netlist.nets_of[first[0]]:
            continue
        repeat = _Growth(netlist, served, servants, left).of(first)
        kind = netlist.parts[first[0]].kind
        if kind not in _COMMON or (len(first) > 2 and (len(repeat.sets) > 1 or kind in _DIODES)):
            left -= {ref for refs in repeat.sets for ref in refs}
            yield repeat


def _servants(netlist: Netlist, served: dict[str, Land]) -> dict[Land, list[Land]]:
    """The capacitors that each pin has for itself, though their nets are everyone's."""
    servants: dict[Land, list[Land]] = defaultdict(list)
    for ref, pin in served.items():
        net = netlist.footprints[pin.ref].pads[pin.pad].net
        servants[pin] += netlist.nets_of[ref].get(net, ())
    return servants


def _precedence(netlist: Netlist, ref: str) -> tuple[bool, int]:
    return netlist.parts[ref].kind in _COMMON, -len(netlist.nets_of[ref])


def _likeness(netlist: Netlist, ref: str) -> Hashable:
    """Chips are alike by name. What has many uses, such as a terminal, is known by its company."""
    part, pads = netlist.parts[ref], netlist.footprints[ref].pads
    if part.kind == "chip" and len(pads) > FEW_PADS:
        return part.footprint.name, part.symbol, part.value

    def company(net: str) -> frozenset[str]:
        if net in netlist.grounds or (net in netlist.rails and part.kind != "connector"):
            return frozenset()
        others = (land.ref for land in netlist.lands.get(net, ()) if land.ref != ref)
        return frozenset(netlist.parts[other].kind for other in others) - {"test_point"}

    nets = [company(pad.net) for pad in pads]
    value = "" if part.kind in _HANDLED else part.value
    wiring = frozenset(nets) if part.kind in _EITHER_WAY else tuple(nets)
    return part.footprint.name, part.kind, value, wiring


class _Growth:
    def __init__(
        self,
        netlist: Netlist,
        served: dict[str, Land],
        servants: dict[Land, list[Land]],
        free: set[str],
    ) -> None:
        self._servants = servants
        self._netlist, self._served, self._free = netlist, served, free
        self._sets: list[tuple[str, ...]] = []
        self._taken: set[str] = set()
        self._reversed: set[str] = set()

    def of(self, first: tuple[str, ...]) -> Repeat:
        self._add([Land(ref, self._telling_pad(ref)) for ref in first])
        for refs in self._sets:
            for pad in range(len(self._netlist.footprints[refs[0]].pads)):
                lands = [Land(ref, 1 - pad if ref in self._reversed else pad) for ref in refs]
                self._add_matches([self._servants.get(land, []) for land in lands])
                self._add_matches(self._neighbours(lands))
        handled = [s for s in self._sets if self._netlist.parts[s[0]].kind in _HANDLED]
        names = (handled or self._sets)[0]
        order = sorted(range(len(first)), key=lambda channel: natural(names[channel]))
        sets = tuple(tuple(refs[channel] for channel in order) for refs in self._sets)
        return Repeat(sets, frozenset(self._reversed))

    def _is_either_way(self, ref: str) -> bool:
        netlist = self._netlist
        return netlist.parts[ref].kind in _EITHER_WAY and len(netlist.footprints[ref].pads) == 2

    def _telling_pad(self, ref: str) -> int:
        """The one on the smaller net, by which like parts are seen to lie the same way."""
        if not self._is_either_way(ref):
            return 0
        first, second = (self._netlist.footprints[ref].pads[pad].net for pad in (0, 1))
        lands = self._netlist.lands
        return int(len(lands.get(second, ())) < len(lands.get(first, ())))

    def _add(self, lands: list[Land]) -> None:
        self._sets.append(tuple(land.ref for land in lands))
        self._taken.update(self._sets[-1])
        self._reversed.update(land.ref for land in lands if land.pad != lands[0].pad)

    def _neighbours(self, lands: list[Land]) -> list[list[Land]]:
        """For each channel, the parts that are on its own net and on no other channel's."""
        netlist = self._netlist
        nets = [netlist.footprints[land.ref].pads[land.pad].net for land in lands]
        private = set(nets) - {""}
        if len(private) < len(nets):
            return []
        found = [
            {each.ref: netlist.nets_of[each.ref][n][0] for each in netlist.lands[n]} for n in nets
        ]
        if max(map(len, found)) > LARGEST_PRIVATE_NET:
            return []
        return [
            [
                land
                for ref, land in own.items()
                if len(netlist.nets_of[ref].keys() & private) == 1
                and (ref not in self._served or self._served[ref].ref in self._taken)
            ]
            for own in found
        ]

    def _add_matches(self, by_channel: list[list[Land]]) -> None:
        """Takes in each kind of part that every channel has as many of."""
        found: dict[Hashable, list[list[Land]]] = defaultdict(lambda: [[] for _ in by_channel])
        for channel, lands in enumerate(by_channel):
            for land in sorted(lands, key=self._rank):
                if land.ref in self._free and land.ref not in self._taken:
                    part = self._netlist.parts[land.ref]
                    pad = None if self._is_either_way(land.ref) else land.pad
                    found[part.footprint.name, part.kind, pad][channel].append(land)
        for columns in found.values():
            if len({len(column) for column in columns}) == 1:
                for match in zip(*columns, strict=True):
                    # A part with two pads on the net is found twice.
                    if self._taken.isdisjoint(land.ref for land in match):
                        self._add(list(match))

    def _rank(self, land: Land) -> tuple[object, ...]:
        """Tells apart a channel's like parts on one net, such as a gate's two resistors."""
        netlist = self._netlist
        nets = netlist.nets_of[land.ref]
        supplies = sum(not netlist.is_signal(net) for net in nets)
        return supplies, netlist.parts[land.ref].value, natural(land.ref)
