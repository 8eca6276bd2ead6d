"""The rounds. Each revises the best design so far, so a bad round is a dead end."""

from collections.abc import Sequence
from dataclasses import dataclass

from soldermask.draft import Consultation
from soldermask.draft.form import REVISION_SCHEMA
from soldermask.model.design_file import DesignError
from soldermask.repair.brief import faults, repair_brief
from soldermask.repair.revision import revision_in
from soldermask.repair.score import score
from soldermask.resolve import Sources
from soldermask.tools.shown import unreachable
from soldermask.verdict import circuit_shortfalls
from soldermask.wire import Check, Checked


@dataclass(frozen=True, slots=True)
class Round:
    number: int
    """0 is the design that repair started from."""
    score: int | None
    """None if the round gave no design that could be checked."""
    shortfalls: tuple[str, ...] = ()
    better: bool = False
    """Whether it became the design to revise."""
    detail: str = ""


def repair_rounds(
    base: Checked, limit: int, model: Consultation, check: Check, sources: Sources
) -> tuple[Checked, tuple[Round, ...]]:
    """The best design and every round's record. Ties go to the earlier round."""
    lineage, best = [base], score(base)
    rounds = [Round(0, best, circuit_shortfalls(base.verdict), better=True)]
    setback: Sequence[str] = ()
    for number in range(1, limit + 1):
        if not faults(lineage):
            break
        brief = repair_brief(model, lineage, setback, sources, f"{number} of {limit}")
        revised = _revised(model, f"repair-{number}", brief, lineage[-1], check)
        if isinstance(revised, str):
            rounds.append(Round(number, None, detail=revised))
            if model.calls[-1].outcome.is_outage:
                break
            setback = [f"- {revised}"]
            continue
        scored = score(revised, lineage)
        rounds.append(Round(number, scored, circuit_shortfalls(revised.verdict), scored < best))
        if scored < best:
            lineage, best, setback = [*lineage, revised], scored, ()
        else:
            setback = faults([*lineage, revised]) or ["- It took too much of the design away."]
    return lineage[-1], tuple(rounds)


def _revised(
    model: Consultation, step: str, brief: str, best: Checked, check: Check
) -> Checked | str:
    """The revision, or why there is none."""
    reply = model.ask(step, brief, REVISION_SCHEMA)
    if not reply.ok:
        return reply.detail or str(reply.outcome)
    try:
        revised = check(revision_in(reply.data, best.design, unreachable(best.verdict.findings)))
    except DesignError as error:
        model.unusable(str(error))
        return str(error)
    # A check that did not run found no errors, which must not look like a gain.
    return revised if revised.verdict.stage("erc").status == "ran" else "it could not be checked"
