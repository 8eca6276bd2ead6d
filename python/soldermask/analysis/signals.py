"""Finds the nets that change fast: switch nodes, USB pairs and clocks."""

from collections.abc import Iterator
from dataclasses import dataclass

from soldermask.analysis.graph import CAPACITORS, CHIPS, Net, Pin
from soldermask.analysis.supplies import Supplies


@dataclass(frozen=True, slots=True)
class Switcher:
    """An inductor on a chip's switch node, in a regulator, a charger or an amplifier."""

    chip: str
    inductor: str
    node: str
    """The net that switches."""
    feedback: str | None


def switchers(graph: Supplies) -> Iterator[Switcher]:
    for inductor in graph.of("inductor"):
        for node in inductor.nets:
            smoothed = any(graph.volts.get(far) == 0 for _, far in node.across(*CAPACITORS))
            pins = list(filter(_switches, node.of("chip")))
            if pins and not smoothed:
                chip = pins[0].part
                sensed = (pin.net.name for pin in chip.with_role("feedback") if pin.net)
                feedback = next(filter(graph.is_signal, sensed), None)
                yield Switcher(chip.ref, inductor.ref, node.name, feedback)


def _switches(pin: Pin) -> bool:
    converts = pin.part.has("converts") and pin.part.function != "linear"
    return pin.has("switch") or pin.only("plain_output") or (converts and pin.has("power_switch"))


def usb_pairs(graph: Supplies) -> Iterator[tuple[str, str]]:
    """Yields each pair from its socket on, through the series resistors and clamps."""
    for socket in graph.of("connector"):
        nets = {pin.name: pin.net for pin in socket.pins if pin.net}
        plus, minus, seen = nets.get("D+"), nets.get("D-"), set[Net]()
        while plus and minus and plus is not minus:
            yield plus.name, minus.name
            seen |= {plus, minus}
            plus, minus = _beyond(graph, plus, seen), _beyond(graph, minus, seen)


def _beyond(graph: Supplies, net: Net, seen: set[Net]) -> Net | None:
    onward = [far for _, far in net.across("resistor", "ferrite")]
    for pin in (pin for pin in net.pins if pin.part.has("protection")):
        onward += (other.net for other in pin.part.pins if other.net and other.name == pin.name)
    return next((far for far in onward if far not in seen and graph.is_signal(far.name)), None)


def clocks(graph: Supplies) -> Iterator[str]:
    """Yields the clocks of serial buses and codecs. Those of I²C and debuggers are slow or rare."""
    for name, net in graph.nets.items():
        pins = net.of(*CHIPS)
        pulled = any(graph.volts.get(far) for _, far in net.across("resistor"))
        by_pin = (
            not pulled
            and graph.is_signal(name)
            and any(pin.only("clock") and pin.part.function != "logic" for pin in pins)
        )
        if by_pin or (pins and net.named("clock")):
            yield name
