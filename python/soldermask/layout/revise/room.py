"""Finds places for the new and changed parts by a best-first search over what may be disturbed.

In rising order of cost: the usual margins, a few tracks, the outline on one side, and other parts.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

from soldermask.layout.placing import Fit
from soldermask.layout.plan import Plan
from soldermask.layout.revise import outline
from soldermask.layout.revise.fit import Room
from soldermask.layout.revise.standing import Disturbance, is_fixed, movable_sides
from soldermask.model.circuit import Circuit
from soldermask.model.footprint import Nm, mm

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
FIRST_STEP = mm(2)
GROWTH = 1.45
LONGEST_STEP = mm(120)
PATIENCE = 16
"""How many more disturbances are tried once one has given every part a place."""


@dataclass(frozen=True, slots=True)
class _Step:
    """A disturbance that is yet to be tried, and by how much it has moved which side."""

    disturbance: Disturbance
    side: int | None = None
    by: Nm = 0


class Search:
    def __init__(self, circuit: Circuit, least: Disturbance, seed: int) -> None:
        self._circuit, self._least, self._seed = circuit, least, seed
        self._parts = {part.ref: part for part in circuit.parts}
        self._site, self._box = outline.outline_of(least.kept)
        self._queue: list[tuple[float, int, _Step | Room]] = []
        self._order = count()
        self._seen: set[tuple[frozenset[str], int | None, Nm]] = set()

    def rooms(self) -> Iterator[Room]:
        """Yields the placements, the least disturbing first; or else one with stranded parts."""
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
        """Queues the placements that a step gives, and the steps after it. Returns its best."""
        found = list(self._placed(step.disturbance))
        for own, room in found:
            if own < math.inf:
                heapq.heappush(self._queue, (cost + own, next(self._order), room))
        own, best = min(found, key=lambda each: each[0])
        is_roomy = any(own < math.inf and room.placement.fit == "usual" for own, room in found)
        for extension in () if is_roomy and step.side is not None else self._extensions(step):
            self._offer(extension)
        if own > MOVED and (step.side is None or own < math.inf):
            freed = len(step.disturbance.reasons) - len(self._least.reasons)
            self._offer(replace(step, disturbance=best.making_way(max(freed // 2, 1))))
        if own < math.inf:
            self._offer(replace(step, disturbance=best.without_needless(self._least)))
        return best

    def _placed(self, disturbance: Disturbance) -> Iterator[tuple[float, Room]]:
        """Yields the best placement of each way, with its cost."""
        plan = Plan(self._circuit, disturbance.kept)
        is_settled = plan.fixed == self._parts.keys()
        for fit, over_copper, cost in WAYS[1:2] if is_settled else WAYS:
            count = 1 if is_settled else CANDIDATES
            found = plan.placer.candidates(self._seed, count, fit, over_copper=over_copper)
            best = min(
                (Room(disturbance, plan, placement) for placement in found),
                key=lambda r: (len(r.placement.stranded), round(r.misfit, 0), r.placement.cost),
            )
            yield cost + best.misfit, best
            if over_copper and best.placement.stranded:
                return

    def _extensions(self, step: _Step) -> Iterator[_Step]:
        """Yields the first step out on each side, or the next on the side that `step` moved."""
        is_free = not self._circuit.design.board.outline_mm and outline.is_ours(self._site)
        sides = movable_sides(self._parts) if step.side is None else (step.side,)
        by = max(math.ceil(GROWTH * step.by / mm(1)) * mm(1), FIRST_STEP)
        for side in sides if is_free and by <= LONGEST_STEP else ():
            riders = outline.belonging_to(self._least.kept, self._parts, side)
            if not any(is_fixed(self._parts[each.reference].request) for each in riders):
                yield _Step(self._least.with_side_moved(side, by, riders), side, by)
