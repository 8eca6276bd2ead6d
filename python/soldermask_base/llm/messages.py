"""What is asked of a model, and what comes back."""

import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

import orjson


class Effort(StrEnum):
    """How long a model may think. One that lacks a level uses the nearest that it has."""

    OFF = "off"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    MAX = "max"


USUAL_EFFORT = Effort.MEDIUM


@dataclass(frozen=True, slots=True)
class Tool:
    """Something that a model may look up before it answers."""

    name: str
    description: str
    # The JSON schema of its arguments. No vendor enforces it, so properties may be optional.
    schema: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    # As the model wrote them, which need not be an object or fit the tool's schema.
    arguments: Any
    id: str = ""


@dataclass(frozen=True, slots=True)
class Exchange:
    """A reply that called tools, and the result of each call, in order."""

    reply: "Reply"
    results: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Request:
    """One question. With a JSON `schema` the reply is JSON; the caller still validates it."""

    prompt: str
    schema: Mapping[str, Any] | None = None
    system: str = ""
    # Says what the request is for, in file names and as the schema's name.
    label: str = "reply"
    temperature: float | None = None
    # A cap on the reply, thinking included. With none, the client finds the most room.
    max_tokens: int | None = None
    # Tells apart deliberate repeats of one question, which would otherwise share a saved reply.
    sample: int = 0
    # The model may call these instead of answering. The caller runs them and asks again.
    tools: tuple[Tool, ...] = ()
    # The earlier look-ups of this request.
    exchanges: tuple[Exchange, ...] = ()
    # The budget for look-ups is spent: the tools stay declared, and may not be called.
    must_answer: bool = False

    @property
    def safe_label(self) -> str:
        return re.sub(r"[^A-Za-z0-9_-]", "_", self.label)[:40] or "reply"

    @property
    def key(self) -> str:
        """A file name that depends only on the content, so a restart finds earlier replies."""
        content: list[Any] = [self.prompt, self.schema, self.system, self.temperature, self.sample]
        if self.tools or self.exchanges or self.must_answer:
            tools = [[tool.name, tool.description, tool.schema] for tool in self.tools]
            exchanges = [
                [[[call.name, call.arguments] for call in exchange.reply.calls], exchange.results]
                for exchange in self.exchanges
            ]
            content += [tools, exchanges, self.must_answer]
        digest = hashlib.sha256(orjson.dumps(content, option=orjson.OPT_SORT_KEYS))
        return f"{self.safe_label}-{digest.hexdigest()[:16]}"


class Outcome(StrEnum):
    OK = "ok"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    MALFORMED = "malformed"
    PROMPT_TOO_LONG = "prompt_too_long"
    RATE_LIMITED = "rate_limited"
    TIMEOUT = "timeout"
    UNAVAILABLE = "unavailable"
    REJECTED = "rejected"

    @property
    def is_outage(self) -> bool:
        """The service, its set-up or the account is at fault, which says nothing of the model."""
        return self not in (self.OK, self.CUT_OFF, self.REFUSED, self.MALFORMED)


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
    # The parsed text, when a schema was given, the outcome is OK and no tool is called.
    data: Any = None
    usage: Usage = Usage()
    # Why the outcome is not OK, for a person to read. It never holds a key.
    detail: str = ""
    # The tools that the model wants run before it answers.
    calls: tuple[ToolCall, ...] = ()
    # With calls, what the backend needs to go on from this turn, such as its signed thinking.
    state: Any = None

    @property
    def ok(self) -> bool:
        return self.outcome is Outcome.OK


class Backend(Protocol):
    @property
    def name(self) -> str:
        """Who answers, as in `gemini:gemini-3.8-flash`. Saved replies and runs are kept by it."""

    def ask(self, request: Request) -> Reply: ...
