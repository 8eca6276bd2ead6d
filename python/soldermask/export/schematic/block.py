"""What is on the sheet."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from soldermask.export.schematic.plane import (
    DOWN,
    TEXT,
    UP,
    XY,
    Box,
    Heading,
    Turn,
    ahead,
    around,
    enclosing,
    moved,
    text_box,
    text_width,
)
from soldermask.export.schematic.poses import Pose
from soldermask.export.schematic.supplies import Supplies
from soldermask.export.schematic.symbols import Element

FLAG = "power:PWR_FLAG"
_SUPPLY_SYMBOLS = {1: "power:VCC", -1: "power:GND", -2: "power:VEE"}
TITLE_SIZE = 1.778
_LABEL_MARGIN = 0.375
"""Around a label's text, in letter heights: KiCad's default."""
_SUPPLY_HEIGHT = 2.54
_SUPPLY_NAME = 3.7
"""From a supply symbol's pin to the middle of its name."""


@dataclass(frozen=True, slots=True)
class Placed:
    element: Element
    pose: Pose
    at: XY

    def point(self, local: XY) -> XY:
        return moved(self.pose.turn(local), self.at)

    def boxes(self) -> list[Box]:
        return [box.moved(self.at) for box in self.pose.boxes]


@dataclass(frozen=True, slots=True)
class Label:
    net: str
    heading: Heading
    size: float
    goes_on: bool
    """Whether the net goes on elsewhere; if not, the label only names it, and is square-ended."""
    at: XY = (0, 0)

    def outline(self) -> list[XY]:
        half = self.size * (0.5 + _LABEL_MARGIN)
        flat = half + text_width(self.net, self.size) + _LABEL_MARGIN * self.size
        tip = flat + half * self.goes_on
        corners = (0, 0), (half, half), (flat, half), (tip, 0), (flat, -half), (half, -half)
        return [ahead(self.at, self.heading, *corner) for corner in corners]

    def boxes(self) -> list[Box]:
        return [around(self.outline())]


@dataclass(frozen=True, slots=True)
class Supply:
    """A power symbol from KiCad's library."""

    name: str
    symbol: str
    heading: Heading
    at: XY = (0, 0)

    @classmethod
    def of(cls, net: str, supplies: Supplies) -> "Supply":
        height = supplies.height(net)
        return cls(net, _SUPPLY_SYMBOLS[height], UP if height > 0 else DOWN)

    @property
    def is_flag(self) -> bool:
        return self.symbol == FLAG

    @property
    def turn(self) -> Turn:
        """The library draws ground pointing down and all the others up."""
        return Turn(0 if (self.heading == DOWN) == (self.symbol == _SUPPLY_SYMBOLS[-1]) else 180)

    @property
    def name_at(self) -> XY:
        return ahead(self.at, self.heading, _SUPPLY_NAME)

    def boxes(self) -> list[Box]:
        corners = (
            ahead(self.at, self.heading, TEXT / 2, 1),
            ahead(self.at, self.heading, _SUPPLY_HEIGHT, -1),
        )
        return [around(corners), text_box(self.name, self.name_at)]


@dataclass(frozen=True, slots=True)
class Frame:
    title: str
    box: Box

    @property
    def title_at(self) -> XY:
        """Its left end."""
        return self.box.left + TITLE_SIZE, self.box.top + 1.5 * TITLE_SIZE


@dataclass(frozen=True)
class Block:
    symbols: tuple[Placed, ...] = ()
    wires: tuple[tuple[XY, XY], ...] = ()
    junctions: tuple[XY, ...] = ()
    tags: tuple[Label | Supply, ...] = ()
    frames: tuple[Frame, ...] = ()

    def boxes(self) -> list[Box]:
        things: tuple[Placed | Label | Supply, ...] = (*self.symbols, *self.tags)
        return [box for thing in things for box in thing.boxes()] + list(map(around, self.wires))

    @cached_property
    def bounds(self) -> Box:
        return enclosing([frame.box for frame in self.frames] or self.boxes() or [Box(0, 0, 0, 0)])

    def moved(self, by: XY) -> "Block":
        return Block(
            tuple(replace(symbol, at=moved(symbol.at, by)) for symbol in self.symbols),
            tuple((moved(a, by), moved(b, by)) for a, b in self.wires),
            tuple(moved(dot, by) for dot in self.junctions),
            tuple(replace(tag, at=moved(tag.at, by)) for tag in self.tags),
            tuple(Frame(frame.title, frame.box.moved(by)) for frame in self.frames),
        )


def merged(blocks: Iterable[Block]) -> Block:
    blocks = list(blocks)
    return Block(
        tuple(symbol for block in blocks for symbol in block.symbols),
        tuple(wire for block in blocks for wire in block.wires),
        tuple(dot for block in blocks for dot in block.junctions),
        tuple(tag for block in blocks for tag in block.tags),
        tuple(frame for block in blocks for frame in block.frames),
    )
