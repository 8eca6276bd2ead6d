"""Works out the greatest voltage that each net can have, however that is known, and finds mains."""

import heapq
from collections.abc import Iterable, Iterator

from soldermask.analysis import words
from soldermask.analysis.conduction import links_among, spread
from soldermask.analysis.graph import CAPACITORS, CHIPS, Fact, Net, Part
from soldermask.analysis.paths import is_logic
from soldermask.analysis.supplies import Supplies
from soldermask.analysis.words import Figure

LOW_VOLTS = 30
"""Up to this, IPC-2221 asks for less than any fab's narrowest gap."""
HIGH_VOLTS = 100
SAME_VOLTS = 0.8
"""A net at this share of a figure in the design's words accounts for the figure."""
SIGNAL_OHMS = 10_000
"""A resistor up to this drops no high voltage."""

_MAINS = Figure(230, alternates=True)


class Peaks:
    def __init__(self, graph: Supplies) -> None:
        self._graph, self._levels, self._ways = graph, graph.volts, graph.ways
        self._transforms = any(part.has("transformer") for part in graph.of("other"))
        self.volts: dict[Net, Fact] = {}
        """Signed, and from ground."""
        self.mains: dict[Net, str] = {}
        self.doubts: list[str] = []
        """What speaks of mains or a high voltage, where no net could be found for it."""
        for net in graph.nets.values():
            self._read_net(net)
        for part in graph.parts.values():
            self._read_part(part)
        texts = {f"the role of {d.ref}": d.resolved.request.role for d in graph.parts.values()}
        self._read_conductors([graph.design.description, *texts.values()])
        for part in graph.of("connector", "battery"):
            del texts[f"the role of {part.ref}"]
        self._inherit()
        for where, text in {"the description": graph.design.description, **texts}.items():
            self._read_words(text, where)
        self.stresses = _stresses(self.volts)

    def _raise(self, nets: Iterable[Net], figure: Figure, evidence: str) -> None:
        for net in nets:
            if net not in self.volts or abs(figure.peak) > abs(self.volts[net].value):
                self.volts[net] = Fact(figure.peak, evidence)
            if words.is_mains(figure):
                self.mains.setdefault(net, evidence)

    def _said(self, text: str) -> list[Figure]:
        """Returns a text's voltages, the greatest first, with one for mains that has no figure."""
        said = words.figures(text, "V", self._transforms)
        if words.speaks_of_mains(text, self._transforms) and not any(map(words.is_mains, said)):
            lowest = words.MAINS_VOLTS
            said = (*(f._replace(alternates=f.value >= lowest) for f in said), _MAINS)
        return sorted(said, key=lambda figure: (not words.is_mains(figure), -abs(figure.peak)))

    def _read_net(self, net: Net) -> None:
        if level := self._levels.get(net):
            fed = (p for p in net.of("other") if p.part.has("bridge") and not p.name.strip("~"))
            self._raise([net], Figure(level, net.named("ac") or any(fed)), "its volts")
        if named := words.named_volts(net.name):
            self._raise([net], named, "its name")

    def _read_part(self, part: Part) -> None:
        unknown = [n for n in part.nets if n not in self._levels and not is_logic(n)]
        if part.has("mains"):
            primary = [n for n in unknown if not any(p.type == "power_out" for p in n.pins)]
            self._give(primary, [_MAINS], f"the part {part}")
        elif part.kind in ("connector", "battery") and not part.has("signal"):
            said, evidence = self._said(part.resolved.request.role), f"the role of {part.ref}"
            if said and not self._accounts(part.nets, said[0]):
                self._give(unknown, said, evidence)
        elif part.kind == "connector":
            self._doubt(self._said(part.resolved.request.role), f"the role of {part.ref}")

    def _give(self, nets: list[Net], said: list[Figure], evidence: str) -> None:
        """Puts the greatest figure on nets. Which has which sign is unknown, so one has each."""
        self._raise(nets, said[0], evidence)
        if len(nets) > 1 and Figure(-said[0].value) in said:
            self.volts[nets[-1]] = Fact(-said[0].value, evidence)
        if not nets:
            self._doubt(said, evidence)

    def _doubt(self, said: list[Figure], evidence: str) -> None:
        if said and abs(said[0].peak) >= HIGH_VOLTS:
            self.doubts.append(evidence)

    def _accounts(self, nets: Iterable[Net], figure: Figure) -> bool:
        if words.is_mains(figure):
            return any(net in self.mains for net in nets)
        known = (abs(self.volts[net].value) for net in nets if net in self.volts)
        return max(known, default=0) >= SAME_VOLTS * abs(figure.peak)

    def _read_conductors(self, texts: list[str]) -> None:
        """Takes live and neutral for mains, unless they are given a low AC voltage."""
        nets = [n for n in self._graph.nets.values() if not is_logic(n)]
        kinds = {net: words.conductor(net.name) for net in self._graph.nets.values()}
        present = set(kinds.values())
        # L beside R is a channel, and N beside P is half of a pair.
        lives = [n for n in nets if kinds[n] == "live" and "right" not in present]
        neutrals = [n for n in nets if kinds[n] == "neutral" and "positive" not in present]
        named = [n for n in nets if n.named("mains") and not n.named("signal")]
        sure = [n for n in lives + neutrals if n.named("ac")]
        if lives and (neutrals or "earth" in present):
            sure += lives + neutrals
        sure += (n for n in nets if kinds[n] == "live" and self._is_beside(n, "neutral", kinds))
        sure += (n for n in lives if n.named("live") and n.of("connector"))
        low = [f for text in texts for f in self._said(text) if f.alternates] if sure else []
        lowest = max(low, default=None)
        if any(net in self.volts and net not in self.mains for net in sure):
            highest = max(abs(self.volts[net].value) for net in sure if net in self.volts)
            sure = sure if highest >= words.MAINS_VOLTS else []
        elif lowest and not words.is_mains(lowest):
            self._raise(sure, lowest, "the design's words")
            sure = []
        named = [n for n in named if n not in self.volts or self.volts[n].value >= HIGH_VOLTS]
        for net in (*named, *sure):
            if net not in self.mains:
                self._raise([net], _MAINS, "its name")

    @staticmethod
    def _is_beside(net: Net, kind: str, kinds: dict[Net, str]) -> bool:
        plugs = ({kinds[n] for n in pin.part.nets} for pin in net.of("connector"))
        return any(kind in plug and "right" not in plug for plug in plugs)

    def _read_words(self, text: str, where: str) -> None:
        """Puts a voltage that no net accounts for on the connectors that nothing else explains."""
        said = self._said(text)
        if not said or self._accounts(self._graph.nets.values(), said[0]):
            return
        # A lower figure in a part's role is as likely to be its rating.
        least = LOW_VOLTS / 2 if where == "the description" else HIGH_VOLTS
        if (most := abs(said[0].peak)) >= least:
            low = self._low(supplies=most >= HIGH_VOLTS)
            plugs = (d for d in self._graph.of("connector", "battery") if not self._is_explained(d))
            nets = (n for plug in plugs for n in plug.nets if n not in low)
            self._give(list(dict.fromkeys(nets)), said, where)
            self._inherit()

    def _is_explained(self, plug: Part) -> bool:
        said = words.figures(plug.resolved.request.role, "V")
        return bool(said) or plug.has("signal") or any(map(self._levels.get, plug.nets))

    def _low(self, supplies: bool) -> dict[Net, bool]:
        """Returns the nets that have a known voltage or are on chips, and those that they hold."""
        seeds = (
            (net, True)
            for net in self._graph.nets.values()
            if self._levels.get(net) or is_logic(net) or (supplies and net.supply_pins)
        )
        holds = [
            (net, way.far)
            for net, own in self._ways.items()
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
        fars = [way.far for way in self._ways.get(net, ()) if way.part.kind != "resistor"]
        fars += (far for _, far in net.across("diode", "zener", "led", "buzzer"))
        fars += (far for pin in net.of("relay") if net in pin.part.coil for far in pin.part.coil)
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
