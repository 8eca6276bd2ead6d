"""One placement made into a board: routed, lettered, given its last vias, and checked."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from soldermask.analysis.currents import HEAVY_AMPS
from soldermask.copper import drc, freerouting, pour
from soldermask.copper.route import route as route_board
from soldermask.copper.settings import Router, Status
from soldermask.layout.flows import Flow, flows
from soldermask.layout.guards import guard_regions
from soldermask.layout.keep.lettering import Lettering
from soldermask.layout.keep.tracks import filled
from soldermask.layout.placing import Placement
from soldermask.layout.plan import Plan
from soldermask.layout.power import power_regions, without_empty_pours
from soldermask.layout.review import (
    copper_weight,
    findings_of,
    review_copper,
    review_currents,
    review_placement,
    review_silkscreen,
    unrated,
)
from soldermask.layout.silk import lettered, without_inked_vias
from soldermask.layout.vias import reinforced, with_return_vias
from soldermask.model.board import Board
from soldermask.model.fabs import fitting, thickened
from soldermask.model.finding import Finding
from soldermask.model.review import Check


@dataclass(frozen=True, slots=True)
class Layout:
    board: Board
    findings: tuple[Finding, ...]
    review: tuple[Check, ...] = ()
    fabs: tuple[str, ...] = ()
    """Those whose limits the board keeps to."""
    unrouted: tuple[str, ...] = ()
    routed: bool = False
    """Whether the copper, as the rule check reads it, joins every net."""
    router: str | None = None
    status: Status | None = None
    route_attempts: int = 0
    p_clean: float | None = None
    """The routability model's chance that the first candidate routes clean."""
    from_precedent: bool = False
    """Whether this placement started from the precedent."""

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    def faults(self) -> tuple[int, int, int]:
        """The fewer, the better the board."""
        return len(self.unrouted), self.errors, sum(check.grade == "poor" for check in self.review)


def placed(plan: Plan, placement: Placement) -> Layout:
    board, findings = plan.board(placement)
    review = tuple(review_placement(plan.analysis, plan.intent, board, plan.site, placement.size))
    findings += [
        *unrated(plan.analysis, board),
        *copper_weight(plan.analysis, board),
        *findings_of(review),
    ]
    fits = fitting(board, plan.fab)
    return Layout(board, tuple(findings), review, fits, from_precedent=placement.from_precedent)


def attempt(
    plan: Plan,
    placement: Placement,
    seed: int,
    effort: float,
    router: Router = "soldermask",
    start: Board | None = None,
) -> Layout:
    """Routes and checks one placement. `start` is its board with less of the kept copper."""
    analysis, before = plan.analysis, placed(plan, placement)
    planned = start or before.board
    if router == "freerouting":
        copper = freerouting.route_and_pour(planned)
    else:
        cost_regions = (
            *guard_regions(analysis, planned),
            *power_regions(analysis, planned),
        )
        pairs = plan.analysis.usb_pairs
        copper = route_board(
            planned, seed=seed, effort=effort, pairs=pairs, cost_regions=cost_regions
        )
    layout = with_silkscreen(plan, placement, replace(before, board=copper.board))
    layout = replace(layout, router=copper.router, status=copper.status)
    if copper.open_nets:
        return _checked(plan, layout, flows(analysis, layout.board, copper.open_nets))
    checked = []
    for board, found in _touched(plan, layout.board, planned):
        checked.append(_checked(plan, replace(layout, board=board), found))
        if all(
            f.code in ("drc.current", "drc.power_vias")
            for f in checked[-1].findings
            if _is_new_error(f, before)
        ):
            break
    return min(checked, key=lambda each: each.faults)


def as_it_stands(plan: Plan, placement: Placement) -> Layout:
    """Pours and checks a kept board, and adds no track or via to it."""
    before = placed(plan, placement)
    layout = replace(before, board=filled(before.board), router="kept", status="complete")
    return _checked(
        plan, with_silkscreen(plan, placement, layout), flows(plan.analysis, layout.board)
    )


def _is_new_error(finding: Finding, before: Layout) -> bool:
    return finding.severity == "error" and finding not in before.findings


def _touched(plan: Plan, board: Board, planned: Board) -> Iterator[tuple[Board, list[Flow]]]:
    """With its last touches, then with fewer: any of them can cut a pour."""
    tidy = without_inked_vias(board, planned) or board
    tidy = with_return_vias(
        plan.analysis,
        plan.intent,
        without_empty_pours(tidy) or tidy,
        planned.vias if plan.kept else (),
    )
    if tidy is not board:
        yield reinforced(plan.analysis, pour.fill(tidy))
    yield reinforced(plan.analysis, board)
    yield board, flows(plan.analysis, board)


def in_heavy_copper(plan: Plan, layout: Layout) -> Layout:
    """In 2 oz copper, if a heavy current is too much for 1 oz and that helps."""
    analysis, board = plan.analysis, thickened(layout.board, plan.fab)
    hot = (f.subjects[0] for f in layout.findings if f.code == "drc.current")
    if (
        not board
        or layout.board.heavy_copper
        or all(analysis.amps(net) <= HEAVY_AMPS for net in hot)
    ):
        return layout
    review = tuple(review_currents(board, flows(analysis, board, layout.unrouted)))
    names = {check.name for check in review}
    kept = (f for f in layout.findings if f.code.partition(".")[2] not in names)
    thick = replace(
        layout,
        board=board,
        findings=(*copper_weight(analysis, board), *kept, *findings_of(review)),
        review=(*(check for check in layout.review if check.name not in names), *review),
        fabs=fitting(board, plan.fab),
    )
    return min(layout, thick, key=lambda each: each.faults)


def _checked(plan: Plan, layout: Layout, currents: list[Flow]) -> Layout:
    found = drc.check(layout.board)
    unrouted = tuple(dict.fromkeys(f.subjects[0] for f in found if f.code == "drc.unconnected"))
    review = tuple(review_copper(plan.analysis, plan.intent, layout.board, currents))
    return replace(
        layout,
        findings=(*found, *layout.findings, *findings_of(review)),
        review=layout.review + review,
        unrouted=unrouted,
        routed=not unrouted,
    )


def with_silkscreen(plan: Plan, placement: Placement, layout: Layout) -> Layout:
    box, sets = plan.site.box(placement.size), plan.placer.sets(placement)
    earlier = Lettering(plan.kept.board, layout.board) if plan.kept else None
    board, findings = lettered(plan.analysis, layout.board, box, sets, earlier)
    review = tuple(review_silkscreen(plan.analysis, board))
    findings = [*layout.findings, *findings, *findings_of(review)]
    return replace(layout, board=board, findings=tuple(findings), review=layout.review + review)
