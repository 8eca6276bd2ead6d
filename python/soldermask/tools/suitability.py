"""Whether a catalogue part's description rules it out for a place in a design."""

import re
from dataclasses import dataclass

from soldermask.erc import descriptions
from soldermask.model.design import OWED, Design
from soldermask.model.names import is_ground_net
from soldermask.resolve.choice import short
from soldermask.resolve.wanted import Wanted, polarities

_RATED = ("Regulator_Switching", "Transistor", "Power_", "Driver")
_TOPOLOGIES = (r"buck|step.down|\bBEC\b", r"boost|step.up")
_SAME_VOLTS = 0.05


@dataclass(frozen=True, slots=True)
class Place:
    """What the design asks of whichever part goes under one reference."""

    volts: float
    amps: float
    """The least that any of its nets states, which is all that surely goes through it."""
    rails: frozenset[float]
    polarities: frozenset[str]
    topologies: frozenset[str]

    @classmethod
    def of(cls, wanted: Wanted, design: Design) -> "Place":
        request = wanted.request
        on = {
            name.upper().lstrip(OWED): net
            for net in design.nets
            for ref, _, name in (pin.partition(".") for pin in net.pins)
            if ref == request.ref
        }
        words = f"{request.search} {request.role}"
        said = polarities(words)
        if not said and (common := on.get("S") or on.get("E")):
            is_low = common.volts == 0 or is_ground_net(common.name)
            said = ["nmos", "npn"] if is_low else ["pmos", "pnp"] if common.volts else []
        return cls(
            volts=wanted.volts,
            amps=min((net.amps for net in on.values() if net.amps), default=0),
            rails=frozenset(abs(net.volts) for net in design.nets if net.volts),
            polarities=frozenset(said),
            topologies=_topologies(words),
        )

    def rules_out(self, symbol: str, description: str) -> bool:
        if symbol.startswith("Transistor"):
            sorts = set(polarities(description))
            amps = descriptions.drain_amps(description)
            if (self.polarities and sorts and not sorts <= self.polarities) or (
                amps and amps < self.amps
            ):
                return True
        if symbol.startswith("Regulator"):
            linear = symbol.startswith("Regulator_Linear")
            gives = descriptions.fixed_output(description, short(symbol), linear=linear)
            if gives and self.rails and all(abs(v / gives - 1) > _SAME_VOLTS for v in self.rails):
                return True
        if symbol.startswith(("Regulator", "Converter")):
            return not self.topologies <= (_topologies(description) or self.topologies)
        return False

    def underrates(self, symbol: str, description: str) -> bool:
        """Only a doubt: a description's volts may be an output's or a gate's."""
        stated = [float(figure) for figure in re.findall(r"(\d+(?:\.\d+)?) ?V", description)]
        return symbol.startswith(_RATED) and bool(stated) and max(stated) < self.volts


def _topologies(text: str) -> frozenset[str]:
    return frozenset(pattern for pattern in _TOPOLOGIES if re.search(pattern, text, re.I))
