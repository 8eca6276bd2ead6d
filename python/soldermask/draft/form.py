"""A design as a model reads and writes it.

Every vendor takes these schemas: each property is required, no other is allowed, and there are
no bounds, patterns or enums.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from soldermask.model.design import Design
from soldermask.model.design_file import DesignError, parse_design
from soldermask.tools.shown import as_json

Schema = Mapping[str, Any]

TEXT: Schema = {"type": "string"}
PART_FIELDS = ("ref", "search", "value", "package", "role")
_NET_FIELDS = ("name", "pins", "volts", "amps")
_FIGURE: Schema = {"anyOf": [{"type": "number"}, {"type": "null"}]}


def record(properties: Mapping[str, Schema]) -> Schema:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


_CIRCUIT = {
    "parts": list_of(record(dict.fromkeys(PART_FIELDS, TEXT))),
    "nets": list_of(
        record({"name": TEXT, "pins": list_of(TEXT), "volts": _FIGURE, "amps": _FIGURE})
    ),
}
_BOARD = record({"layers": {"type": "integer"}, "width_mm": _FIGURE, "height_mm": _FIGURE})
DRAFT_SCHEMA = record({"name": TEXT, "description": TEXT, "board": _BOARD, **_CIRCUIT})
REVISION_SCHEMA = record({"description": TEXT, **_CIRCUIT})


def design_in(reply: object, **fixed: object) -> Design:
    """The design in a reply, with `fixed` fields in place of its own. Raises `DesignError`."""
    if not isinstance(reply, dict):
        raise DesignError("the reply", ["must be one JSON object with parts and nets"])
    try:
        text = orjson.dumps(reply | fixed).decode()
    except orjson.JSONEncodeError:
        raise DesignError("the reply", ["is nested too deeply"]) from None
    return parse_design(text, source="the reply")


def design_text(design: Design) -> str:
    """The design in the form of a revision, a part or a net to a line."""

    def rows(items: Iterable[object], names: tuple[str, ...]) -> str:
        return ",\n".join(as_json({name: getattr(item, name) for name in names}) for item in items)

    return (
        f'{{"description":{as_json(design.description)},\n'
        f'"parts":[\n{rows(design.parts, PART_FIELDS)}],\n'
        f'"nets":[\n{rows(design.nets, _NET_FIELDS)}]}}'
    )
