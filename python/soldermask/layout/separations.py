"""Which parts harm each other when they are close."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from soldermask.layout.netlist import Netlist
from soldermask.model.circuit import Part

Harm = Literal["heat", "noise"]

APART_MM: dict[Harm, float] = {"heat": 15, "noise": 10}
"""Between the parts' middles. These are common practice, not from any datasheet."""
WEIGHT = 4.0
"""The cost of each millimetre that is missing, where one of a signal's track is 1."""
MOST_PAIRS = 64
"""Of each harm; the parts that the design lists nearest to each other come first."""

_WARM = ("Regulator_", "Battery_Management", "Converter_", "Driver_Motor", "RF_Module:ESP")
_SENSES_AIR = re.compile(r"(?=.*(temperature|humidity)).*sensor|.*thermometer", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Separation:
    harm: Harm
    victim: str
    source: str


def separations(
    netlist: Netlist, inductors: Iterable[str], radios: Iterable[str]
) -> Iterator[Separation]:
    """Keeps thermometers from what runs warm, and crystals and radios from `inductors`."""
    parts = netlist.parts.values()
    order = {ref: index for index, ref in enumerate(netlist.parts)}
    thermometers = [part.ref for part in parts if _is_thermometer(part)]
    warm = [part.ref for part in parts if part.symbol.startswith(_WARM) or part.kind == "relay"]
    quiet = [*(part.ref for part in netlist.of_kind("crystal")), *radios]
    pairs: dict[Harm, Iterable[tuple[str, str]]] = {
        "heat": product(thermometers, warm),
        "noise": product(quiet, inductors),
    }
    for harm, each in pairs.items():
        nearest = sorted(each, key=lambda pair: abs(order[pair[0]] - order[pair[1]]))
        yield from (Separation(harm, *pair) for pair in nearest[:MOST_PAIRS])


def _is_thermometer(part: Part) -> bool:
    """A converter for a probe is not one, and neither is a sensor that is there to watch a part."""
    watches = re.search("MOSFET|FET|heat.?sink|regulator|driver", part.request.role, re.IGNORECASE)
    measures = part.symbol.startswith("Sensor") and _SENSES_AIR.match(part.description)
    return bool(measures) and not watches
