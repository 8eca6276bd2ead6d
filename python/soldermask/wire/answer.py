"""The wiring turn's two forms of answer, read under one rule: only a part's own pins count."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pydantic import ValidationError

from soldermask.draft.form import TEXT, Schema, list_of, record
from soldermask.model.codec import decode, encode
from soldermask.model.design import Design
from soldermask.resolve.palette import PalettePin
from soldermask.resolve.pin_names import PinNames
from soldermask.tools.shown import Shown

_NO_NET = ("", "-", "NC", "N/C", "NONE", "NULL", "OPEN", "UNCONNECTED")
_REMARKS = {
    "rejected": list_of(
        record(dict.fromkeys(("ref", "reason", "search", "value", "package"), TEXT))
    ),
    "unsupported": list_of(TEXT),
}
FLAT_SCHEMA = record({"nets": list_of(record({"name": TEXT, "pins": list_of(TEXT)})), **_REMARKS})


@dataclass(frozen=True, slots=True)
class Objection:
    ref: str
    search: str = ""
    reason: str = ""
    value: str = ""
    package: str = ""


@dataclass(frozen=True, slots=True)
class _Net:
    name: str
    pins: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Reply:
    pins: dict[str, dict[str, str | None]] = field(default_factory=dict)
    nets: tuple[_Net, ...] = ()
    rejected: tuple[Objection, ...] = ()
    unsupported: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    nets: dict[tuple[str, PalettePin], str]
    """By reference and pin."""
    rejected: dict[str, Objection]
    unsupported: tuple[str, ...]


class UnreadableError(Exception):
    """The reply is JSON, but no wiring."""


def per_pin_schema(parts: Mapping[str, Shown]) -> Schema:
    """Plain required strings: optional pins, nullable ones and an enum of nets all meet limits."""
    pins = {
        ref: record(dict.fromkeys(shown.nets, TEXT)) for ref, shown in parts.items() if shown.nets
    }
    return record({"pins": record(pins), **_REMARKS})


def read_answer(data: object, design: Design, parts: Mapping[str, Shown]) -> Answer:
    try:
        reply = decode(_Reply, encode(data))
    except ValidationError as error:
        first = error.errors()[0]
        raise UnreadableError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    except TypeError:
        raise UnreadableError("the reply is nested too deeply") from None
    drafted = {net.name for net in design.nets}
    elsewhere = {part.ref for part in design.parts} - parts.keys()
    nets: dict[tuple[str, PalettePin], str] = {}
    refused = []
    for ref, name, net in _connections(reply):
        if ref in elsewhere or (net not in drafted and net.upper() in _NO_NET):
            continue
        if (pin := _pin(parts[ref], name) if ref in parts else None) is None:
            refused.append(f"{ref}.{name} on net {net} was refused: there is no such pin")
        elif (other := nets.setdefault((ref, pin), net)) != net:
            refused.append(f"{ref}.{name} on net {net} was refused: it is already on {other}")
    rejected = {entry.ref: entry for entry in reply.rejected if entry.ref in parts}
    if not (nets or rejected or refused):
        raise UnreadableError("the reply puts no pin on a net")
    return Answer(nets, rejected, (*refused, *filter(None, reply.unsupported)))


def _connections(reply: _Reply) -> Iterator[tuple[str, str, str]]:
    for ref, pins in reply.pins.items():
        yield from ((ref, name, (net or "").strip()) for name, net in pins.items())
    for listed in reply.nets:
        for pin in listed.pins:
            ref, _, name = pin.strip().partition(".")
            yield ref, name, listed.name.strip()


def _pin(shown: Shown, name: str) -> PalettePin | None:
    """The one pin that answers to `name` with no synonym and no guess."""
    if named := next((pin for pin in shown.row.pins if pin.name == name), None):
        return named
    pads = {pad for pin in PinNames.of(shown.part).exactly(name) for pad in pin.pads}
    return next((pin for pin in shown.row.pins if pads and pads <= set(pin.pads)), None)
