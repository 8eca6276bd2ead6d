"""The order of a revision's layout: what stands, room for the rest, then the copper."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from soldermask.copper.outline import outline_box
from soldermask.copper.settings import Router
from soldermask.layout.attempt import (
    Layout,
    as_it_stands,
    attempt,
    in_heavy_copper,
    placed,
    with_silkscreen,
)
from soldermask.layout.keep.kept import net_names
from soldermask.layout.keep.tracks import copper_of, rerated_nets
from soldermask.layout.revise import outline, rip_up
from soldermask.layout.revise.fit import Room
from soldermask.layout.revise.room import Search
from soldermask.layout.revise.standing import Earlier, least_disturbance
from soldermask.layout.sequence import LAST_EFFORT, SEEDS
from soldermask.layout.site import Site
from soldermask.model.board import Board, Trace
from soldermask.model.circuit import Circuit
from soldermask.model.finding import Finding
from soldermask.model.footprint import mm, to_mm
from soldermask.model.geometry import SIDE_NAMES, Box
from soldermask_base.text import first_few, natural

SHOWN = 3
"""The most placements that the router sees before copper is ripped up widely."""
NAMES_SHOWN = 12


def lay_out_on(
    circuit: Circuit,
    earlier: Earlier,
    *,
    route: bool = True,
    seed: int = 0,
    router: Router = "soldermask",
) -> Layout:
    """Lays a circuit out on an earlier board. Each `revise.` finding tells what had to give way."""
    least = least_disturbance(circuit, earlier)
    found = Search(circuit, least, seed * SEEDS).rooms()
    room = next(found)
    if not route or room.placement.stranded:
        layout = with_silkscreen(room.plan, room.placement, placed(room.plan, room.placement))
    else:
        tried = []
        for each in _attempts(room, found, earlier, seed, router):
            tried.append(each)
            if not each[1].errors or each[1].status == "time_limit":
                break
        tried = [(own, in_heavy_copper(own.plan, layout)) for own, layout in tried]
        room, layout = min(tried, key=lambda each: each[1].faults[:2])
        layout = replace(layout, route_attempts=len(tried))
    findings = (
        *_outline_findings(circuit, earlier, outline.outline_of(least.kept)[0], room),
        *_moved_findings(room, layout.board),
        *_copper_findings(room, earlier, layout.board),
    )
    return replace(layout, findings=(*findings, *layout.findings))


def _attempts(
    first: Room, others: Iterator[Room], earlier: Earlier, seed: int, router: Router
) -> Iterator[tuple[Room, Layout]]:
    """Another placement is tried only if it moves no more parts than the first."""

    def start(room: Room) -> tuple[Callable[[Board], Layout], Board, set[Trace]]:
        board, _ = room.plan.board(room.placement)
        planned = {via.trace for via in room.plan.planned(room.placement).vias}
        rippable = {each.trace for each in copper_of(board)} - planned - earlier.drawn

        def routed(less: Board) -> Layout:
            return attempt(
                room.plan, room.placement, seed, LAST_EFFORT, router, rip_up.with_power_tracks(less)
            )

        return routed, board, rippable

    if _is_the_same(first.plan.board(first.placement)[0], earlier.board):
        layout = as_it_stands(first.plan, first.placement)
        if layout.routed:
            yield first, layout
    layouts = list(rip_up.narrowly(*start(first)))
    yield from ((first, layout) for layout in layouts)
    moved = first.disturbance.reasons.keys()
    for room in islice(others, SHOWN - 1):
        if room.disturbance.reasons.keys() <= moved:
            yield from ((room, layout) for layout in rip_up.narrowly(*start(room)))
    yield from ((first, layout) for layout in rip_up.widely(*start(first), layouts[0]))


def _is_the_same(board: Board, earlier: Board) -> bool:
    """Tells whether a change, such as one of a value, leaves all the copper where it was."""

    def shape(board: Board) -> tuple[object, ...]:
        parts = {(f.name, f.at, f.angle % 360) for f in board.footprints}
        copper = {each.trace for each in copper_of(board)}
        return parts, copper, board.layers, outline_box(board), board.rules.net_classes

    return shape(board) == shape(earlier)


def _outline_findings(
    circuit: Circuit, earlier: Earlier, asked: Site, room: Room
) -> Iterator[Finding]:
    """`asked` is the outline before any room was sought."""
    site, box = outline.outline_of(room.disturbance.kept)
    size = "{:g} x {:g} mm".format(*map(to_mm, box.size))
    before = Box.around(asked.rings[0])
    for side in (side for side in range(4) if box[side] > before[side] + mm(0.01)):
        message = (
            f"the outline was extended by {to_mm(box[side] - before[side]):g} mm at the"
            f" {SIDE_NAMES[side]}, to {size}, because the changed parts had no room"
        )
        holes = any(p.kind == "mounting_hole" and p.ref in room.plan.fixed for p in circuit.parts)
        yield Finding(
            "revise.extended", "note", message + "; the holes stay where they were" * holes
        )
    stated = Site.asked(circuit.design.board)
    if not stated.rings and any(
        a and b > a + mm(0.01) for a, b in zip(stated.size, box.size, strict=True)
    ):
        wanted = " x ".join(f"{to_mm(side):g}" if side else "any" for side in stated.size)
        message = f"the outline is {size}, which is larger than the {wanted} mm asked for"
        yield Finding("layout.outline_grown", "warning", message)
    old = replace(room.disturbance.kept, edges=()).site(())
    if old.rings != site.rings and not outline.is_ours(old) and not earlier.design.board.outline_mm:
        message = "the outline that was drawn by hand gave way to the one that the design asks for"
        yield Finding("revise.edit_lost", "warning", message)


def _moved_findings(room: Room, board: Board) -> Iterator[Finding]:
    was = {f.reference: (f.at, f.angle % 360) for f in room.disturbance.kept.board.footprints}
    moved = defaultdict(list)
    for footprint in board.footprints:
        reason = room.disturbance.reasons.get(footprint.reference)
        if reason and was[footprint.reference] != (footprint.at, footprint.angle):
            moved[reason].append(footprint.reference)
    for reason, refs in moved.items():
        yield Finding("revise.moved", "warning", f"moved {_listed(refs)} {reason}", tuple(refs))


def _copper_findings(room: Room, earlier: Earlier, board: Board) -> Iterator[Finding]:
    names = net_names(earlier.board, board.footprints)
    start, _ = room.plan.board(room.placement)
    has = {each.trace for each in copper_of(board)}
    if nets := [names[net] for net in rerated_nets(earlier.board, start, names) if names[net]]:
        message = f"routed {_listed(nets)} again, for wider tracks or gaps"
        yield Finding("revise.rerated", "note", message, tuple(sorted(nets)))
    if nets := list({track.net for track in start.tracks if track.trace not in has}):
        message = f"ripped up tracks of {_listed(nets)} that were in the way, and routed them again"
        yield Finding("revise.ripped_up", "note", message, tuple(sorted(nets)))
    lost = [e for e in copper_of(earlier.board) if e.trace in earlier.drawn and e.trace not in has]
    if lost:
        message = (
            f"{len(lost)} of the tracks and vias drawn by hand, on"
            f" {_listed([each.net or 'no net' for each in lost])}, now break a rule or lead "
            "nowhere, and were taken away"
        )
        yield Finding("revise.edit_lost", "warning", message, place=lost[0].trace[1])


def _listed(names: list[str]) -> str:
    return ", ".join(first_few(sorted(set(names), key=natural), NAMES_SHOWN))
