"""What every rule is given, and how a rule reports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from soldermask.erc.drive import Drive, powered_in, rails_in
from soldermask.erc.flow import Reach, groups
from soldermask.erc.loops import Loops
from soldermask.erc.netlist import CAPACITORS, Device, End, Netlist, Wire, wires_of
from soldermask.erc.paths import Way, ways_in
from soldermask.erc.peaks import Peaks
from soldermask.erc.regulator import regulators_in
from soldermask.erc.voltages import infer_volts
from soldermask.model import names
from soldermask.model.circuit import Circuit
from soldermask.model.finding import Severity

Subject = Device | End | Wire


class Context(Netlist):
    """A netlist with all that can be worked out about it."""

    def __init__(self, circuit: Circuit) -> None:
        super().__init__(circuit)
        self.description = circuit.design.description
        self.regulators = regulators_in(self)
        self.regulator_of = {regulator.device: regulator for regulator in self.regulators}
        self.volts = infer_volts(self, self.regulators)
        self.rails = rails_in(self, self.volts, self.regulators)
        self.powered = powered_in(self, self.volts, self.regulators)
        self.reach = Reach(self, self.volts)
        self.drive = Drive(self, self.volts, self.rails)

    def level(self, wire: Wire | None) -> float | None:
        return self.volts.get(wire) if wire else None

    def is_ground(self, wire: Wire | None) -> bool:
        return self.level(wire) == 0

    def rail(self, wire: Wire | None) -> float:
        """The voltage of a rail; 0 for any other net."""
        return self.volts[wire] if wire in self.rails and wire else 0.0

    def pulls(self, wire: Wire) -> Iterator[tuple[Device, float]]:
        """Each resistor from this net to one of known voltage, with that voltage."""
        return ((r, self.volts[far]) for r, far in wire.across("resistor") if far in self.volts)

    def logic_volts(self, chip: Device) -> float | None:
        """The supply of a chip whose pins can only be at one level."""
        if chip not in self._logic_volts:
            levels = {self.level(wire) for wire in wires_of(chip.supplies)} - {0.0}
            if chip.is_mcu and chip.kind == "chip":
                mains = (end for end in chip.supplies if end.only(names.SUPPLY_PIN))
                levels = {self.level(e.wire) for e in mains if "DVDD" not in e.names}
            self._logic_volts[chip] = levels.pop() if len(levels) == 1 else None
        return self._logic_volts[chip]

    @cached_property
    def _logic_volts(self) -> dict[Device, float | None]:
        return {}

    @cached_property
    def ways(self) -> dict[Wire, list[Way]]:
        return ways_in(self, self.volts)

    @cached_property
    def peaks(self) -> Peaks:
        return Peaks(self, self.description, self.volts, self.regulators, self.ways)

    @cached_property
    def loops(self) -> Loops:
        return Loops(self, self.description, self.volts, self.regulators, self.ways)

    @cached_property
    def bridges(self) -> list[Device]:
        return [device for device in self.of("other") if device.library == "Diode_Bridge"]

    @cached_property
    def feeder(self) -> dict[Wire, Wire]:
        """For each net, one that stands for all that fuses, beads and jumpers join it to."""
        return groups(self, lambda device: device.is_link and len(device.wires) == 2)

    @cached_property
    def fed_together(self) -> dict[Wire, list[Wire]]:
        """The nets that each net of `feeder` stands for."""
        members = defaultdict(list)
        for wire, first in self.feeder.items():
            members[first].append(wire)
        return members

    @cached_property
    def farads(self) -> dict[Wire, float]:
        """The capacitance on each net that has any."""
        return {
            wire: sum(end.device.value or 0.0 for end in ends)
            for wire in self.wires
            if (ends := wire.of(*CAPACITORS))
        }


@dataclass(frozen=True, slots=True)
class Report:
    severity: Severity
    message: str
    subjects: tuple[Subject, ...]
    figures: tuple[float, float, str] | None = None
    """What was measured, what is required, and their unit."""


Rule = Callable[[Context], Iterable[Report]]
"""Its name is its code, and the first line of its docstring says what it looks for."""


def error(
    message: str, *subjects: Subject, figures: tuple[float, float, str] | None = None
) -> Report:
    return Report("error", message, subjects, figures)


def warning(
    message: str, *subjects: Subject, figures: tuple[float, float, str] | None = None
) -> Report:
    return Report("warning", message, subjects, figures)


def fault(
    sure: object, message: str, *subjects: Subject, figures: tuple[float, float, str] | None = None
) -> Report:
    """An error if `sure`, and a warning if not."""
    return Report("error" if sure else "warning", message, subjects, figures)


def unchecked(what: str, subject: Subject) -> Report:
    """The rule lacks its data. Reports with the same `what` are listed as one."""
    return Report("not_checked", what, (subject,))
