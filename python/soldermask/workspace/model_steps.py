"""The steps of a build that ask a model: the draft, the wiring turn and repair."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from soldermask.draft import Consultation, DraftError, checked_prompt, draft
from soldermask.model.design import Design
from soldermask.repair import History, repair_rounds
from soldermask.repair.brief import faults
from soldermask.repair.changes import connections_lost, parts_lost, substitutions
from soldermask.resolve import Sources
from soldermask.wire import wiring_turn
from soldermask.workspace.checking import checked
from soldermask.workspace.folder import REPLIES, REQUESTS
from soldermask.workspace.stages import Progress
from soldermask_base import llm
from soldermask_base.errors import InputError

PROMPT_ROUNDS = 2
MOST_ROUNDS = 20
# One word of ASCII, the start of a path, or a design file's ending.
_LIKE_A_PATH = re.compile(r"[!-~]+|(\.{0,2}[/\\]|~/|[a-z]:\\).*|.*\.json", re.IGNORECASE)


def is_prompt(text: str) -> bool:
    """A mistyped file name must be reported, and not sent to a model."""
    with suppress(OSError):  # Most prompts are too long to be a name.
        if text and Path(text).exists():
            return False
    return not _LIKE_A_PATH.fullmatch(text.strip())


@dataclass(frozen=True, slots=True)
class Plan:
    """What a model is to do for one build."""

    backend: llm.Backend
    prompt: str
    wire: bool
    rounds: int
    label: str
    saved: llm.Recorded | None = None
    """The backend, if its replies are the build's own record and not the caller's."""


def steps_wanted(*, drafting: bool, wire: bool | None, repair: int | None) -> tuple[bool, int]:
    """Whether to take the wiring turn, and the rounds of repair, with the defaults filled in."""
    rounds = (PROMPT_ROUNDS if drafting else 0) if repair is None else repair
    if not 0 <= rounds <= MOST_ROUNDS:
        raise InputError(f"repair: is {rounds}, and must be from 0 to {MOST_ROUNDS}")
    return drafting if wire is None else wire, rounds


def plan(
    *,
    drafting: bool,
    prompt: str | None,
    wire: bool | None,
    repair: int | None,
    backend: llm.Backend | str | None,
    label: str,
    output: Path | None,
    lookups: int | None = None,
) -> Plan | None:
    """None if no model is needed. Raises `InputError` if one is, and none is set up."""
    wire, rounds = steps_wanted(drafting=drafting, wire=wire, repair=repair)
    if not (drafting or wire or rounds):
        return None
    prompt = checked_prompt(prompt or "") if drafting or prompt else ""
    if backend is None or isinstance(backend, str):
        requests = output / REQUESTS if output else Path("requests")
        backend = llm.backend(backend, folder=requests)
    if output is None or isinstance(backend, llm.ByHand | llm.Recorded):
        return Plan(backend, prompt, wire, rounds, label)
    # Replies are saved beside the build as they come, so that a kill loses none.
    saved = llm.Recorded(backend, output / REPLIES)
    return Plan(saved, prompt, wire, rounds, label, saved)


def _drafted(model: Consultation, saved: llm.Recorded | None) -> Design:
    try:
        return draft(model)
    except DraftError:
        if saved:  # or the same command could only ever fail again
            for request in model.requests:
                saved.forget(request)
        raise


def consult(
    plan: Plan, design: Design | None, sources: Sources, progress: Progress | None = None
) -> History:
    """Drafts if there is no design, then wires and repairs it. Nothing here routes."""
    check, progress = partial(checked, sources=sources), progress or (lambda _: None)
    name = design.name if design else plan.prompt
    board = "-".join(re.findall(r"[a-z0-9]+", f"{plan.label} {name}".lower())) or "board"
    model = Consultation(plan.backend, board, plan.prompt)
    if design is None:
        progress("draft")
        design = _drafted(model, plan.saved)
    first = base = check(design)
    wiring = None
    if plan.wire:
        progress("wire")
        base, wiring = wiring_turn(first, model, check)
    if plan.rounds and faults([base]):
        progress("repair")
    kept, rounds = repair_rounds(base, plan.rounds, model, check, sources)
    lost = parts_lost(design, kept.design)
    gone = connections_lost(base.circuit, kept.circuit)
    return History(
        prompt=plan.prompt,
        backend=plan.backend.name,
        draft=design,
        draft_verdict=first.verdict,
        base_verdict=base.verdict,
        kept=kept.design,
        wiring=wiring,
        rounds=rounds,
        parts_lost=lost,
        connections_lost=tuple(f"{ref} on {net}" for ref, net in gone if ref not in lost),
        substitutions=substitutions(first.circuit, kept.circuit),
        calls=tuple(model.calls),
    )
