"""Small requests for the tests of the model client."""

from dataclasses import replace

import pytest

from model_server import FORMATS
from soldermask_base.llm import Request, Tool

SCHEMA = {
    "type": "object",
    "properties": {"colour": {"type": "string"}},
    "required": ["colour"],
    "additionalProperties": False,
}
ASK = Request("Name a colour.", SCHEMA, system="Be brief.")
RED = '{"colour": "red"}'
PAINTS = Tool(
    "paints",
    "Lists the paints\n    of a shop.",
    {
        "type": "object",
        "properties": {"shop": {"type": "string"}, "most": {"type": "integer", "minimum": 1}},
        "required": ["shop"],
    },
)
WITH_TOOLS = replace(ASK, tools=(PAINTS,))
each_kind = pytest.mark.parametrize("kind", FORMATS)


def look_up(*shops):
    return {"look_up": [{"tool": "paints", "arguments": {"shop": shop}} for shop in shops]}
