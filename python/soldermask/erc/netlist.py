"""A circuit as a graph that rules can walk: devices, their ends, and the wires between."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from soldermask.analysis.traits import has_trait
from soldermask.erc.families import Family, family_of
from soldermask.model import names
from soldermask.model.circuit import BORROWED, Circuit, Kind, Part, Pin, PinType

CAPACITORS: tuple[Kind, ...] = ("capacitor", "polarised_capacitor")
DIODES: tuple[Kind, ...] = ("diode", "zener", "tvs")
TRANSISTORS: tuple[Kind, ...] = ("npn", "pnp", "nmos", "pmos")
CHIPS: tuple[Kind, ...] = ("chip", "module")
LINK_OHMS = 1.0
"""A resistor up to this is a jumper or a shunt, and limits nothing."""
LOGIC_LIBRARIES = ("74xx", "74xGxx", "4xxx")
OPTOCOUPLER = re.compile(r"opto-?(coupler|isolator|triac)|photo-?coupler", re.I)

_MICROCONTROLLER = re.compile(r"^MCU_|\bMCU\b|microcontroller|:ESP(32|8|-[\dW])|:MDBT", re.I)
_PROTECTOR = re.compile(r"\b(ESD|TVS)\b.{0,30}\b(diodes?|arrays?|protect\w*|suppress\w*)\b", re.I)
_PROTECTOR_PINS = 10
_COIL_ROLES = ("COIL", "COIL1", "COIL2", "COIL+", "COIL-", "A1", "A2")


@dataclass(eq=False)
class Wire:
    """A net."""

    name: str
    stated_volts: float | None
    amps: float | None
    complete: bool
    """False if a connection asked for was dropped: anything at all may be missing from it."""
    pins_asked: int
    ends: list["End"] = field(default_factory=list)

    def of(self, *kinds: Kind) -> list["End"]:
        """The ends on this net of devices of these kinds."""
        if len(kinds) == 1:
            return self._by_kind.get(kinds[0], [])
        return [end for kind in kinds for end in self._by_kind.get(kind, ())]

    def across(self, *kinds: Kind) -> Iterator[tuple["Device", "Wire"]]:
        """Each two-ended device of these kinds on this net, with the net at its far end."""
        for end in self.of(*kinds):
            if pair := end.device.pair:
                yield end.device, pair[1] if pair[0] is self else pair[0]

    @cached_property
    def supply_pins(self) -> list["End"]:
        return [end for end in self.ends if end.is_supply]

    @cached_property
    def _by_kind(self) -> dict[Kind, list["End"]]:
        groups = defaultdict(list)
        for end in self.ends:
            groups[end.device.kind].append(end)
        return groups


@dataclass(eq=False)
class End:
    """A pin, or those of its pads that share one net."""

    device: "Device"
    pin: Pin
    pads: tuple[str, ...]
    wire: Wire | None

    def __str__(self) -> str:
        return f"{self.device.ref}.{names.bare(self.pin.name) or self.pads[0]}"

    @property
    def type(self) -> PinType:
        return self.pin.type

    @property
    def names(self) -> tuple[str, ...]:
        """Each function in the pin's name, in capitals: RESET and PC6 for `~{RESET}/PC6`."""
        return names.functions(self.pin.name)

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """`names`, and the pin's alternate names."""
        return (*self.names, *(n for other in self.pin.alternates for n in names.functions(other)))

    def named(self, pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.fullmatch, self.names))

    def only(self, pattern: re.Pattern[str]) -> bool:
        """Whether the pin has no function but those that match."""
        return bool(self.names) and all(map(pattern.fullmatch, self.names))

    @cached_property
    def is_ground(self) -> bool:
        if self.type == "power_in":
            return self.named(names.ANY_GROUND_PIN)
        return len(self.names) == 1 and self.named(names.GROUND_PIN)

    @cached_property
    def is_supply(self) -> bool:
        """A pin by which a chip takes power, a negative supply included and a ground not."""
        card = self.device.kind == "connector" and "Card" in self.device.number
        if not (card or self.device.kind in CHIPS) or self.is_ground:
            return False
        if self.type == "power_in":
            return not self.only(names.EXPOSED_PAD)
        return self.type in ("passive", "unspecified") and self.only(names.SUPPLY_PIN)


@dataclass(eq=False)
class Device:
    """A part."""

    part: Part
    kind: Kind
    complete: bool
    """False if a connection to it was dropped: any open pin may be the one that was meant."""
    ends: list[End] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.ref} ({self.part.value})" if self.part.value else self.ref

    @property
    def ref(self) -> str:
        return self.part.ref

    @property
    def value(self) -> float | None:
        return self.part.ratings.value

    @property
    def library(self) -> str:
        return self.part.symbol.partition(":")[0]

    @property
    def number(self) -> str:
        """The symbol's name, which for a chip is its part number."""
        return self.part.symbol.rpartition(":")[2]

    @property
    def family(self) -> Family:
        """A 74HCT245 drawn as a 74HC245 has that one's pins, but its own levels."""
        borrowed = self.part.description.startswith(BORROWED)
        return family_of(self.part.offer.part_number if borrowed else self.number)

    @cached_property
    def about(self) -> str:
        """What the part's source says it is."""
        return f"{self.part.symbol}, {self.part.description}, {self.part.keywords}"

    @cached_property
    def purpose(self) -> str:
        """What the design says it is and is for."""
        request = self.part.request
        return f"{request.search}, {request.value}, {request.role}"

    @cached_property
    def wires(self) -> list[Wire]:
        return wires_of(self.ends)

    @cached_property
    def terminals(self) -> list[End]:
        """The ends that carry the part's current: no case, shield or unused pad."""
        spare = ("no_connect", "free")
        return [e for e in self.ends if e.type not in spare and not e.only(names.CASE_PIN)]

    @cached_property
    def pair(self) -> tuple[Wire, Wire] | None:
        """The two nets of a part that has exactly two terminals, both wired."""
        if len(self.terminals) != 2:
            return None
        first, second = (end.wire for end in self.terminals)
        return (first, second) if first and second else None

    @cached_property
    def supplies(self) -> list[End]:
        return [end for end in self.ends if end.is_supply]

    @cached_property
    def grounds(self) -> list[End]:
        return [end for end in self.ends if end.is_ground]

    @cached_property
    def is_mcu(self) -> bool:
        return self.kind in CHIPS and bool(_MICROCONTROLLER.search(self.about))

    @property
    def is_link(self) -> bool:
        """Whether it joins its two nets, as far as DC is concerned."""
        if self.kind == "resistor":
            return self.value is not None and self.value <= LINK_OHMS
        return self.kind in ("fuse", "ferrite") or self.number.startswith("NetTie")

    def has(self, *traits: str) -> bool:
        """Tells whether it has any of these traits of `parts.toml`."""
        return any(has_trait(self.part, trait) for trait in traits)

    def pins(self, pattern: re.Pattern[str]) -> list[End]:
        return [end for end in self.ends if end.named(pattern)]

    def wire(self, *roles: str) -> Wire | None:
        """The net on the pin that has one of these roles, if there is just one such net."""
        found = wires_of(end for end in self.ends if any(role in end.roles for role in roles))
        return found[0] if len(found) == 1 else None

    @cached_property
    def poles(self) -> tuple[Wire, Wire] | None:
        """The anode's and the cathode's nets, or the + and the - net, where both are certain."""
        plus, minus = self.wire("A", "ANODE", "+"), self.wire("K", "CATHODE", "-")
        return (plus, minus) if plus and minus and plus is not minus else None

    @cached_property
    def junctions(self) -> list[tuple[Wire, Wire]]:
        """The anode's and the cathode's nets for each diode or LED in the part."""
        if self.kind in DIODES:
            return [self.poles] if self.poles and len(self.terminals) == 2 else []
        if self.kind != "led" and not OPTOCOUPLER.search(self.about):
            return []
        anodes = wires_of(e for e in self.ends if any(map(names.ANODE.fullmatch, e.roles)))
        cathodes = wires_of(e for e in self.ends if any(map(names.CATHODE.fullmatch, e.roles)))
        if self.kind != "led" or (len(anodes) > 1 and len(cathodes) > 1):
            return [self.poles] if self.poles else []
        return [(a, k) for a in anodes for k in cathodes if a is not k]

    @property
    def coil(self) -> list[Wire]:
        """The nets on a relay's coil."""
        return wires_of(end for end in self.ends if any(role in _COIL_ROLES for role in end.roles))

    @cached_property
    def channel(self) -> tuple[Wire, Wire, Wire] | None:
        """A single transistor's gate or base, drain or collector, and source or emitter nets."""
        if self.kind not in TRANSISTORS:
            return None
        control, top, common = self.wire("G", "B"), self.wire("D", "C"), self.wire("S", "E")
        return (control, top, common) if control and top and common else None


class Netlist:
    def __init__(self, circuit: Circuit) -> None:
        broken_nets = {lost.net for lost in circuit.dropped}
        broken_refs = {lost.pin.partition(".")[0] for lost in circuit.dropped}
        asked = {net.name: len(set(net.pins)) for net in circuit.design.nets}
        self.wires: list[Wire] = []
        on_pad: dict[str, dict[str, Wire]] = defaultdict(dict)
        for net in circuit.nets:
            complete = net.name not in broken_nets
            wire = Wire(net.name, net.volts, net.amps, complete, asked.get(net.name, 0))
            self.wires.append(wire)
            for node in net.nodes:
                on_pad[node.ref][node.pad] = wire
        self.devices = [
            _device(part, on_pad[part.ref], part.ref not in broken_refs) for part in circuit.parts
        ]
        self.complete = not circuit.dropped and len(circuit.parts) == len(circuit.design.parts)
        self._by_kind: dict[Kind, list[Device]] = defaultdict(list)
        for device in self.devices:
            self._by_kind[device.kind].append(device)

    def of(self, *kinds: Kind) -> list[Device]:
        return [device for kind in kinds for device in self._by_kind[kind]]


def wires_of(ends: Iterable[End]) -> list[Wire]:
    """The distinct nets on these ends, in order."""
    return list(dict.fromkeys(end.wire for end in ends if end.wire))


def _device(part: Part, on_pad: dict[str, Wire], complete: bool) -> Device:
    device = Device(part, _kind(part), complete)
    for pin in part.pins:
        groups: dict[Wire | None, list[str]] = defaultdict(list)
        for pad in pin.pads:
            groups[on_pad.get(pad)].append(pad)
        for wire, pads in groups.items():
            end = End(device, pin, tuple(pads), wire)
            device.ends.append(end)
            if wire:
                wire.ends.append(end)
    return device


def _kind(part: Part) -> Kind:
    """The kind by behaviour: an ESD array drives nothing, and an addressable LED is a chip."""
    if part.kind in ("chip", "other") and len(part.pins) <= _PROTECTOR_PINS:
        passive = all(pin.type not in ("input", "output") for pin in part.pins)
        if passive and (part.symbol.startswith("Power_Protection:") or _is_protector(part)):
            return "tvs"
    if part.kind in ("led", "other") and any(pin.type == "power_in" for pin in part.pins):
        return "chip"
    return part.kind


def _is_protector(part: Part) -> bool:
    return bool(_PROTECTOR.search(part.description)) and "ransceiver" not in part.description
