"""A schematic symbol, read from its flattened entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast, get_args

from soldermask.kicad.read import parse
from soldermask.model.circuit import PinType

XY = tuple[float, float]
"""Millimetres, y up, as symbols are drawn."""


@dataclass(frozen=True, slots=True)
class SymbolPin:
    number: str
    name: str
    type: PinType
    unit: int
    """From 1; 0 is common to all units."""
    at: XY
    angle: float
    hidden: bool
    alternates: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Stroke:
    unit: int
    points: tuple[XY, ...]
    width: float


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str
    """`Library:Name`."""
    text: str
    """The entry, as a schematic's `lib_symbols` holds it."""
    reference: str
    footprint: str
    filters: tuple[str, ...]
    description: str
    keywords: str
    datasheet: str
    pins: tuple[SymbolPin, ...]
    strokes: tuple[Stroke, ...]

    @property
    def library(self) -> str:
        return self.name.partition(":")[0]


def read_symbol(text: str) -> Symbol:
    tree = parse(text)
    fields = {item[1]: item[2] for item in _items(tree, "property") if item[2] != "~"}
    pins: list[SymbolPin] = []
    strokes: list[Stroke] = []
    for body in _items(tree, "symbol"):
        unit, style = map(int, body[1].rsplit("_", 2)[1:])
        if style <= 1:  # Style 2 draws the same pins again, in De Morgan's form.
            pins += (_pin(item, unit) for item in _items(body, "pin"))
            strokes += (_stroke(item, unit) for item in _items(body, "polyline"))
    return Symbol(
        name=tree[1],
        text=text,
        reference=fields.get("Reference", ""),
        footprint=fields.get("Footprint", ""),
        filters=tuple(fields.get("ki_fp_filters", "").split()),
        description=fields.get("Description") or fields.get("ki_description", ""),
        keywords=fields.get("ki_keywords", ""),
        datasheet=fields.get("Datasheet", ""),
        pins=tuple(pins),
        strokes=tuple(strokes),
    )


def _items(node: list[Any], head: str) -> Iterator[list[Any]]:
    return (item for item in node if isinstance(item, list) and item and item[0] == head)


def _pin(node: list[Any], unit: int) -> SymbolPin:
    items = {item[0]: item for item in node if isinstance(item, list)}
    _, x, y, angle = items["at"]
    return SymbolPin(
        number=items["number"][1],
        name="" if items["name"][1] == "~" else items["name"][1],
        type=cast(PinType, node[1]) if node[1] in get_args(PinType) else "unspecified",
        unit=unit,
        at=(float(x), float(y)),
        angle=float(angle),
        hidden="hide" in node or ["hide", "yes"] in node,
        alternates=tuple(item[1] for item in _items(node, "alternate")),
    )


def _stroke(node: list[Any], unit: int) -> Stroke:
    points = (xy for group in _items(node, "pts") for xy in _items(group, "xy"))
    widths = (float(w[1]) for pen in _items(node, "stroke") for w in _items(pen, "width"))
    return Stroke(unit, tuple((float(x), float(y)) for _, x, y in points), next(widths, 0.0))
