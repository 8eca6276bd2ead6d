"""Takes the turn, and once more if it sent a part back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from soldermask.draft import Consultation
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design, PartRequest
from soldermask.model.design_rules import faults_in
from soldermask.tools.shown import Shown, shown_parts
from soldermask.verdict import Verdict
from soldermask.wire.answer import (
    FLAT_SCHEMA,
    Answer,
    Objection,
    UnreadableError,
    per_pin_schema,
    read_answer,
)
from soldermask.wire.brief import wiring_brief
from soldermask.wire.ledger import rewired
from soldermask_base.llm import Outcome

MOST_TURNS = 2


class Checked(NamedTuple):
    """A design resolved and checked, but not laid out."""

    circuit: Circuit
    verdict: Verdict

    @property
    def design(self) -> Design:
        return self.circuit.design


Check = Callable[[Design], Checked]


@dataclass(frozen=True, slots=True)
class Rejection:
    ref: str
    code: str
    reason: str
    search: str
    """What was searched for instead."""


@dataclass(frozen=True, slots=True)
class Wiring:
    turns: int = 0
    """Those that were answered."""
    flat: bool = False
    """Whether the backend refused the schema with a property for each pin."""
    rejected: tuple[Rejection, ...] = ()
    unsupported: tuple[str, ...] = ()


def wiring_turn(draft: Checked, model: Consultation, check: Check) -> tuple[Checked, Wiring]:
    """A failed call leaves the wiring as it was."""
    current, wiring = draft, Wiring()
    for turn in range(1, MOST_TURNS + 1):
        parts = shown_parts(current.circuit)
        if not any(shown.nets for shown in parts.values()):
            break
        data, flat = _ask(model, current, parts, turn, flat=wiring.flat)
        wiring = replace(wiring, flat=flat)
        if model.calls[-1].outcome is not Outcome.OK:
            break
        try:
            answer = read_answer(data, current.design, parts)
            current = check(_applied(draft.design, current.design, parts, answer))
        except UnreadableError as error:
            model.unusable(str(error))
            break
        rejected = [
            Rejection(ref, parts[ref].row.code, objection.reason, objection.search)
            for ref, objection in answer.rejected.items()
        ]
        unsupported = tuple(dict.fromkeys(wiring.unsupported + answer.unsupported))
        wiring = Wiring(turn, flat, (*wiring.rejected, *rejected), unsupported)
        if not any(part.ref in answer.rejected for part in current.circuit.parts):
            break
    return current, wiring


def _ask(
    model: Consultation, current: Checked, parts: Mapping[str, Shown], turn: int, *, flat: bool
) -> tuple[object, bool]:
    """The reply's data, and whether it took the flat list to get it."""
    brief = wiring_brief(model, current.circuit, current.verdict.findings, parts, flat=flat)
    if flat:
        return model.ask(f"wire-{turn}-flat", brief, FLAT_SCHEMA).data, True
    reply = model.ask(f"wire-{turn}", brief, per_pin_schema(parts))
    if reply.outcome is Outcome.SCHEMA_TOO_BIG:
        return _ask(model, current, parts, turn, flat=True)
    return reply.data, False


def _applied(draft: Design, current: Design, parts: Mapping[str, Shown], answer: Answer) -> Design:
    requests = tuple(
        _searched_again(parts[part.ref], answer.rejected[part.ref])
        if part.ref in answer.rejected
        else part
        for part in current.parts
    )
    design = replace(current, parts=requests, nets=rewired(draft, parts, answer))
    if faults := faults_in(design):
        raise UnreadableError(faults[0])
    return design


def _searched_again(shown: Shown, objection: Objection) -> PartRequest:
    request, row = shown.part.request, shown.row
    better = replace(
        request,
        search=objection.search.strip() or request.search,
        value=objection.value.strip(),
        package=objection.package.strip(),
    )
    # A described part's code is its footprint, which another value of it needs too.
    if row.code == row.footprint and better.search != request.search:
        return better
    return replace(better, exclude=(*(request.exclude or ()), row.code))
