"""What was asked for. A design is never edited: all of it is accounted for, built or as a gap."""

from dataclasses import dataclass
from typing import ClassVar, Literal

OWED = "?"
"""Starts the name in `REF.?PIN`: a connection that is wanted, and has no real pin yet."""


def ref_of(pin: str) -> str:
    """Returns the reference in `REF.PIN`."""
    return pin.partition(".")[0]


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
    outline_mm: tuple[tuple[float, float], ...] | None = None
    """The corners of an outline that is no rectangle, x to the right and y down."""
    fab: Literal["jlcpcb", "pcbway", "oshpark"] | None = None
    """Whose limits the rules keep to; JLCPCB's if none is named."""


@dataclass(frozen=True, slots=True)
class PlaceRequest(_Checked):
    """What the user fixes of a part's placement. The placer chooses the rest."""

    x_mm: float | None = None
    y_mm: float | None = None
    """Of the footprint's origin, from the board's top left corner or in the outline's terms."""
    side: Literal["front", "back"] | None = None
    angle: float | None = None
    """Degrees anticlockwise, seen from the front."""
    edge: Literal["right", "top", "left", "bottom"] | None = None


@dataclass(frozen=True, slots=True)
class PartRequest(_Checked):
    ref: str
    search: str
    """A part number or a plain description, as typed into a distributor's search box."""
    value: str = ""
    package: str = ""
    role: str = ""
    place: PlaceRequest | None = None
    exclude: tuple[str, ...] | None = None
    """The codes of palette rows that must not be chosen."""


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
