"""Works out the greatest voltage that each net can have, however that is known, and finds mains."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import permutations

from soldermask.analysis import step_up, words
from soldermask.analysis.conduction import links_among, spread
from soldermask.analysis.graph import (
    CAPACITORS,
    CHIPS,
    OUTLETS,
    TRANSISTORS,
    Fact,
    Net,
    Part,
    nets_on,
)
from soldermask.analysis.paths import Way, is_logic
from soldermask.analysis.supplies import Supplies
from soldermask.analysis.words import MAINS, Figure

LOW_VOLTS = 30
"""Up to this, IPC-2221 asks for less than any fab's narrowest gap."""
COATED_VOLTS = 50
"""Up to this it asks as little under solder mask, which is where a gate's track runs."""
HIGH_VOLTS = 100
SAME_VOLTS = 0.8
"""A net at this share of a figure in the design's words accounts for the figure."""
SIGNAL_OHMS = 10_000
"""A resistor up to this drops no high voltage."""
DROPPER_OHMS = 150_000
"""From this up, a resistor is more than a pull-up or a pull-down."""
SIGNAL_NAMES = ("signal", "SDA", "SCL", "CANH", "CANL", "clock", "MOSI", "MISO")


class Peaks:
    """The nets' own voltages and names are read first, then the parts, then the design's words."""

    def __init__(self, graph: Supplies) -> None:
        self._graph, self._levels, design = graph, graph.volts, graph.design
        self.volts: dict[Net, Fact] = {}
        """Signed, and from ground."""
        self.mains: dict[Net, str] = {}
        self.doubts: list[str] = []
        """What speaks of mains or a high voltage, where no net could be found for it."""
        self._alternating: dict[Net, Figure] = {}
        self._lows = {supplies: self._low(supplies) for supplies in (False, True)}
        self._wired, self._fed = self._fed_low(loads=False), self._fed_low(loads=True)
        transforms = any(part.has("transformer") for part in graph.of("other"))
        about = f"{design.name.replace('_', ' ')}, {design.description}"
        said = {part: words.voltages(part.words, transforms) for part in graph.parts.values()}
        whole = words.voltages(about, transforms)
        for net in graph.nets.values():
            self._read_net(net)
        for part in graph.parts.values():
            self._read_part(part, said[part])
        self._read_conductors([] if transforms else [each for each in whole if each.alternates])
        for net, (level, evidence) in step_up.regulated(graph):
            if level >= (HIGH_VOLTS if net in self._levels else LOW_VOLTS):
                self._raise([net], Figure(level), evidence)
        self._inherit()
        self._read_words(whole, "the description", LOW_VOLTS / 2)
        self._read_rating(words.voltages(about, transforms, ratings=True), None)
        for part in said:
            # A lower figure in a part's role is as likely to be its rating, as is any on low nets.
            is_rated = all(map(self._fed.get, part.nets)) and not any(
                map(words.is_mains, said[part])
            )
            if part.kind not in OUTLETS and not is_rated:
                self._read_words(said[part], f"the role of {part.ref}", HIGH_VOLTS)
            self._read_rating(words.voltages(part.words, transforms, ratings=True), part)
        self._multiply()
        self.stresses = _stresses(self.volts)
        plugged = (net for net in self._unexplained(supplies=True) if graph.ways.get(net))
        unknown = [n for n in plugged if not n.of(*CHIPS, "relay") and n not in self._fed]
        unknown += step_up.boosted(graph)
        self.unknown = [net for net in dict.fromkeys(unknown) if net not in self.volts]
        """The power nets on connectors, and the boosted ones, that nothing gives a voltage."""

    def _raise(self, nets: Iterable[Net], figure: Figure, evidence: str) -> None:
        for net in nets:
            if net not in self.volts or abs(figure.peak) > abs(self.volts[net].value):
                self.volts[net] = Fact(figure.peak, evidence)
            if figure.alternates:
                self._alternating.setdefault(net, figure)
            if words.is_mains(figure):
                self.mains.setdefault(net, evidence)

    def _read_net(self, net: Net) -> None:
        if level := self._levels.get(net):
            fed = (p for p in net.of("other") if p.part.has("bridge") and not p.name.strip("~"))
            level = -abs(level) if net.named("negative") else level
            self._raise([net], Figure(level, net.named("ac") or any(fed)), "its volts")
        # 400V_EN may be a signal, and V180 may be 1.8 V, but only the circuit can show that.
        named = words.named_volts(net.name)
        if named and not (net.named("signal", "coded") and self._is_small(net)):
            self._raise([net], named, "its name")

    def _is_small(self, net: Net) -> bool:
        """Tells whether the parts on a net show that it is only a signal."""
        if net in self._lows[True] or _is_gate(net):
            return True
        for resistor, far in net.across("resistor"):
            ends = [far, *(k for pin in far.pins for a, k in pin.part.junctions if a is far)]
            is_pull_up = self._levels.get(far) and net.of(*TRANSISTORS, *CHIPS, "other")
            most = DROPPER_OHMS if is_pull_up else SIGNAL_OHMS
            is_held = _is_gate(far) or any(end in self._levels for end in ends)
            if is_held and (resistor.value or 0) <= most:
                return True
        return not (net.of(*OUTLETS) or self._graph.ways.get(net))

    def _read_part(self, part: Part, said: list[Figure]) -> None:
        is_mains = part.has("mains")
        if is_mains or (said and part.kind in OUTLETS and not self._accounts(part.nets, said[0])):
            nets = [net for net in part.nets if net not in self._levels and not is_logic(net)]
            nets = [net for net in nets if all(pin.type != "power_out" for pin in net.pins)]
            if is_mains:
                self._give(nets, [MAINS], f"the part {part}")
            else:
                self._give([] if part.has("signal") else nets, said, f"the role of {part.ref}")

    def _give(self, nets: list[Net], said: list[Figure], evidence: str) -> None:
        """Puts the greatest figure on nets, and any of the other sign on one of them."""
        self._raise(nets, said[0], evidence)
        opposite = [figure.peak for figure in said if figure.value * said[0].value < 0]
        if nets[1:] and opposite:
            self.volts[nets[-1]] = Fact(opposite[0], evidence)
        if not nets and abs(said[0].peak) >= HIGH_VOLTS:
            self.doubts.append(evidence)

    def _accounts(self, nets: Iterable[Net], figure: Figure) -> bool:
        if words.is_mains(figure):
            return any(net in self.mains for net in nets)
        known = (abs(self.volts[net].value) for net in nets if net in self.volts)
        return max(known, default=0) >= SAME_VOLTS * abs(figure.peak)

    def _read_conductors(self, alternating: list[Figure]) -> None:
        """Takes live and neutral, and a triac's leads, for mains unless they are given less."""
        named = dict(_conductors(self._graph))
        triacs = [part for part in self._graph.of("other", *CHIPS) if part.has("triac")]
        found = {net: f"the part {part}" for part in triacs for net in _leads(part)} | named
        if not found:
            return
        # A connector with more pins may carry two circuits.
        plugs = [plug for plug in self._graph.of("connector") if len(plug.nets) <= 3]
        pairs = [
            (net, way.far)
            for net, own in self._graph.ways.items()
            for way in own
            if way.part.kind != "connector" or len(way.part.nets) <= 2
        ]
        for part in (*triacs, *plugs):
            pairs += permutations((net for net in part.nets if net in found), 2)
        links = links_among(pairs, lambda net: self._levels.get(net) != 0)
        low = spread(((net, True) for net in self._given_less(found)), links)
        # The description's figure is a triac's only if no other connector could take it.
        circuit = spread(((net, True) for net in found), links)
        plugged = (net for plug in self._graph.of(*OUTLETS) for net in plug.nets)
        is_sole = not named and all(net in circuit or net in self._lows[True] for net in plugged)
        said = max((f for f in alternating if is_sole or words.is_mains(f)), default=MAINS)
        for net, evidence in found.items():
            is_high = net in self.volts and abs(self.volts[net].value) >= words.MAINS_VOLTS
            is_low = net in low or (low and self._levels.get(net) == 0)
            if net not in self.mains and (is_high or not is_low):
                self._raise([net], MAINS if is_high else said, evidence)

    def _given_less(self, found: dict[Net, str]) -> Iterator[Net]:
        """Yields the nets that show the conductors that they are joined to not to be mains."""
        for net in (n for n, fact in self.volts.items() if abs(fact.value) < words.MAINS_VOLTS):
            is_gate = any(pin.has("gate") for pin in net.pins)
            if net.named("signal") or is_gate or is_logic(net):
                continue
            is_rail = net.supply_pins or net.named_volts is not None
            if not is_rail and (net in found or net.named("ac")):
                yield net
            # A supply comes in beside one conductor, and is wired to the other.
            if any(n in found and n is not net for p in net.of(*OUTLETS) for n in p.part.nets):
                wired = net.across("fuse", "ferrite", "inductor")
                yield from (far for _, far in wired if far in found)

    def _multiply(self) -> None:
        """Raises what diodes and capacitors pump above the voltage that drives them."""
        for net, fact in list(step_up.multiplied(self._graph, self.volts, self._alternating)):
            if abs(fact.value) > LOW_VOLTS / 2 and net not in self._levels:
                known = abs(self.volts[net].value) if net in self.volts else 0
                if abs(fact.value) >= known:
                    self.volts[net] = fact
        self._inherit()

    def _read_rating(self, said: list[Figure], part: Part | None) -> None:
        """Counts what may be a rating or another device's, if a connector could bring it in."""
        if not said or (abs(said[0].peak) < HIGH_VOLTS and not words.is_mains(said[0])):
            return
        if self._accounts(self._graph.nets.values(), said[0]):
            return
        if part and part.kind in OUTLETS:
            nets = [] if part.has("signal") else [n for n in part.nets if n not in self._fed]
        else:
            nets = [net for net in self._unexplained(supplies=True) if self._may_bring_power(net)]
        if nets:
            self._give(nets, said, f"the role of {part.ref}" if part else "the description")
            self._inherit()

    def _may_bring_power(self, net: Net) -> bool:
        """Tells whether a connector's net could be a supply or a load of unknown voltage."""
        if net.named("high") or net in self._fed:
            return net.named("high")
        plugs = {pin.part for pin in net.of(*OUTLETS)}
        if any(way.part.kind != "resistor" for way in self._graph.ways.get(net, ())):
            return True
        is_wired = any(plug.has("wire_terminal") for plug in plugs)
        is_bare = not any(self._levels.get(other) for plug in plugs for other in plug.nets)
        if len(plugs) > 1:
            return is_wired or is_bare
        series = (r for r, far in net.across("resistor") if far not in self._levels)
        is_dropped = any((resistor.value or 0) >= DROPPER_OHMS for resistor in series)
        is_powered = any(self._levels.values()) or any(p.supplies for p in self._graph.of(*CHIPS))
        return (is_wired and is_dropped) or (not is_powered and (is_wired or is_dropped))

    def _read_words(self, said: list[Figure], where: str, least: float) -> None:
        """Puts a voltage that no net accounts for on the connectors that nothing else explains."""
        most = abs(said[0].peak) if said else 0
        if most >= least and not self._accounts(self._graph.nets.values(), said[0]):
            self._give(self._unexplained(supplies=most >= HIGH_VOLTS), said, where)
            self._inherit()

    def _unexplained(self, supplies: bool) -> list[Net]:
        """Returns the nets that could bring in any voltage. A chip's `supplies` could not."""
        low = self._lows[supplies]
        plugs = (
            plug
            for plug in self._graph.of(*OUTLETS)
            if not (plug.has("signal") or (supplies and plug.has("power_port", "phone_jack")))
        )
        nets = (net for plug in plugs for net in self._unknown_on(plug) if net not in low)
        return list(dict.fromkeys(nets))

    def _unknown_on(self, plug: Part) -> list[Net]:
        """Returns a connector's nets, less those that its role or its known pins account for."""
        if not any(map(self._levels.get, plug.nets)):
            return [] if words.figures(plug.words, "V") else plug.nets
        if plug.has("usb_port", "power_port", "card_socket"):
            return []
        # The other of two pins is a load's return, unless it runs on to another connector.
        nets = (net for net in plug.nets if len(plug.nets) > 2 or len(net.of(*OUTLETS)) > 1)
        nets = (net for net in nets if net not in self._wired and not self._is_small(net))
        return [net for net in nets if not net.named(*SIGNAL_NAMES)]

    def _fed_low(self, loads: bool) -> dict[Net, bool]:
        """Returns the low nets and what they feed, on the board or also through plugged `loads`."""
        boosted = set(step_up.boosted(self._graph))

        def feeds(way: Way) -> bool:
            passes = way.part.kind != "connector" or (loads and not way.far.named("high"))
            return passes and way.downstream and way.far not in boosted

        ways = self._graph.ways
        pairs = ((net, way.far) for net in ways for way in ways[net] if feeds(way))
        seeds = ((net, True) for net in self._lows[True] if self._levels.get(net) != 0)
        fed = spread(seeds, links_among(pairs, lambda net: net not in self._levels))
        return fed | self._lows[True]

    def _low(self, supplies: bool) -> dict[Net, bool]:
        """Returns the nets that have a known voltage or are on chips, and those that they hold."""
        seeds = (
            (net, True)
            for net in self._graph.nets.values()
            if self._levels.get(net) or is_logic(net) or (supplies and net.supply_pins)
        )
        holds = [
            (net, way.far)
            for net, own in self._graph.ways.items()
            for way in own
            if way.part.kind in ("fuse", "ferrite", "switch", "pmos")
            or (way.part.kind == "diode" and not way.downstream)
        ]
        small = (r for r in self._graph.of("resistor") if (r.value or 0) <= SIGNAL_OHMS)
        holds += (pair for r in small if r.pair for pair in (r.pair, r.pair[::-1]))
        low = spread(seeds, links_among(holds, lambda net: net not in self._levels))
        return low | dict.fromkeys(self._levels, True)

    def _inherit(self) -> None:
        """Carries each voltage that could matter on to the nets that have none of their own."""
        pending = [
            (-abs(fact.value), 0.0, net.name, net.name, fact.value)
            for net, fact in self.volts.items()
            if abs(fact.value) > LOW_VOLTS / 2
        ]
        heapq.heapify(pending)
        done: set[Net] = set()
        while pending:
            _, ohms, name, origin, level = heapq.heappop(pending)
            if (net := self._graph.nets[name]) in done:
                continue
            done.add(net)
            self._raise([net], Figure(round(level, 1)), f"from {origin}")
            for far, more in self._onward(net):
                if far not in self._levels and far not in done:
                    reached, behind = self._loaded(far, level, ohms + more)
                    if abs(reached) > LOW_VOLTS / 2:
                        heapq.heappush(pending, (-abs(reached), behind, far.name, origin, reached))

    def _onward(self, net: Net) -> Iterator[tuple[Net, float]]:
        """Yields each net that this one can raise, with the ohms between them."""
        fars = [way.far for way in self._graph.ways.get(net, ()) if way.part.kind != "resistor"]
        fars += (far for _, far in net.across("diode", "zener", "led", "buzzer"))
        fars += (far for pin in net.of("relay") if net in pin.part.coil for far in pin.part.coil)
        if abs(self.volts[net].value) > COATED_VOLTS:
            # A gate and a bootstrap capacitor ride on their switch node.
            channels = (pin.part.channel for pin in net.of("nmos", "npn") if pin.part.channel)
            fars += (gate for gate, _, source in channels if source is net)
            fars += (far for _, far in net.across(*CAPACITORS) if net not in self._levels)
        for each in (each for each in self._graph.regulators if each.input is net):
            pins = (*each.part.with_role("switch"), *each.part.with_role("load"))
            fars += (pin.net for pin in pins if pin.net)
        yield from ((far, 0.0) for far in fars)
        for pin in net.of("resistor", "potentiometer"):
            yield from ((far, pin.part.value or 0.0) for far in pin.part.nets)

    def _loaded(self, net: Net, level: float, ohms: float) -> tuple[float, float]:
        """Returns what is left on a net of a voltage behind so many ohms, and the ohms then."""
        shunted = any(r.is_link and self._levels.get(far) == 0 for r, far in net.across("resistor"))
        if shunted or any(pin.part.is_mcu for pin in net.of(*CHIPS)):
            return 0, 0
        if not ohms:
            return level, ohms
        bases = (pin.part.channel for pin in net.of("npn") if pin.part.channel)
        clamps = [far for _, far in net.across("zener", "tvs")]
        clamps += (k for pin in net.pins for a, k in pin.part.junctions if a is net)
        clamps += (emitter for base, _, emitter in bases if base is net)
        if any(abs(self._levels.get(far, level)) <= LOW_VOLTS / 2 for far in clamps):
            return 0, 0
        for resistor, far in net.across("resistor"):
            if resistor.value and abs(self._levels.get(far, level)) < abs(level):
                share = resistor.value / (resistor.value + ohms)
                level, ohms = self._levels[far] + (level - self._levels[far]) * share, ohms * share
        return level, ohms


def _conductors(graph: Supplies) -> Iterator[tuple[Net, str]]:
    """Yields the nets that are named as mains is. L beside R is a channel, and N by P a pair."""
    kinds = {net: words.conductor(net.name) for net in graph.nets.values()}
    loose = {net: words.conductor(net.name, loosely=True) for net in kinds}
    outside = {kinds[net] for net in kinds if net.of("connector")}
    sorts = {(net.named("ac"), kind) for net, kind in kinds.items()}
    for net in (net for net in kinds if loose[net] or net.named("mains", "live")):
        plugs = [
            {(loose if len(pin.part.nets) <= 3 else kinds)[other] for other in pin.part.nets}
            for pin in net.of("connector")
        ]
        beside = any({"live", "neutral"} <= plug and "right" not in plug for plug in plugs)
        mates = {"live": {"neutral", "earth"}, "neutral": {"live"}}.get(kinds[net], set())
        is_paired = sorts & {(net.named("ac"), "right"), (net.named("ac"), "positive")}
        alone = mates and (net.named("ac") or (plugs and outside & mates)) and not is_paired
        outright = (net.named("mains") or (plugs and net.named("live"))) and not net.named("signal")
        is_conductor = beside and loose[net] in ("live", "neutral")
        if (is_conductor or alone or outright) and not is_logic(net):
            yield net, "its name"


def _is_gate(net: Net) -> bool:
    return any(pin.has("gate") for pin in net.of(*TRANSISTORS))


def _leads(triac: Part) -> list[Net]:
    return nets_on(pin for pin in triac.pins if not (triac.poles and pin.net in triac.poles))


def _stresses(peaks: dict[Net, Fact]) -> dict[str, Fact]:
    """Returns, for each net that needs a wider gap, the most volts between it and another.

    Of two nets, the one further from ground takes their whole difference.
    """
    extremes = sorted(peaks, key=lambda net: (peaks[net].value, net.name))
    found = {}
    for net, (level, evidence) in peaks.items():
        other = extremes[0 if level > 0 else -1]
        if (opposite := peaks[other].value) * level < 0:
            evidence = f"{level:g} V against the {opposite:g} V of {other.name}"
            level = abs(level) + min(abs(level), abs(opposite))
        if abs(level) > LOW_VOLTS:
            found[net.name] = Fact(abs(level), evidence)
    return found
