"""The layout review: what an engineer would look at before ordering, measured."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from statistics import median

from soldermask.layout import land
from soldermask.layout.box import Box, opposite
from soldermask.layout.intent import Intent, Reason
from soldermask.layout.mouth import mouth_of, solid
from soldermask.layout.netlist import Land, Netlist
from soldermask.layout.site import Site
from soldermask.model.board import Board
from soldermask.model.finding import Finding
from soldermask.model.footprint import Footprint, Point, mm, to_mm
from soldermask.model.review import Check, Grade

_DISTANCES: dict[Reason, tuple[str, float, float]] = {
    "decoupling": ("decoupling capacitor to its pin", 3, 10),
    "bulk": ("bulk capacitor to its pin", 10, math.inf),
    "crystal": ("crystal to its pin", 7, 15),
    "hot_loop": ("switcher's loop, gap between pads", 2, 5),
    "inductor": ("switcher's inductor, gap between pads", 4, math.inf),
    "esd": ("surge clamp to its connector", 5, math.inf),
}
"""What is measured, and the millimetres up to which it is good and beyond which it is poor."""
_BETWEEN_EDGES = ("hot_loop", "inductor")
PLUG_TRAVEL = mm(10)


def _graded(
    worse: int,
    name: str,
    what: str,
    measured: float,
    limits: tuple[float, float],
    unit: str,
    subjects: Iterable[str] = (),
    beyond: Grade = "poor",
) -> Check:
    """Good as far as the first limit, and fair as far as the second."""
    good, fair = (worse * measured <= worse * limit for limit in limits)
    grade: Grade = "good" if good else "fair" if fair else beyond
    return Check(name, what, grade, round(measured, 3), limits[0], unit, tuple(subjects))


at_most = partial(_graded, 1)
at_least = partial(_graded, -1)


def findings_of(checks: Iterable[Check]) -> Iterator[Finding]:
    for check in checks:
        if check.grade in ("poor", "dangerous"):
            dangerous = check.grade == "dangerous"
            subjects = f" ({', '.join(check.subjects)})" if check.subjects else ""
            amounts = f"{check.measured:.3g} {check.unit} where {check.limit:.3g} is wanted"
            yield Finding(
                f"{'drc' if dangerous else 'review'}.{check.name}",
                "error" if dangerous else "warning",
                f"{check.what}{subjects}: {amounts}",
                check.subjects,
                measured=check.measured,
                required=check.limit,
                unit=check.unit,
            )


def review_placement(
    netlist: Netlist, intent: Intent, board: Board, site: Site, size: Point
) -> Iterator[Check]:
    box = site.box(size)
    yards = {each.reference: _yard(netlist, each) for each in board.footprints}
    yield from distances(netlist, intent, board)
    for footprint in board.footprints:
        yield from _opening(netlist, board, footprint, yards, box)
    sides = ([yards[f.reference] for f in board.footprints if f.back == back] for back in (0, 1))
    covered = max(sum(yard.shared(box).area for yard in side) for side in sides) / box.area
    asked = any(site.size)
    yield at_least(
        "coverage", "board covered by parts", 100 * covered, (40, 0 if asked else 25), "%"
    )
    if min(box.size) > mm(30):
        holes = len(netlist.of_kind("mounting_hole"))
        yield at_least("mounting", "mounting holes on a board over 30 mm", holes, (2, 0), "holes")


def _yard(netlist: Netlist, footprint: Footprint) -> Box:
    mouth = mouth_of(netlist.parts[footprint.reference].kind, footprint)
    return solid(footprint, mouth).placed(footprint.at, footprint.angle)


def distances(netlist: Netlist, intent: Intent, board: Board) -> Iterator[Check]:
    placed = {footprint.reference: footprint for footprint in board.footprints}

    def box(pad: Land) -> Box:
        footprint = placed[pad.ref]
        return land.pad_box(footprint.pads[pad.pad]).placed(footprint.at, footprint.angle)

    found = defaultdict(list)
    for tie in intent.ties:
        if tie.reason in _DISTANCES:
            a, b = box(tie.pad), box(tie.to)
            length = a.gap(b) if tie.reason in _BETWEEN_EDGES else math.dist(a.centre, b.centre)
            found[tie.reason].append((length / 1e6, (tie.pad.ref, netlist.name(tie.to))))
    for reason, lengths in found.items():
        what, *limits = _DISTANCES[reason]
        if reason == "decoupling":
            middle = median(length for length, _ in lengths)
            yield at_most("decoupling_median", f"{what}, median", middle, (3, math.inf), "mm")
        longest, subjects = max(lengths)
        yield at_most(reason, f"{what}, worst", longest, (limits[0], limits[1]), "mm", subjects)


def _opening(
    netlist: Netlist, board: Board, footprint: Footprint, yards: dict[str, Box], box: Box
) -> Iterator[Check]:
    """How far a mouth or an antenna is from the edge that it faces, and what is in a plug's way."""
    ref = footprint.reference
    mouth = mouth_of(netlist.parts[ref].kind, footprint)
    if not mouth or footprint.angle % 90:
        return
    side = (mouth.side + round(footprint.angle / 90)) % 4
    body = land.body(footprint)
    face = body.reaching(mouth.side, max(mouth.line, body[mouth.side]))
    face = face.placed(footprint.at, footprint.angle)
    behind = to_mm(max(box[side] - face[side], 0))
    if mouth.kind == "antenna":
        yield at_most("antenna", "antenna behind the edge", behind, (1, 7), "mm", [ref])
        return
    # A USB plug's moulding would meet the board; any other plug only needs its way clear.
    is_usb = "USB" in footprint.name
    limits = (0.5, 0.5) if is_usb else (1, 5)
    yield at_most(
        "connector_edge",
        "connector's mouth behind the edge",
        behind,
        limits,
        "mm",
        [ref],
        "dangerous" if is_usb else "poor",
    )
    way = face.reaching(opposite(side), -face[side]).reaching(side, face[side] + PLUG_TRAVEL)
    blocking = [
        other.reference
        for other in board.footprints
        if other.reference != ref
        and other.back == footprint.back
        and yards[other.reference].grown(-land.COURTYARD_MARGIN).shared(way).area
    ]
    if blocking:
        yield at_most(
            "connector_blocked",
            "parts in a plug's way",
            len(blocking),
            (0, 0),
            "parts",
            [ref, *blocking],
            "dangerous",
        )
