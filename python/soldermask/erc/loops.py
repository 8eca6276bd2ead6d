"""Follows each current that the design states, or speaks of, round its whole loop."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from soldermask.erc import descriptions, words
from soldermask.erc.drive import is_source
from soldermask.erc.flow import links_among, spread
from soldermask.erc.netlist import CHIPS, TRANSISTORS, Device, Netlist, Wire
from soldermask.erc.paths import Way, is_for_power, is_logic
from soldermask.erc.peaks import Fact
from soldermask.erc.regulator import Regulator
from soldermask.erc.voltages import Volts
from soldermask.model.circuit import Kind

EFFICIENCY = 0.85
ACCOUNTED = 0.8
"""A current is accounted for once this share of it is."""

_OUTLETS: tuple[Kind, ...] = ("connector", "battery")
_Offer = tuple[Device, Wire | None, Fact]
"""A current that may reach a net through a part, from another net or by the part's own words."""


class Loops:
    def __init__(
        self,
        netlist: Netlist,
        description: str,
        volts: Volts,
        regulators: list[Regulator],
        ways: dict[Wire, list[Way]],
    ) -> None:
        self._netlist, self._volts, self._ways = netlist, volts, defaultdict(list, ways)
        self._regulators = regulators
        self._made = {w for r in regulators for w in (r.output, r.switch and r.switch.wire) if w}
        self._grounds = [wire for wire in netlist.wires if volts.get(wire) == 0]
        self._offers: dict[Wire, list[_Offer]] = defaultdict(list)
        self.amps = {w: Fact(w.amps, "its amps") for w in netlist.wires if w.amps is not None}
        for wire in list(self.amps):
            self._pass_on(wire)
        for device in netlist.devices:
            self._read_role(device)
        self._settle()
        self._read_board(description)
        for fuse in netlist.of("fuse"):
            if rated := fuse.part.ratings.amps:
                self._offer(fuse, fuse.wires, Fact(rated, f"the rating of {fuse.ref}"))
        self._settle()
        self._return()
        self.unknown = [w for w in netlist.wires if self._is_open(w) and self._is_power(w)]
        """The nets on a power path whose current nothing gives."""

    def _is_open(self, wire: Wire) -> bool:
        return wire not in self.amps and self._volts.get(wire) != 0

    def _is_power(self, wire: Wire) -> bool:
        """Tells whether a net joins two parts that could each pass a load's current."""
        ways = [w for w in self._ways[wire] if w.device.kind != "led" and self._leads_on(wire, w)]
        parts = {way.device for way in ways if way.device.kind != "resistor" or way.device.is_link}
        plugs = {end.device for end in wire.of(*_OUTLETS) if is_for_power(end.device)}
        fed = {end.device for end in wire.supply_pins} | ({None} if wire in self._made else set())
        is_wired = bool(self._volts.get(wire)) or any(len(plug.wires) <= 2 for plug in plugs)
        if not (parts or (plugs and (is_wired or fed)) or wire in self._made) or is_logic(wire):
            return False
        return len({way.device for way in ways} | plugs | fed) > 1 or bool(
            plugs and self._volts.get(wire)
        )

    def _leads_on(self, wire: Wire, way: Way) -> bool:
        return bool(self._reach(way, {wire}, weak=True))

    def _reach(self, way: Way, seen: set[Wire], weak: bool = False, source: bool = False) -> float:
        """Returns the most amps that can go on by a way to the ground, a known net or a connector.

        With `weak` a chip's supply pin will do, and with `source` only a supply will.
        """
        best, pending = 0.0, [(way, way.limit)]
        # What comes up from the ground through a flyback diode is the current of its own coil.
        grounded = 0 if way.device.kind == "diode" and not way.downstream else math.inf
        while pending:
            (device, wire, downstream, _), limit = pending.pop()
            if wire in seen or (source and device.kind == "connector"):
                continue
            if not self._is_open(wire):
                known = self.amps[wire].value if self._volts.get(wire) != 0 else grounded
                best = max(best, 0 if source else min(limit, known))
                continue
            seen = seen | {wire}
            if self._exits(wire, device) or (weak and wire.supply_pins):
                best = max(best, limit)
            onward = (w for w in self._ways[wire] if w.downstream == downstream)
            pending += ((w, min(limit, w.limit)) for w in onward if w.device is not device)
        return best

    def _exits(self, wire: Wire, but: Device | None = None) -> int:
        """Counts the connectors, cells and regulators by which a current can enter or leave."""
        ends = [end for end in wire.of(*_OUTLETS) if is_for_power(end.device)]
        plugs = {end.device for end in ends}
        loops_back = len(plugs) == 1 and len(ends) > 1 and len(wire.ends) == len(ends)
        made = wire in self._made or any(is_source(end) for end in wire.of(*CHIPS))
        return 0 if is_logic(wire) else len(plugs - {but}) + loops_back + made

    def _offer(self, device: Device, wires: Iterable[Wire], fact: Fact) -> None:
        for wire in wires:
            if self._is_open(wire) and (self._is_power(wire) or not is_logic(wire)):
                self._offers[wire].append((device, None, fact))

    def _spoken(self, text: str, wires: Iterable[Wire]) -> float:
        """Returns the greatest current in some words, or what their watts take at their volts."""
        said = [abs(f.value) for f in words.figures(text, "V")]
        volts = min(said, default=0) or max((abs(self._volts.get(w, 0)) for w in wires), default=0)
        watts = [f.value / volts for f in words.figures(text, "W") if volts]
        return round(max([f.value for f in words.figures(text, "A")] or watts, default=0), 2)

    def _read_role(self, device: Device) -> None:
        role = device.part.request.role
        if device.kind in ("resistor", "diode", "led", *CHIPS) and not device.is_link:
            return
        if any(map(str.isdigit, role)) and (amps := self._spoken(role, device.wires)):
            wires = [w for w in device.wires if any(way.device is device for way in self._ways[w])]
            if device.kind in _OUTLETS:
                wires = [w for w in device.wires if self._is_power(w) or len(device.wires) <= 2]
            self._offer(device, wires, Fact(amps, f"the role of {device.ref}"))

    def _read_board(self, description: str) -> None:
        """Puts a current that is given only for the whole board where it most likely flows."""
        facts = [self.amps[wire] for wire in self._grounds if wire in self.amps]
        facts = [Fact(fact.value, "the ground's amps") for fact in facts]
        facts.append(Fact(self._spoken(description, self._netlist.wires), "the description"))
        known = (f.value for wire, f in self.amps.items() if self._volts.get(wire) != 0)
        if (fact := max(facts)).value * ACCOUNTED <= max(known, default=0):
            return
        open_ = [w for w in self._netlist.wires if self._is_open(w) and self._is_power(w)]
        outer = [wire for wire in open_ if self._exits(wire) and wire.of(*_OUTLETS)]
        loads = [w for w in outer if self._exits(w) > 1 and not w.supply_pins]
        through = {
            w: max(map(self._reach, self._ways[w], [{w}] * len(self._ways[w])), default=0)
            for w in outer
        }
        loads += (w for w in outer if through[w] >= fact.value and not w.supply_pins)
        for wire in [w for w in outer if w in self._made] or loads or outer:
            self._offers[wire].append((wire.of(*_OUTLETS)[0].device, wire, fact))
        self._settle(shared=True)

    def _settle(self, shared: bool = False) -> None:
        """Gives each net what it is offered. A junction waits for the branches that lead to it."""
        while self._offers:
            waits = {
                wire: len({way.far for way in self._ways[wire] if self._is_open(way.far)})
                for wire in self._offers
            }
            least = min(waits.values())
            ready = {w: self._combined(w, shared) for w in waits if waits[w] == least}
            self.amps |= ready
            for wire in ready:
                del self._offers[wire]
            for wire in ready:
                self._pass_on(wire)

    def _combined(self, wire: Wire, shared: bool) -> Fact:
        """Returns the sum of the branches that a net feeds, or else the current through it."""
        offers = self._offers[wire]
        largest = max(fact for _, _, fact in offers)
        devices, nets = {d for d, _, _ in offers}, {net for _, net, _ in offers if net}
        upstream = (w for w in self._ways[wire] if not w.downstream and w.device not in devices)
        plugs = {end.device for end in wire.of(*_OUTLETS)} - devices
        is_fed = (
            plugs
            or wire in self._made
            or any(self._reach(w, {wire}, source=True) for w in upstream)
        )
        inlets = [*devices, *(end.device for net in nets for end in net.of(*_OUTLETS))]
        if shared or not is_fed or any(d.has("inlet") and self._is_whole(d) for d in inlets):
            return largest
        # Nets that are in series, as a motor's two leads are, carry one current between them.
        series = ((n, w.far) for n in nets for w in self._ways[n] if self._is_whole(w.device))
        loop = spread(((net, net) for net in nets), links_among(series, nets.__contains__))
        branches: dict[object, float] = defaultdict(float)
        carried = {device: loop[net] for device, net, _ in offers if net}
        for device, net, fact in offers:
            key = loop[net] if net else carried.get(device, device)
            branches[key] = max(branches[key], fact.value)
        total = round(sum(branches.values()), 3)
        return Fact(total, "the sum of its branches") if len(branches) > 1 else largest

    def _is_whole(self, device: Device) -> bool:
        return device.kind != "connector" or not any(map(self._is_open, device.wires))

    def _pass_on(self, wire: Wire) -> None:
        """Offers a net's current to the branches that may take it."""
        amps = self.amps[wire].value
        if not amps or self._volts.get(wire) == 0:
            return
        for way, share in (*self._branches(wire, amps), *self._conversions(wire, amps)):
            fact = Fact(round(share, 3), f"from {wire.name} through {way.device.ref}")
            self._offers[way.far].append((way.device, wire, fact))

    def _branches(self, wire: Wire, amps: float) -> Iterator[tuple[Way, float]]:
        ways = self._ways[wire]
        if not (open_ := [way for way in ways if self._is_open(way.far)]):
            return
        onward = (w.far for w in ways if w.far in self.amps and self._is_whole(w.device))
        taken = sum(min(self.amps[f].value, amps) for f in set(onward) if self._volts.get(f) != 0)
        grounded = (w for w in ways if w.device.channel and self._volts.get(w.far) == 0)
        plugs = {w.device for w in ways if w.device.kind == "connector"}
        ends = self._exits(wire) - sum(map(is_for_power, plugs)) + any(grounded)
        if taken + amps * (ends > 0) > (1 + ACCOUNTED) * amps:
            # It has a way in and a way out already, but a bridge's switches take it in turn.
            switches = {way.device for way in ways if way.device.channel}
            in_turn = len(switches) > 1 and not wire.supply_pins
            open_ = [
                way
                for way in open_
                if (in_turn and way.device in switches)
                or (way.device.kind == "inductor" and way.far in self._made)
            ]
        found = [(way, most) for way in open_ if (most := self._reach(way, {wire}))]
        if not found and taken + amps * ends < (1 + ACCOUNTED) * amps:
            sole = [w for w in open_ if w.limit >= amps or w.device.kind != "resistor"]
            found = [(w, w.limit) for w in sole if self._leads_on(wire, w)]
            found = found if len({way.far for way, _ in found}) == 1 else []
        alone = len({way.far for way, _ in found}) == 1 and not wire.supply_pins
        for way, most in found:
            is_forced = alone and way.device.kind not in ("resistor", "led")
            yield way, (amps if is_forced else min(amps, most)) * self._step_up(wire, way.far)

    def _step_up(self, output: Wire, node: Wire) -> float:
        """Returns how many times a boost converter's inductor carries the current of its output."""
        given = min((self._volts.get(far, 0) for _, far in node.across("inductor")), default=0)
        made = self._volts.get(output, 0)
        return made / given / EFFICIENCY if 0 < given < ACCOUNTED * made else 1

    def _conversions(self, wire: Wire, amps: float) -> Iterator[tuple[Way, float]]:
        """Yields what a regulator draws for this net, or gives from it if nothing else takes it."""
        for each in self._regulators:
            given, made = (
                abs(self._volts.get(w, 0)) if w else 0 for w in (each.input, each.output)
            )
            is_linear = each.style in ("linear", "charger") or not (given and made)
            gain = 1 if is_linear else made / given / EFFICIENCY
            if each.output is wire and each.input and self._is_open(each.input):
                yield Way(each.device, each.input, False, math.inf), amps * gain
            elif each.input is wire and each.output and self._is_open(each.output):
                takers = {end.device for end in wire.of(*CHIPS, *TRANSISTORS, "relay")}
                rated = descriptions.most_amps(each.device.part.description) or math.inf
                if takers == {each.device} and self._exits(wire) <= 1:
                    yield Way(each.device, each.output, True, rated), min(amps / gain, rated)

    def _return(self) -> None:
        """Gives each ground the greatest current that comes back by it."""
        main = max(self._grounds, key=lambda wire: len(wire.ends), default=None)
        drawn = {
            wire: Fact(fact.value, f"the return of {wire.name}")
            for wire, fact in self.amps.items()
            if fact.value and self._volts.get(wire) != 0
        }
        for ground in self._grounds:
            wires = [way.far for way in self._ways[ground] if way.device.channel]
            if ground not in self.amps:
                parts = [e.device for e in ground.ends if e.device.has("passes_current")]
                parts += (end.device for end in ground.of(*_OUTLETS))
                parts += (each.device for each in self._regulators if each.ground is ground)
                wires += (way.far for way in self._ways[ground])
                wires += drawn if ground is main else (w for part in parts for w in part.wires)
            facts = [drawn[wire] for wire in wires if wire in drawn]
            if facts and (ground not in self.amps or max(facts).value > self.amps[ground].value):
                self.amps[ground] = max(facts)
