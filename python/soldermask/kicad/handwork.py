"""What a person added to one of our board files that a `Board` cannot show."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from soldermask.kicad.write import COPPER_SCOPE
from soldermask.kicad.write_values import uuids
from soldermask.model.board import Trace, Via
from soldermask.model.footprint import Point, mm

_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"|\(xy [^()]*\)|[()]', re.DOTALL)
_DRAWING = re.compile(r"\((gr_\w+|dimension|table|target|image|barcode)\s")
_PLAIN = re.compile(r"\(gr_(line|arc|circle|rect|poly|curve|text)\s")
_USERS = r"(?:Dwgs|Cmts|Eco[12])\.User|User\.\d+"
_UNMADE = re.compile(r"[FB]\.(Fab|CrtYd)|Margin")
_OUR_COPPER = next(uuids(COPPER_SCOPE)).rpartition("-")[0]


@dataclass(frozen=True, slots=True)
class Handwork:
    drawn: frozenset[Trace]
    """The tracks and vias that no build wrote."""
    notes: tuple[str, ...]
    """The text of each drawing, dimension, table or picture that is no part of the real board."""
    layers: tuple[str, ...]
    """The rows of the layer table for the user's own layers."""
    unread: tuple[str, ...]
    """The kind and layer of each thing that would be made, and that a `Board` does not hold."""

    def added_to(self, text: str) -> str:
        """Returns the text of a board file that we wrote, with the notes in it."""
        if not self.notes:
            return text
        rows = (row for row in self.layers if row.split('"')[1].join('""') + " user" not in text)
        table = next(item for item in _items(text) if item.startswith("(layers"))
        text = text.replace(table, "\n\t\t".join([table[:-1], *rows]) + ")", 1)
        return "\n\t".join([text.rstrip().removesuffix(")").rstrip(), *self.notes]) + "\n)\n"


def handwork_in(text: str) -> Handwork:
    """Reads the text of a board that `read_board` has accepted."""
    drawn, notes, layers, unread = set(), [], [], []
    for item in _items(text):
        found = re.search(r'\(layer\s+"?([^\s")]+)', item)
        layer = found[1] if found else ""
        if re.match(r"\((segment|arc)\s", item) and _OUR_COPPER not in item:
            drawn.add((layer, _point(item, "start"), _point(item, "end")))
        elif re.match(r"\(via\s", item) and _OUR_COPPER not in item:
            drawn.add((Via.LAYER, _point(item, "at"), _point(item, "at")))
        elif re.match(r"\(layers\s", item):
            layers = re.findall(rf'\(\d+ "(?:{_USERS})" \w+(?: "(?:[^"\\]|\\.)*")?\)', item)
        elif kind := _DRAWING.match(item):
            is_read = _PLAIN.match(item) or layer.endswith((".Cu", "Edge.Cuts"))
            is_note = re.fullmatch(_USERS, layer) or kind[1] == "image"
            if is_note or (not is_read and _UNMADE.fullmatch(layer)):
                notes.append(item)
            elif not is_read:
                unread.append(f"{kind[1].removeprefix('gr_').replace('_', ' ')} on {layer}")
    return Handwork(frozenset(drawn), tuple(notes), tuple(layers), tuple(unread))


def _items(text: str) -> Iterator[str]:
    """Yields each item of the board as it is written."""
    depth = start = 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] == "(":
            depth += 1
            start = bracket.start() if depth == 2 else start
        elif bracket[0] == ")":
            depth -= 1
            if depth == 1:
                yield text[start : bracket.end()]


def _point(item: str, head: str) -> Point:
    found = re.search(rf"\({head}\s+([-+.\deE]+)\s+([-+.\deE]+)", item)
    return (mm(float(found[1])), mm(float(found[2]))) if found else (0, 0)
