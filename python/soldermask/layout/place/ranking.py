"""Makes several placements, and puts them in the order in which the router should see them."""

import math
from collections.abc import Iterator

from soldermask.analysis.currents import HEAVY_AMPS
from soldermask.layout.copper.isolation import is_invaded
from soldermask.layout.copper.power import foreseen_rise
from soldermask.layout.ipc import DANGEROUS_RISE
from soldermask.layout.place.placed import Placed
from soldermask.layout.place.placing import Placement
from soldermask.layout.place.routability import p_clean
from soldermask.layout.plan import Plan
from soldermask.layout.review import distances
from soldermask.model.precedent import Precedent

CANDIDATES = 6
MORE_ROOM = (2.0, 3.5)
SEEDS = CANDIDATES * (1 + len(MORE_ROOM))
"""How many of the placer's seeds one of ours stands for."""
WORTH_GROWING = 0.7
"""An outline that holds the parts, but badly, is given up if that cuts the cost to this share."""
COOL = 16
"""The rise, in °C, that leaves the signals enough to cut from a power stage's pours."""


def candidates(plan: Plan, seed: int, precedent: Precedent | None = None) -> list[Placement]:
    """Returns them best first, from the first fit to the outline that places every part well."""
    best: list[Placement] = []
    for fit in plan.placer.fits():
        found = plan.placer.candidates(
            seed * SEEDS,
            CANDIDATES,
            fit,
            precedent=precedent,
            over="nothing" if fit == "usual" else "labels",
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


def coolest_first(plan: Plan, ranked: list[Placement]) -> list[Placement]:
    """Reorders them, since no routing cures a power stage whose pours are in each other's way."""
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
    """Tells whether a part is far from its pin, or an isolated side would lose its pour."""
    board, analysis = plan.placer.board(placement), plan.analysis
    grounded = (nets for nets in analysis.domains if nets.intersection(analysis.grounds))
    return any(is_invaded(analysis, Placed(board), nets) for nets in grounded) or any(
        check.grade == "poor" for check in distances(plan.analysis, plan.intent, board)
    )


def _ranked(plan: Plan, placements: list[Placement]) -> list[Placement]:
    return sorted(
        placements, key=lambda p: (len(p.stranded), risked(p.cost, p_clean(plan.analysis, p)))
    )


def risked(cost: float, chance: float) -> float:
    """Returns a placement's cost, which is doubled if it is sure to fail."""
    return cost * (2 - chance)


def roomier(plan: Plan, first: Placement, seed: int) -> Iterator[Placement]:
    """Yields placements with more room between the parts. Only the last may outgrow the outline."""
    fits = first.fit, plan.placer.fits()[-1]
    for step, (fit, room) in enumerate(zip(fits, MORE_ROOM, strict=True), 1):
        found = plan.placer.candidates(seed * SEEDS + step * CANDIDATES, 2, fit, room)
        if not (best := _ranked(plan, found)[0]).stranded:
            yield best
