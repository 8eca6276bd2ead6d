import hashlib
import json
from dataclasses import dataclass

THOUGHT = "Let me think it over."


@dataclass(frozen=True)
class Turn:
    """What a model says: 11 tokens in and 7 out, unless they are given."""

    kind: str
    text: str
    # One of stop, cut, refused, failed, or dropped for a stream that breaks off.
    ending: str = "stop"
    prompt_tokens: int = 11
    output_tokens: int = 7
    # Seconds between the stream's events.
    pause: float = 0

    def calls(self, body):
        """A look-up is sent as tool calls where tools are declared, and as its text elsewhere."""
        if not (body.get("tools") and '"look_up"' in self.text):
            return []
        return [(it["tool"], it["arguments"]) for it in json.loads(self.text)["look_up"]]


class RefusedError(Exception):
    """An HTTP 400."""


def require(condition, message):
    if not condition:
        raise RefusedError(message)


def pieces(text):
    size = len(text) // 3 + 1
    return [text[start : start + size] for start in range(0, len(text), size)]


def signature(*signed):
    """Valid base64, which changes with anything that it signs."""
    return hashlib.sha256(json.dumps(signed, sort_keys=True).encode()).hexdigest()


def nodes(schema, depth=1):
    """Every subschema, with the number of objects around it, its own included."""
    yield schema, depth
    inner = [*schema.get("$defs", {}).values(), *schema.get("anyOf", ())]
    inner += [
        it for key in ("items", "additionalProperties") if type(it := schema.get(key)) is dict
    ]
    for each in inner:
        yield from nodes(each, depth)
    for each in schema.get("properties", {}).values():
        yield from nodes(each, depth + 1)


def is_object(node):
    return "object" in node.get("type", ())


def require_typed(node, message):
    require(node.keys() & {"type", "anyOf", "$ref", "enum", "const"}, message)
