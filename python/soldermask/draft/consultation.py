"""One board's dealings with a model: every request is labelled, and every call accounted for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from soldermask_base.llm import Backend, Outcome, Reply, Request, Usage

# A request's label is cut at 40 characters, and the step at its end must survive.
_BOARD_CHARACTERS = 26


@dataclass(frozen=True, slots=True)
class Call:
    label: str
    outcome: Outcome
    usage: Usage
    detail: str = ""


@dataclass(slots=True)
class Consultation:
    backend: Backend
    board: str
    """Starts each request's label."""
    prompt: str = ""
    """What the user asked for, if that is known."""
    calls: list[Call] = field(default_factory=list)
    requests: list[Request] = field(default_factory=list)

    def ask(self, step: str, brief: str, schema: Mapping[str, Any]) -> Reply:
        label = f"{self.board[:_BOARD_CHARACTERS].rstrip('-')}-{step}"
        self.requests.append(Request(brief, schema, label=label))
        reply = self.backend.ask(self.requests[-1])
        self.calls.append(Call(label, reply.outcome, reply.usage, reply.detail))
        return reply

    def unusable(self, detail: str) -> None:
        """The last reply was JSON, but not what was asked for."""
        self.calls[-1] = replace(self.calls[-1], outcome=Outcome.MALFORMED, detail=detail)

    def purpose(self, description: str) -> str:
        """The section of a brief that says what the board is for."""
        said = self.prompt or description or "It is not stated: keep the circuit's function."
        return f"## What the board must do\n\n{said}"


def total_usage(calls: Iterable[Call]) -> Usage:
    return sum((call.usage for call in calls), Usage())
