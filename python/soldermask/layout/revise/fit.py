"""How well a placement suits the parts that it placed, and which others are in their way."""

import math
from dataclasses import replace

from soldermask.layout.placed import Placed
from soldermask.layout.placing import Placement
from soldermask.layout.plan import Plan
from soldermask.layout.review import distances
from soldermask.layout.revise.standing import HELD, Disturbance, is_fixed
from soldermask.model import geometry
from soldermask.model.circuit import Kind
from soldermask.model.footprint import mm, to_mm
from soldermask.model.geometry import Box
from soldermask_base.text import first_few

DISTANT = 4.0
"""The cost of a part that is twice as far from its pin as is good."""
POOR = 25.0
"""The further cost of a distance that the review would call poor."""
NEAR = mm(2)
"""Beyond this, a changed part costs 1 for each millimetre from its old place."""
UNMOVED = mm(0.5)
_MECHANICAL: tuple[Kind, ...] = ("connector", "mounting_hole", "switch", "potentiometer", "module")


class Room:
    """One placement, on a board that was disturbed so far to make room for it."""

    def __init__(self, disturbance: Disturbance, plan: Plan, placement: Placement) -> None:
        self.disturbance, self.plan, self.placement = disturbance, plan, placement
        board, kept = plan.placer.board(placement), disturbance.kept
        self._placed = Placed(board)
        self._was = {
            old.reference: geometry.body(old).placed(old.at, old.angle)
            for old in kept.board.footprints
        }
        self._held = [ref for ref, weight in kept.lifted.items() if weight == HELD]
        self._near = tuple(
            t for t in plan.intent.proximities if not {t.pad.ref, t.to.ref} <= plan.fixed
        )
        checks = distances(plan.netlist, replace(plan.intent, proximities=self._near), board)
        self._checks = [check for check in checks if check.subjects]

    @property
    def misfit(self) -> float:
        """The cost of how far the placed parts are from their pins and from their old places."""
        if self.placement.stranded:
            return math.inf
        from_pins = sum(
            DISTANT * max(check.measured / check.limit - 1, 0) + POOR * (check.grade == "poor")
            for check in self._checks
        )
        return from_pins + sum(to_mm(max(self._drift(ref) - NEAR, 0)) for ref in self._held)

    def making_way(self, count: int) -> Disturbance:
        """Frees the small parts that are nearest to where the worst-placed part should be."""
        netlist, placed = self.plan.netlist, self._placed
        stated = {part.ref for part in netlist.design.parts if is_fixed(part)}
        loose = self.plan.fixed - stated - self.disturbance.kept.shifted.keys()
        if refs := self.plan.placer.stranded(self.placement):
            wanted = [self._was[ref] if ref in self._held else placed.body(ref) for ref in refs]
        elif refs := [ref for ref in self._held if self._drift(ref) > 2 * NEAR]:
            wanted = [self._was[ref] for ref in refs]
        elif self._checks:
            worst = max(self._checks, key=lambda check: check.measured / check.limit).subjects
            near = next(
                near for near in self._near if (near.pad.ref, netlist.name(near.to)) == worst
            )
            if near.pad.ref in loose:
                return self.disturbance.freeing([near.pad.ref], f"to stay at {worst[1]}")
            refs, wanted, loose = [near.pad.ref], [placed.pad(near.to)], loose - {near.to.ref}
        else:
            return self.disturbance
        changed = [ref for ref in refs if ref not in self.disturbance.reasons]
        reason = f"to make room for {', '.join(first_few(changed or refs, 3))}"
        nearest = sorted(loose, key=lambda ref: self._remoteness(ref, wanted))
        return self.disturbance.freeing(nearest[:count], reason)

    def without_needless(self, least: Disturbance) -> Disturbance:
        """Leaves standing the parts that were freed to make room, and came back to their places."""
        kept, reasons = self.disturbance.kept, self.disturbance.reasons
        freed = (reasons.keys() & kept.lifted.keys()) - least.reasons.keys()
        back = {ref for ref in freed if self._drift(ref) <= UNMOVED}
        return Disturbance(
            replace(kept, lifted={ref: own for ref, own in kept.lifted.items() if ref not in back}),
            {ref: reason for ref, reason in reasons.items() if ref not in back},
        )

    def _drift(self, ref: str) -> int:
        return round(math.dist(self._placed.body(ref).centre, self._was[ref].centre))

    def _remoteness(self, ref: str, wanted: list[Box]) -> tuple[bool, float, str]:
        body = self._placed.body(ref)
        gap = min(body.gap(box) for box in wanted) + math.sqrt(body.area)
        return self.plan.netlist.parts[ref].kind in _MECHANICAL, gap, ref
