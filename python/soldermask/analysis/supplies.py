"""Finds a circuit's grounds, rails and isolated domains."""

from functools import cached_property

from soldermask.analysis.conduction import conduction, links_among, spread
from soldermask.analysis.graph import CHIPS, Graph, Net, Part
from soldermask.analysis.paths import Way, ways_in
from soldermask.analysis.regulators import regulators_in
from soldermask.analysis.voltages import infer_volts
from soldermask.model.circuit import Circuit


class Supplies(Graph):
    """A graph with what follows from its DC voltages."""

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(circuit)
        self.regulators = regulators_in(self)
        self.voltages = infer_volts(self, self.regulators)
        """The DC voltage of each net that has one, with its evidence."""
        self.volts = {net: fact.value for net, fact in self.voltages.items()}

    @cached_property
    def held(self) -> frozenset[Net]:
        """The grounds and the rails that a source holds at a known voltage, even under load."""
        outputs = {regulator.output for regulator in self.regulators}
        steady = {net: level for net, level in self.volts.items() if not is_switched(net)}
        seeds = (
            (net, True)
            for net, level in steady.items()
            if not level or net in outputs or any(pin.is_source for pin in net.pins)
        )
        ways = (
            way for part in self.parts.values() if not _limits(part) for way in conduction(part)
        )
        return frozenset(spread(seeds, links_among(ways, steady.__contains__)))

    @cached_property
    def ways(self) -> dict[Net, list[Way]]:
        """The ways that a load's current can take from each net."""
        return ways_in(self, self.volts)


def is_switched(net: Net) -> bool:
    """Tells whether a net with a known voltage is a signal or a switched node, and no rail."""
    if net.supply_pins or net.stated_volts == 0 or net.named("ground"):
        return False
    if net.named_volts is not None or any(pin.is_ground for pin in net.pins):
        return False
    if any(pin.type == "power_out" for pin in net.pins) or net.of("polarised_capacitor"):
        return False
    pulled = any(p.part.channel and p.part.channel[1] is net for p in net.of("npn", "nmos"))
    return pulled or any(pin.type not in ("input", "passive") for pin in net.of(*CHIPS))


def _limits(part: Part) -> bool:
    return part.kind in ("resistor", "potentiometer", "buzzer", "led") and not part.is_link
