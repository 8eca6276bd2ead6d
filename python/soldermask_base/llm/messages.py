"""What is asked of a model, and what comes back."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

import orjson

# Chat models put JSON in a code fence, often between sentences of their own.
_FENCED = re.compile(r"^[ \t]*```[a-zA-Z]*[ \t\r]*\n(.*?)^[ \t]*```", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Request:
    """One question. With a JSON `schema` the reply is JSON; the caller still validates it."""

    prompt: str
    schema: Mapping[str, Any] | None = None
    system: str = ""
    # Says what the request is for, in file names and as the schema's name.
    label: str = "reply"
    temperature: float | None = None
    # Thinking counts against this at every vendor.
    max_tokens: int = 32_000
    # Tells apart deliberate repeats of one question, which would otherwise share a saved reply.
    sample: int = 0

    @property
    def safe_label(self) -> str:
        return re.sub(r"[^A-Za-z0-9_-]", "_", self.label)[:40] or "reply"

    @property
    def key(self) -> str:
        """A file name that depends only on the content, so a restart finds earlier replies."""
        content = [self.prompt, self.schema, self.system, self.temperature, self.sample]
        digest = hashlib.sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS))
        return f"{self.safe_label}-{digest.hexdigest()[:16]}"


class Outcome(StrEnum):
    OK = "ok"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    MALFORMED = "malformed"
    SCHEMA_TOO_BIG = "schema_too_big"
    PROMPT_TOO_LONG = "prompt_too_long"
    RATE_LIMITED = "rate_limited"
    TIMEOUT = "timeout"
    UNAVAILABLE = "unavailable"
    REJECTED = "rejected"

    @property
    def is_outage(self) -> bool:
        """The service or the account is at fault, so this says nothing about the model."""
        return self in (self.RATE_LIMITED, self.TIMEOUT, self.UNAVAILABLE, self.REJECTED)


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens as billed: input includes cached tokens, and output includes thinking."""

    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        )


@dataclass(frozen=True, slots=True)
class Reply:
    outcome: Outcome
    text: str = ""
    # The parsed text, when a schema was given and the outcome is OK.
    data: Any = None
    usage: Usage = Usage()
    # Why the outcome is not OK, for a person to read. It never holds a key.
    detail: str = ""

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.OK


class Backend(Protocol):
    @property
    def name(self) -> str:
        """The kind and the model, as in `gemini:gemini-3.8-flash`."""

    def ask(self, request: Request) -> Reply: ...


def finished_reply(request: Request, text: str, usage: Usage) -> Reply:
    """The reply for a text that the model ended by itself."""
    if not text.strip():
        return Reply(Outcome.MALFORMED, text, usage=usage, detail="the reply is empty")
    if request.schema is None:
        return Reply(Outcome.OK, text, usage=usage)
    fenced = _FENCED.findall(text)
    try:
        return Reply(Outcome.OK, text, orjson.loads(fenced[0] if len(fenced) == 1 else text), usage)
    except orjson.JSONDecodeError as error:
        return Reply(Outcome.MALFORMED, text, usage=usage, detail=f"the reply is not JSON: {error}")
