"""Works out the greatest voltage that each net can have, however that is known, and finds mains."""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from soldermask.analysis.traits import pin_pattern
from soldermask.erc import words
from soldermask.erc.flow import links_among, spread
from soldermask.erc.netlist import CAPACITORS, CHIPS, Device, Netlist, Wire
from soldermask.erc.paths import Way, is_logic
from soldermask.erc.regulator import SWITCH, Regulator
from soldermask.erc.voltages import Volts
from soldermask.erc.words import Figure

LOW_VOLTS = 30
"""Up to this, IPC-2221 asks for less than any fab's narrowest gap."""
HIGH_VOLTS = 100
SAME_VOLTS = 0.8
"""A net at this share of a figure in the design's words accounts for the figure."""
SIGNAL_OHMS = 10_000
"""A resistor up to this drops no high voltage."""

_MAINS = Figure(230, alternates=True)


class Fact(NamedTuple):
    value: float
    evidence: str
    """How it is known, in words that can follow the figure in a message."""


class Peaks:
    def __init__(
        self,
        netlist: Netlist,
        description: str,
        volts: Volts,
        regulators: list[Regulator],
        ways: dict[Wire, list[Way]],
    ) -> None:
        self._netlist, self._volts, self._ways = netlist, volts, ways
        self._regulators = regulators
        self._transforms = any(device.has("transformer") for device in netlist.of("other"))
        self.peaks: dict[Wire, Fact] = {}
        """Signed, and from ground."""
        self.mains: dict[Wire, str] = {}
        self.doubts: list[str] = []
        """What speaks of mains or a high voltage, where no net could be found for it."""
        for wire in netlist.wires:
            self._read_net(wire)
        for device in netlist.devices:
            self._read_part(device)
        texts = {f"the role of {d.ref}": d.part.request.role for d in netlist.devices}
        self._read_conductors([description, *texts.values()])
        for device in netlist.of("connector", "battery"):
            del texts[f"the role of {device.ref}"]
        self._inherit()
        for where, text in {"the description": description, **texts}.items():
            self._read_words(text, where)

    def _raise(self, wires: Iterable[Wire], figure: Figure, evidence: str) -> None:
        for wire in wires:
            if wire not in self.peaks or abs(figure.peak) > abs(self.peaks[wire].value):
                self.peaks[wire] = Fact(figure.peak, evidence)
            if words.is_mains(figure):
                self.mains.setdefault(wire, evidence)

    def _said(self, text: str) -> list[Figure]:
        """Returns a text's voltages, the greatest first, with one for mains that has no figure."""
        said = words.figures(text, "V", self._transforms)
        if words.speaks_of_mains(text, self._transforms) and not any(map(words.is_mains, said)):
            lowest = words.MAINS_VOLTS
            said = (*(f._replace(alternates=f.value >= lowest) for f in said), _MAINS)
        return sorted(said, key=lambda figure: (not words.is_mains(figure), -abs(figure.peak)))

    def _read_net(self, wire: Wire) -> None:
        if level := self._volts.get(wire):
            fed = (
                e for e in wire.of("other") if e.device.has("bridge") and not e.pin.name.strip("~")
            )
            self._raise([wire], Figure(level, words.is_ac_name(wire.name) or any(fed)), "its volts")
        if named := words.named_volts(wire.name):
            self._raise([wire], named, "its name")

    def _read_part(self, device: Device) -> None:
        unknown = [w for w in device.wires if w not in self._volts and not is_logic(w)]
        if device.has("mains"):
            primary = [w for w in unknown if not any(e.type == "power_out" for e in w.ends)]
            self._raise(primary or device.wires, _MAINS, f"{device} is a part for mains")
        elif device.kind in ("connector", "battery") and not device.has("signal"):
            said, evidence = self._said(device.part.request.role), f"the role of {device.ref}"
            if said and not self._accounts(device.wires, said[0]):
                self._give(unknown, said, evidence)
        elif device.kind == "connector":
            self._doubt(self._said(device.part.request.role), f"the role of {device.ref}")

    def _give(self, wires: list[Wire], said: list[Figure], evidence: str) -> None:
        """Puts the greatest figure on nets. Which has which sign is unknown, so one has each."""
        self._raise(wires, said[0], evidence)
        if len(wires) > 1 and Figure(-said[0].value) in said:
            self.peaks[wires[-1]] = Fact(-said[0].value, evidence)
        if not wires:
            self._doubt(said, evidence)

    def _doubt(self, said: list[Figure], evidence: str) -> None:
        if said and abs(said[0].peak) >= HIGH_VOLTS:
            self.doubts.append(evidence)

    def _accounts(self, wires: Iterable[Wire], figure: Figure) -> bool:
        if words.is_mains(figure):
            return any(wire in self.mains for wire in wires)
        known = (abs(self.peaks[wire].value) for wire in wires if wire in self.peaks)
        return max(known, default=0) >= SAME_VOLTS * abs(figure.peak)

    def _read_conductors(self, texts: list[str]) -> None:
        """Takes live and neutral for mains, unless they are given a low AC voltage."""
        wires = [w for w in self._netlist.wires if not is_logic(w)]
        kinds = {wire: words.conductor(wire.name) for wire in self._netlist.wires}
        present = set(kinds.values())
        # L beside R is a channel, and N beside P is half of a pair.
        lives = [w for w in wires if kinds[w] == "live" and "right" not in present]
        neutrals = [w for w in wires if kinds[w] == "neutral" and "positive" not in present]
        named = [w for w in wires if "MAINS" in w.name.upper() and not words.is_signal_name(w.name)]
        sure = [w for w in lives + neutrals if words.is_ac_name(w.name)]
        if lives and (neutrals or "earth" in present):
            sure += lives + neutrals
        sure += (w for w in wires if kinds[w] == "live" and self._is_beside(w, "neutral", kinds))
        sure += (w for w in lives if "LIVE" in w.name.upper() and w.of("connector"))
        low = [f for text in texts for f in self._said(text) if f.alternates] if sure else []
        lowest = max(low, default=None)
        if any(wire in self.peaks and wire not in self.mains for wire in sure):
            highest = max(abs(self.peaks[wire].value) for wire in sure if wire in self.peaks)
            sure = sure if highest >= words.MAINS_VOLTS else []
        elif lowest and not words.is_mains(lowest):
            self._raise(sure, lowest, "the design's words")
            sure = []
        named = [w for w in named if w not in self.peaks or self.peaks[w].value >= HIGH_VOLTS]
        for wire in (*named, *sure):
            if wire not in self.mains:
                self._raise([wire], _MAINS, "its name")

    @staticmethod
    def _is_beside(wire: Wire, kind: str, kinds: dict[Wire, str]) -> bool:
        plugs = ({kinds[w] for w in end.device.wires} for end in wire.of("connector"))
        return any(kind in plug and "right" not in plug for plug in plugs)

    def _read_words(self, text: str, where: str) -> None:
        """Puts a voltage that no net accounts for on the connectors that nothing else explains."""
        said = self._said(text)
        if not said or self._accounts(self._netlist.wires, said[0]):
            return
        # A lower figure in a part's role is as likely to be its rating.
        least = LOW_VOLTS / 2 if where == "the description" else HIGH_VOLTS
        if (most := abs(said[0].peak)) >= least:
            low = self._low(supplies=most >= HIGH_VOLTS)
            plugs = (
                d for d in self._netlist.of("connector", "battery") if not self._is_explained(d)
            )
            wires = (w for plug in plugs for w in plug.wires if w not in low)
            self._give(list(dict.fromkeys(wires)), said, where)
            self._inherit()

    def _is_explained(self, plug: Device) -> bool:
        said = words.figures(plug.part.request.role, "V")
        return bool(said) or plug.has("signal") or any(map(self._volts.get, plug.wires))

    def _low(self, supplies: bool) -> dict[Wire, bool]:
        """Returns the nets that have a known voltage or are on chips, and those that they hold."""
        seeds = (
            (wire, True)
            for wire in self._netlist.wires
            if self._volts.get(wire) or is_logic(wire) or (supplies and wire.supply_pins)
        )
        holds = [
            (wire, way.far)
            for wire, own in self._ways.items()
            for way in own
            if way.device.kind in ("fuse", "ferrite", "switch", "pmos")
            or (way.device.kind == "diode" and not way.downstream)
        ]
        small = (r for r in self._netlist.of("resistor") if (r.value or 0) <= SIGNAL_OHMS)
        holds += (pair for r in small if r.pair for pair in (r.pair, r.pair[::-1]))
        low = spread(seeds, links_among(holds, lambda wire: wire not in self._volts))
        return low | dict.fromkeys(self._volts, True)

    def _inherit(self) -> None:
        """Carries each voltage that could matter on to the nets that have none of their own."""
        order = {wire: index for index, wire in enumerate(self._netlist.wires)}
        pending = [
            (-abs(fact.value), 0.0, order[wire], wire.name, fact.value)
            for wire, fact in self.peaks.items()
            if abs(fact.value) > LOW_VOLTS / 2
        ]
        heapq.heapify(pending)
        done: set[Wire] = set()
        while pending:
            _, ohms, index, origin, level = heapq.heappop(pending)
            if (wire := self._netlist.wires[index]) in done:
                continue
            done.add(wire)
            self._raise([wire], Figure(round(level, 1)), f"from {origin}")
            for far, more in self._onward(wire):
                if far not in self._volts and far not in done:
                    reached, behind = self._loaded(far, level, ohms + more)
                    if abs(reached) > LOW_VOLTS / 2:
                        heapq.heappush(
                            pending, (-abs(reached), behind, order[far], origin, reached)
                        )

    def _onward(self, wire: Wire) -> Iterator[tuple[Wire, float]]:
        """Yields each net that this one can raise, with the ohms between them."""
        fars = [way.far for way in self._ways.get(wire, ()) if way.device.kind != "resistor"]
        fars += (far for _, far in wire.across("diode", "zener", "led", "buzzer"))
        fars += (
            far for end in wire.of("relay") if wire in end.device.coil for far in end.device.coil
        )
        # A gate and a bootstrap capacitor ride on their switch node.
        channels = (end.device.channel for end in wire.of("nmos", "npn") if end.device.channel)
        fars += (gate for gate, _, source in channels if source is wire)
        fars += (far for _, far in wire.across(*CAPACITORS) if wire not in self._volts)
        for each in (each for each in self._regulators if each.input is wire):
            pins = (*each.device.pins(SWITCH), *each.device.pins(pin_pattern("load")))
            fars += (end.wire for end in pins if end.wire)
        yield from ((far, 0.0) for far in fars)
        for end in wire.of("resistor", "potentiometer"):
            yield from ((far, end.device.value or 0.0) for far in end.device.wires)

    def _loaded(self, wire: Wire, level: float, ohms: float) -> tuple[float, float]:
        """Returns what is left on a net of a voltage behind so many ohms, and the ohms then."""
        shunted = any(r.is_link and self._volts.get(far) == 0 for r, far in wire.across("resistor"))
        if shunted or any(end.device.is_mcu for end in wire.of(*CHIPS)):
            return 0, 0
        if not ohms:
            return level, ohms
        bases = (end.device.channel for end in wire.of("npn") if end.device.channel)
        clamps = [far for _, far in wire.across("zener", "tvs")]
        clamps += (k for end in wire.ends for a, k in end.device.junctions if a is wire)
        clamps += (emitter for base, _, emitter in bases if base is wire)
        if any(abs(self._volts.get(far, level)) <= LOW_VOLTS / 2 for far in clamps):
            return 0, 0
        for resistor, far in wire.across("resistor"):
            if resistor.value and abs(self._volts.get(far, level)) < abs(level):
                share = resistor.value / (resistor.value + ohms)
                level, ohms = self._volts[far] + (level - self._volts[far]) * share, ohms * share
        return level, ohms


def stresses(peaks: dict[Wire, Fact]) -> dict[str, Fact]:
    """Returns, for each net that needs a wider gap, the most volts between it and another.

    Of two nets, the one further from ground takes their whole difference.
    """
    ends = sorted(peaks, key=lambda wire: (peaks[wire].value, wire.name))
    found = {}
    for wire, (level, evidence) in peaks.items():
        other = ends[0 if level > 0 else -1]
        if (opposite := peaks[other].value) * level < 0:
            evidence = f"{level:g} V against the {opposite:g} V of {other.name}"
            level = abs(level) + min(abs(level), abs(opposite))
        if abs(level) > LOW_VOLTS:
            found[wire.name] = Fact(abs(level), evidence)
    return found
