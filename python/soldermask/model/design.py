"""What was asked for. A design is never edited: all of it is accounted for, built or as a gap."""

from dataclasses import dataclass
from typing import ClassVar


class _Checked:
    """Tells pydantic how strictly to read a design file, without importing it."""

    __slots__ = ()
    __pydantic_config__: ClassVar[dict[str, object]] = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "coerce_numbers_to_str": True,
    }


@dataclass(frozen=True, slots=True)
class BoardRequest(_Checked):
    layers: int = 2
    width_mm: float | None = None
    height_mm: float | None = None


@dataclass(frozen=True, slots=True)
class PartRequest(_Checked):
    ref: str
    search: str
    """A part number or a plain description, as typed into a distributor's search box."""
    value: str = ""
    package: str = ""
    role: str = ""


@dataclass(frozen=True, slots=True)
class NetRequest(_Checked):
    name: str
    pins: tuple[str, ...]
    """`REF.PIN`, split at the first dot; `PIN` is a pin's name or its pad number."""
    volts: float | None = None
    amps: float | None = None


@dataclass(frozen=True, slots=True)
class Design(_Checked):
    name: str
    parts: tuple[PartRequest, ...]
    nets: tuple[NetRequest, ...]
    description: str = ""
    board: BoardRequest = BoardRequest()
