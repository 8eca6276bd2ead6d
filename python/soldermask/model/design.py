"""What was asked for. A design is never edited: all of it is accounted for, built or as a gap."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class BoardRequest:
    layers: int = 2
    width_mm: float | None = None
    height_mm: float | None = None


@dataclass(frozen=True, slots=True)
class PartRequest:
    ref: str
    search: str
    """A part number or a plain description, as typed into a distributor's search box."""
    value: str = ""
    package: str = ""
    role: str = ""


@dataclass(frozen=True, slots=True)
class NetRequest:
    name: str
    pins: tuple[str, ...]
    """`REF.PIN`, split at the first dot; `PIN` is a pin's name or its pad number."""
    volts: float | None = None
    amps: float | None = None


@dataclass(frozen=True, slots=True)
class Design:
    name: str
    parts: tuple[PartRequest, ...]
    nets: tuple[NetRequest, ...]
    description: str = ""
    board: BoardRequest = BoardRequest()
