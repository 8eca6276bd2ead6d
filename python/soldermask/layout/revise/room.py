"""Finds places for the new and changed parts by a best-first search over what may be disturbed.

In rising order of cost: the usual margins, a few tracks, the outline on one side, and other parts.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from soldermask.layout.placed import Placed
from soldermask.layout.placing import Fit, Placement
from soldermask.layout.plan import Plan
from soldermask.layout.review import distances
from soldermask.layout.revise import outline
from soldermask.layout.revise.standing import HELD, Disturbance, is_fixed, movable_sides
from soldermask.model import geometry
from soldermask.model.circuit import Circuit, Kind
from soldermask.model.footprint import Nm, mm, to_mm
from soldermask.model.geometry import Box
from soldermask_base.text import first_few

CANDIDATES = 4
WAYS: tuple[tuple[Fit, bool, float], ...] = (
    ("tight", True, 3.0),
    ("usual", False, 0.0),
    ("tight", False, 2.0),
)
"""The fit, whether pads may land on tracks, and the cost. What the first cannot place, none can."""
EXTENDED = 4.0
"""The cost of extending the outline at all."""
DOUBLED = 12.0
"""The further cost of doubling its area."""
OUTGROWN = 10_000.0
"""The further cost of exceeding a size that was asked for."""
MOVED = 15.0
"""The cost of moving a part that the change does not touch."""
DISTANT = 4.0
"""The cost of a part that is twice as far from its pin as is good."""
POOR = 25.0
"""The further cost of a distance that the review would call poor."""
NEAR = mm(2)
"""Beyond this, a changed part costs 1 for each millimetre from its old place."""
UNMOVED = mm(0.5)
FIRST_STEP = mm(2)
LONGEST_STEP = mm(120)
PATIENCE = 16
"""How many more disturbances are tried once one has given every part a place."""
_MECHANICAL: tuple[Kind, ...] = ("connector", "mounting_hole", "switch", "potentiometer", "module")


@dataclass(frozen=True, slots=True)
class Room:
    disturbance: Disturbance
    plan: Plan
    placement: Placement


@dataclass(frozen=True, slots=True)
class _Step:
    """A disturbance that is yet to be tried."""

    disturbance: Disturbance
    side: int | None = None
    by: Nm = 0


def rooms(circuit: Circuit, least: Disturbance, seed: int) -> Iterator[Room]:
    """Yields the placements, the least disturbing first; or else one with stranded parts."""
    return _Search(circuit, least, seed).rooms()


class _Search:
    def __init__(self, circuit: Circuit, least: Disturbance, seed: int) -> None:
        self._circuit, self._least, self._seed = circuit, least, seed
        self._parts = {part.ref: part for part in circuit.parts}
        self._old = {each.reference: each for each in least.kept.board.footprints}
        self._site, self._box = outline.outline_of(least.kept)
        self._queue: list[tuple[float, int, _Step | Room]] = []
        self._order = count()
        self._seen: set[tuple[frozenset[str], int | None, Nm]] = set()

    def rooms(self) -> Iterator[Room]:
        self._offer(_Step(self._least))
        first, patience, is_placed = None, PATIENCE, False
        while self._queue:
            cost, _, entry = heapq.heappop(self._queue)
            if isinstance(entry, Room):
                yield entry
            elif patience:
                room = self._try(entry, cost)
                first = first or room
                is_placed = is_placed or not room.placement.stranded
                patience -= is_placed
        if first and not is_placed:
            yield first

    def _offer(self, step: _Step) -> None:
        key = frozenset(step.disturbance.reasons), step.side, step.by
        if key not in self._seen:
            self._seen.add(key)
            heapq.heappush(self._queue, (self._cost(step), next(self._order), step))

    def _cost(self, step: _Step) -> float:
        cost = MOVED * len(step.disturbance.reasons)
        if step.side is None:
            return cost
        request, axis = self._circuit.design.board, step.side % 2
        is_stated = (request.width_mm, request.height_mm)[axis] is not None
        return cost + EXTENDED + DOUBLED * step.by / self._box.size[axis] + OUTGROWN * is_stated

    def _try(self, step: _Step, cost: float) -> Room:
        """Queues the placements that a step gives and the steps after it. Returns its best."""
        plan = Plan(self._circuit, step.disturbance.kept)
        found = []
        for fit, over_copper, own in WAYS if plan.fixed < self._parts.keys() else WAYS[1:2]:
            placements = plan.placer.candidates(
                self._seed, CANDIDATES, fit, over_copper=over_copper
            )
            misfit, placement = min(
                ((self._misfit(plan, each), each) for each in placements),
                key=lambda each: (len(each[1].stranded), round(each[0]), each[1].cost),
            )
            found.append((own + misfit, Room(step.disturbance, plan, placement)))
            if not placement.stranded:
                heapq.heappush(self._queue, (cost + own + misfit, next(self._order), found[-1][1]))
            elif over_copper:
                break
        fault, room = min(found, key=lambda each: each[0])
        for following in self._extensions(
            step, is_roomy=any(r.placement.fit == "usual" and f < math.inf for f, r in found)
        ):
            self._offer(following)
        if fault > MOVED and (step.side is None or not room.placement.stranded):
            self._offer(replace(step, disturbance=self._making_way(room)))
        if not room.placement.stranded:
            self._offer(replace(step, disturbance=self._without_needless(room)))
        return room

    def _misfit(self, plan: Plan, placement: Placement) -> float:
        """Measures how far the parts that were placed are from their pins and their old places."""
        if placement.stranded:
            return math.inf
        board = plan.placer.board(placement)
        proximities = tuple(
            t for t in plan.intent.proximities if not {t.pad.ref, t.to.ref} <= plan.fixed
        )
        checks = distances(plan.netlist, replace(plan.intent, proximities=proximities), board)
        far = sum(
            DISTANT * max(check.measured / check.limit - 1, 0) + POOR * (check.grade == "poor")
            for check in checks
            if check.subjects
        )
        held = (ref for ref, weight in self._least.kept.lifted.items() if weight == HELD)
        return far + sum(to_mm(max(self._drift(Placed(board), ref) - NEAR, 0)) for ref in held)

    def _drift(self, placed: Placed, ref: str) -> Nm:
        return round(math.dist(placed.body(ref).centre, self._old_body(ref).centre))

    def _old_body(self, ref: str) -> Box:
        old = self._old[ref]
        return geometry.body(old).placed(old.at, old.angle)

    def _extensions(self, step: _Step, *, is_roomy: bool) -> Iterator[_Step]:
        """Yields the first step out on each side, or the next on the side that `step` moved."""
        if self._circuit.design.board.outline_mm or not outline.is_ours(self._site):
            return
        if step.side is None:
            sides, by = movable_sides(self._parts), FIRST_STEP
        elif not is_roomy and step.by < LONGEST_STEP:
            sides, by = (step.side,), math.ceil(1.45 * step.by / mm(1)) * mm(1)
        else:
            return
        for side in sides:
            riders = outline.belonging_to(self._least.kept, self._parts, side)
            if not any(is_fixed(self._parts[each.reference]) for each in riders):
                yield _Step(self._least.with_side_moved(side, by, riders), side, by)

    def _making_way(self, room: Room) -> Disturbance:
        """Frees the small parts that are nearest to where the worst-placed part should be."""
        plan, disturbance = room.plan, room.disturbance
        placed = Placed(plan.placer.board(room.placement))
        loose = {
            ref
            for ref in plan.fixed
            if not is_fixed(self._parts[ref]) and ref not in disturbance.kept.shifted
        }
        proximities = [
            t for t in plan.intent.proximities if not {t.pad.ref, t.to.ref} <= plan.fixed
        ]
        checks = distances(
            plan.netlist,
            replace(plan.intent, proximities=tuple(proximities)),
            plan.placer.board(room.placement),
        )
        worst = max(
            (c for c in checks if c.subjects), key=lambda c: c.measured / c.limit, default=None
        )
        held = [ref for ref, weight in self._least.kept.lifted.items() if weight == HELD]
        if refs := plan.placer.stranded(room.placement):
            wanted = [self._old_body(ref) if ref in held else placed.body(ref) for ref in refs]
        elif refs := [ref for ref in held if self._drift(placed, ref) > 2 * NEAR]:
            wanted = list(map(self._old_body, refs))
        elif worst:
            near = next(
                t for t in proximities if (t.pad.ref, plan.netlist.name(t.to)) == worst.subjects
            )
            if near.pad.ref in loose:
                return disturbance.freeing([near.pad.ref], f"to stay at {worst.subjects[1]}")
            refs, wanted = [near.pad.ref], [placed.pad(near.to)]
            loose.discard(near.to.ref)
        else:
            return disturbance

        def remoteness(ref: str) -> tuple[bool, float, str]:
            body = placed.body(ref)
            gap = min(body.gap(box) for box in wanted) + math.sqrt(body.area)
            return self._parts[ref].kind in _MECHANICAL, gap, ref

        more = max(1, (len(disturbance.reasons) - len(self._least.reasons)) // 2)
        asked = [ref for ref in refs if ref not in disturbance.reasons] or refs
        reason = f"to make room for {', '.join(first_few(asked, 3))}"
        return disturbance.freeing(sorted(loose, key=remoteness)[:more], reason)

    def _without_needless(self, room: Room) -> Disturbance:
        """Leaves standing the parts that were freed to make room, and came back to their places."""
        placed, (kept, reasons) = (
            Placed(room.plan.placer.board(room.placement)),
            (room.disturbance.kept, room.disturbance.reasons),
        )
        freed = (reasons.keys() & kept.lifted.keys()) - self._least.reasons.keys()
        back = {ref for ref in freed if self._drift(placed, ref) <= UNMOVED}
        return Disturbance(
            replace(kept, lifted={ref: w for ref, w in kept.lifted.items() if ref not in back}),
            {ref: reason for ref, reason in reasons.items() if ref not in back},
        )
