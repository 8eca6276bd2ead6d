"""A part as a person or a model is shown it: its row, and the exact names its pins answer to."""

from dataclasses import dataclass, replace

from soldermask.model.circuit import Kind, Offer, Part, PinType
from soldermask.resolve.finder import code_of
from soldermask.resolve.pin_names import PinNames, spellings


@dataclass(frozen=True, slots=True)
class PalettePin:
    name: str
    """Unique within the part. `REF.name` connects exactly `pads`."""
    pads: tuple[str, ...]
    type: PinType
    also: tuple[str, ...]
    """Its other names and functions that no other pin shares."""


@dataclass(frozen=True, slots=True)
class PaletteRow:
    code: str
    """What `resolve(excluded=...)` takes to pass over this part."""
    value: str
    kind: Kind
    description: str
    symbol: str
    footprint: str
    datasheet: str
    offer: Offer
    pins: tuple[PalettePin, ...]


def palette(part: Part) -> PaletteRow:
    names = PinNames.of(part)
    pins = []
    for name in names.names():
        node = names.exactly(name)
        others = dict.fromkeys(other for pin in node for other in spellings(pin))
        also = tuple(other for other in others if other != name and names.exactly(other) == node)
        pads = tuple(pad for pin in node for pad in pin.pads)
        pins.append(PalettePin(name, pads, node[0].type, also))
    return PaletteRow(
        code=code_of(part),
        value=part.value,
        kind=part.kind,
        description=part.description,
        symbol=part.symbol,
        footprint=part.footprint.name,
        datasheet=part.datasheet,
        offer=replace(part.offer, drawing=None),
        pins=tuple(pins),
    )
