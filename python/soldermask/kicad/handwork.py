"""What a person added to one of our board files that a `Board` cannot show."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

import orjson

from soldermask.kicad.read import parse
from soldermask.kicad.write import COPPER_SCOPE, UNSEALED, seal
from soldermask.kicad.write_values import literal, uuids
from soldermask.model.board import Trace, Via
from soldermask.model.footprint import Point, mm
from soldermask_base.files import json_bytes

_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*"|\(xy [^()]*\)|[()]', re.DOTALL)
_DRAWING = re.compile(r"\((gr_\w+|dimension|table|target|image|barcode)\s")
_PLAIN = re.compile(r"\(gr_(line|arc|circle|rect|poly|curve|text)\s")
_USERS = r"(?:Dwgs|Cmts|Eco[12])\.User|User\.\d+"
_UNMADE = re.compile(r"[FB]\.(Fab|CrtYd)|Margin")
_OUR_COPPER = next(uuids(COPPER_SCOPE)).rpartition("-")[0]
_STRING = r'"(?:[^"\\]|\\.)*"'
_WORDS = re.compile(rf"\(gr_text\s+{_STRING}")
_LOCKED = re.compile(r"\(\w+\s+locked\s|\(locked(\s+yes)?\)")


@dataclass(frozen=True, slots=True)
class Particulars:
    """What a footprint's text holds that a `Footprint` does not."""

    fields: Mapping[str, str]
    """All but the reference, the value and KiCad's own."""
    others: tuple[str, ...]
    """The kinds of thing in it that no build writes."""


@dataclass(frozen=True, slots=True)
class Handwork:
    drawn: set[Trace] = field(default_factory=set)
    """The tracks and vias that no build wrote as they are, or that are locked."""
    locked: set[Trace] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    """The text of each drawing, dimension, table or picture that is no part of the real board."""
    layers: list[str] = field(default_factory=list)
    """The rows of the layer table for the user's own layers."""
    unread: list[str] = field(default_factory=list)
    """The kind and layer of each thing that would be made, and that a `Board` does not hold."""
    variable: dict[tuple[str, Point], str] = field(default_factory=dict)
    """How each text with a `${VARIABLE}` starts, by its layer and place."""
    heading: list[str] = field(default_factory=list)
    """The title block, if a person filled it in, and the board's variables."""
    footprints: dict[str, Particulars] = field(default_factory=dict)

    def added_to(self, text: str) -> str:
        """Returns the text of a board file that we wrote, with the handwork in it."""
        if not (self.notes or self.locked or self.variable or self.heading):
            return text
        head = text[: text.index("\n")]
        items = [*map(self._restored, _items("(" + text[len(head) :])), *self.notes]
        return "\n\t".join([head, *items]) + "\n)\n"

    def _restored(self, item: str) -> str:
        if self.locked and _trace(item) in self.locked:
            return item.replace(" (net ", " (locked yes) (net ", 1)
        if words := _WORDS.match(item):
            return self.variable.get(_spot(item), words[0]) + item[words.end() :]
        if item.startswith("(title_block"):
            is_theirs = any(each.startswith("(title_block") for each in self.heading)
            return "\n\t".join(self.heading if is_theirs else [item, *self.heading])
        if item.startswith("(layers") and self.notes:
            rows = (row for row in self.layers if row.split('"')[1].join('""') not in item)
            return "\n\t\t".join([item[:-1], *rows]) + ")"
        return item


def handwork_in(text: str, title: str) -> Handwork:
    """Reads the text of a board that `read_board` has accepted, and that was given `title`."""
    found = Handwork()
    for item in _items(text):
        if trace := _trace(item):
            found.locked.update([trace] if _LOCKED.search(item) else ())
            found.drawn.update([trace] if trace in found.locked or _is_drawn(item, trace) else ())
        elif re.match(r"\(layers\s", item):
            found.layers.extend(re.findall(rf'\(\d+ "(?:{_USERS})" \w+(?: {_STRING})?\)', item))
        elif re.match(r"\((title_block|property)\s", item):
            is_ours = parse(item) == ["title_block", ["title", literal(title)]]
            found.heading.extend(() if is_ours else [item])
        elif re.match(r"\(footprint\s", item):
            found.footprints.update([_particulars(item)])
        elif kind := _DRAWING.match(item):
            layer = _layer(item)
            is_read = _PLAIN.match(item) or layer.endswith((".Cu", "Edge.Cuts"))
            is_note = re.fullmatch(_USERS, layer) or kind[1] == "image"
            if is_note or (not is_read and _UNMADE.fullmatch(layer)):
                found.notes.append(item)
            elif not is_read:
                found.unread.append(f"{kind[1].removeprefix('gr_').replace('_', ' ')} on {layer}")
            elif (words := _WORDS.match(item)) and "${" in words[0]:
                found.variable[_spot(item)] = words[0]
    return found


def with_variables(project: bytes, earlier: bytes) -> bytes:
    """Returns a `.kicad_pro` that we wrote, with the text variables of an earlier one."""
    with suppress(ValueError, KeyError, TypeError):
        if variables := orjson.loads(earlier)["text_variables"]:
            return json_bytes(orjson.loads(project) | {"text_variables": variables})
    return project


def _trace(item: str) -> Trace | None:
    if re.match(r"\((segment|arc)\s", item):
        return _layer(item), _point(item, "start"), _point(item, "end")
    if re.match(r"\(via\s", item):
        return Via.LAYER, _point(item, "at"), _point(item, "at")
    return None


def _is_drawn(item: str, trace: Trace) -> bool:
    found = re.search(r"\((?:width|size)\s+([.\d]+)", item)
    seals = UNSEALED, seal(trace, mm(float(found[1])) if found else 0)
    return not any(f"{_OUR_COPPER}-{each}" in item for each in seals)


def _particulars(footprint: str) -> tuple[str, Particulars]:
    fields, others = {}, set()
    for item in _items(footprint):
        if re.match(r"\(property\s", item):
            _, name, value, *_ = *parse(item), "", ""
            fields[str(name)] = str(value)
        elif _LOCKED.fullmatch(item):
            others.add("lock")
        elif re.match(r'\(model\s+"(?!\$\{KICAD)', item):
            others.add("3D model")
    ours = ("Reference", "Value", "Footprint", "Sheetname", "Sheetfile")
    own = {n: text for n, text in fields.items() if n not in ours and not n.startswith("ki_")}
    return fields.get("Reference", ""), Particulars(own, tuple(sorted(others)))


def _spot(text: str) -> tuple[str, Point]:
    setting = _WORDS.sub("", text, count=1)
    return _layer(setting), _point(setting, "at")


def _layer(item: str) -> str:
    found = re.search(r'\(layer\s+"?([^\s")]+)', item)
    return found[1] if found else ""


def _items(text: str) -> Iterator[str]:
    """Yields each item of a board or a footprint as it is written."""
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
