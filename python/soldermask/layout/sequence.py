"""The order of work: several placements, the router shown the best few, then the silkscreen."""

import math
from collections.abc import Iterator
from dataclasses import replace

from soldermask.analysis.currents import HEAVY_AMPS
from soldermask.copper.settings import Router
from soldermask.layout.attempt import Layout, attempt, in_heavy_copper, placed, with_silkscreen
from soldermask.layout.ipc import DANGEROUS_RISE
from soldermask.layout.keep.kept import Kept, kept_findings
from soldermask.layout.placing import Placement
from soldermask.layout.plan import Plan
from soldermask.layout.power import foreseen_rise
from soldermask.layout.review import distances
from soldermask.layout.routability import p_clean
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.finding import Finding
from soldermask.model.precedent import Precedent
from soldermask_base.text import natural

CANDIDATES = 6
SHOWN = 3
"""The most candidates that the router sees before the parts are given more room."""
MORE_ROOM = (2.0, 3.5)
SEEDS = CANDIDATES * (1 + len(MORE_ROOM))
"""How many of the placer's seeds one of ours stands for."""
WORTH_GROWING = 0.7
"""An outline that holds the parts, but badly, is given up if that cuts the cost to this share."""
FIRST_EFFORT = 0.05
LAST_EFFORT = 0.15
COOL = 16
"""The rise, in °C, that leaves the signals enough to cut from a power stage's pours."""


def lay_out(
    circuit: Circuit,
    *,
    route: bool = True,
    seed: int = 0,
    keep: Board | None = None,
    precedent: Precedent | None = None,
    router: Router = "soldermask",
) -> Layout:
    """Places and routes a circuit.

    `keep` is an earlier board whose layout is to stand. `precedent` only starts one candidate.
    """
    if keep:
        layout = _laid_out(Plan(circuit, Kept(keep)), route, seed, None, router)
        return replace(layout, findings=(*layout.findings, *kept_findings(keep, layout.board)))
    return _laid_out(Plan(circuit), route, seed, precedent, router)


def _laid_out(
    plan: Plan, route: bool, seed: int, precedent: Precedent | None, router: Router
) -> Layout:
    ranked = candidates(plan, seed, precedent)
    if not route or ranked[0].stranded:
        return with_silkscreen(plan, ranked[0], placed(plan, ranked[0]))
    ranked = _coolest_first(plan, ranked)
    tried: list[tuple[bool, Layout]] = []
    for placement, effort in _attempts(plan, ranked, seed):
        layout = attempt(plan, placement, seed, effort, router)
        # Only a board with no error is worth a larger outline than the first had.
        wasted = layout.errors > 0 and plan.has_grown(placement) and not plan.has_grown(ranked[0])
        tried.append((wasted, layout))
        if layout.status == "time_limit" or not _could_be_better(plan, layout):
            break
    if tried[-1][1].errors:
        tried = [(wasted, in_heavy_copper(plan, layout)) for wasted, layout in tried]
    _, best = min(tried, key=lambda each: (each[0], each[1].faults))
    spare = [] if plan.kept else ranked[len(tried) : SHOWN]
    for placement in (each for each in spare if not each.stranded):
        if _has_poor_copper(best):
            tried.append((False, attempt(plan, placement, seed, FIRST_EFFORT, router)))
            best = min(best, tried[-1][1], key=lambda each: each.faults)
    return replace(
        best,
        findings=(*best.findings, *_fixed_clashes(plan, best)),
        route_attempts=len(tried),
        p_clean=round(p_clean(plan.analysis, ranked[0]), 3),
    )


def candidates(plan: Plan, seed: int, precedent: Precedent | None = None) -> list[Placement]:
    """The best first, by the first fit to the outline that gives every part a good place."""
    best: list[Placement] = []
    for fit in plan.placer.fits():
        found = plan.placer.candidates(
            seed * SEEDS, CANDIDATES, fit, precedent=precedent, over_copper=fit != "usual"
        )
        ranked = _ranked(plan, found)
        # Cost is a sum, in which one part that is far too distant can hide.
        sound = next((p for p in ranked if not p.stranded and not _is_poor(plan, p)), None)
        has_fitted = bool(best) and not best[0].stranded
        if sound and not (
            has_fitted and fit == "grown" and sound.cost > WORTH_GROWING * best[0].cost
        ):
            return [sound, *(each for each in ranked if each is not sound)]
        best = best if has_fitted else ranked
    return best


def _coolest_first(plan: Plan, ranked: list[Placement]) -> list[Placement]:
    """No routing cures a power stage whose own pours get in each other's way."""
    if all(plan.analysis.amps(net) <= HEAVY_AMPS for net in plan.analysis.nets):
        return ranked
    ranks: list[tuple[bool, bool, float]] = []
    for each in ranked:
        rise = math.inf if each.stranded else foreseen_rise(plan.analysis, plan.board(each)[0])
        ranks.append((rise > DANGEROUS_RISE, _is_poor(plan, each), max(rise, COOL)))
        if ranks[-1] == (False, False, COOL):
            break
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    return [ranked[index] for index in order] + ranked[len(ranks) :]


def _is_poor(plan: Plan, placement: Placement) -> bool:
    board = plan.placer.board(placement)
    return any(check.grade == "poor" for check in distances(plan.analysis, plan.intent, board))


def _ranked(plan: Plan, placements: list[Placement]) -> list[Placement]:
    return sorted(
        placements, key=lambda p: (len(p.stranded), risked(p.cost, p_clean(plan.analysis, p)))
    )


def risked(cost: float, chance: float) -> float:
    """A placement's cost, which is doubled if it is sure to fail."""
    return cost * (2 - chance)


def _attempts(plan: Plan, ranked: list[Placement], seed: int) -> Iterator[tuple[Placement, float]]:
    yield from ((each, FIRST_EFFORT) for each in ranked[:SHOWN] if not each.stranded)
    # The outline that was asked for is given up only at the last.
    fits = ranked[0].fit, plan.placer.fits()[-1]
    for step, (fit, room) in enumerate(zip(fits, MORE_ROOM, strict=True), 1):
        best = _ranked(
            plan, plan.placer.candidates(seed * SEEDS + step * CANDIDATES, 2, fit, room)
        )[0]
        if not best.stranded:
            yield best, LAST_EFFORT


def _has_poor_copper(layout: Layout) -> bool:
    """Whether it passes, but for a fault of its tracks that another placement might not have."""
    chancy = {"detour", "ground_slot", "ground_pad", "crystal_crossed", "feedback"}
    return not layout.errors and any(c.grade == "poor" and c.name in chancy for c in layout.review)


def _could_be_better(plan: Plan, layout: Layout) -> bool:
    """Whether it has an error that another placement might not have."""
    lasting = {"layout.footprint", "drc.high_voltage", "drc.voltage_gap"}
    curable = any(f.severity == "error" and f.code not in lasting for f in layout.findings)
    return curable and not any(_fixed_clashes(plan, layout))


def _fixed_clashes(plan: Plan, layout: Layout) -> Iterator[Finding]:
    """Errors about fixed parts alone, which no seed and no more room would cure."""
    errors = (f for f in layout.findings if f.severity == "error")
    named = ({subject.partition(".")[0] for subject in error.subjects} for error in errors)
    if refs := sorted({ref for each in named if each <= plan.fixed for ref in each}, key=natural):
        message = f"the places fixed for {', '.join(refs)} break a rule; move or free them"
        yield Finding("layout.fixed_places", "warning", message, tuple(refs))
