"""Takes the turn, and once more if it sent a part back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from soldermask.draft import Consultation
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design, PartRequest
from soldermask.model.design_rules import faults_in
from soldermask.resolve import Sources
from soldermask.tools.check import Check, Checked
from soldermask.tools.lookups import PartTools
from soldermask.tools.shown import Shown, shown_parts
from soldermask.wire.answer import (
    WIRING_SCHEMA,
    Answer,
    Objection,
    UnreadableError,
    read_answer,
)
from soldermask.wire.brief import wiring_brief
from soldermask.wire.ledger import rewired

MOST_TURNS = 2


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
    flat: bool = True
    """Whether the turn was answered with a list of nets, as it always is."""
    rejected: tuple[Rejection, ...] = ()
    unsupported: tuple[str, ...] = ()


def wiring_turn(
    draft: Checked, model: Consultation, check: Check, sources: Sources
) -> tuple[Checked, Wiring]:
    """Returns the rewired design and the turn's record. A failed call changes nothing."""
    current, wiring = draft, Wiring()
    tools = PartTools(sources, hide_outage=True).lookups()
    for turn in range(1, MOST_TURNS + 1):
        parts = shown_parts(current.circuit)
        if not any(shown.nets for shown in parts.values()):
            break
        reply = model.ask(f"wire-{turn}", wiring_brief(model, current), WIRING_SCHEMA, tools)
        if not reply.ok:
            break
        try:
            answer = read_answer(reply.data, current.design, parts)
            current = check(_applied(current.circuit, parts, answer))
        except UnreadableError as error:
            model.unusable(str(error))
            break
        rejected = [
            Rejection(ref, parts[ref].row.code, objection.reason, objection.search)
            for ref, objection in answer.rejected.items()
        ]
        unsupported = tuple(dict.fromkeys(wiring.unsupported + answer.unsupported))
        wiring = Wiring(turn, rejected=(*wiring.rejected, *rejected), unsupported=unsupported)
        if not any(part.ref in answer.rejected for part in current.circuit.parts):
            break
    return current, wiring


def _applied(circuit: Circuit, parts: Mapping[str, Shown], answer: Answer) -> Design:
    requests = tuple(
        _searched_again(parts[part.ref], answer.rejected[part.ref])
        if part.ref in answer.rejected
        else part
        for part in circuit.design.parts
    )
    design = replace(circuit.design, parts=requests, nets=rewired(circuit, parts, answer))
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
