"""From parts dragged on a board to a design that locks them, and what of the board can stay."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from soldermask.copper.outline import outline_box
from soldermask.layout import lay_out
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design, PartRequest, PlaceRequest
from soldermask.model.footprint import Footprint, Point, mm, to_mm
from soldermask.model.geometry import ORIGIN, Box, courtyard, minus, plus


@dataclass(frozen=True, slots=True)
class Move:
    x_mm: float
    y_mm: float
    """Of the footprint's origin, on KiCad's sheet."""
    angle: float


def with_moves(
    design: Design, board: Board, moves: Mapping[str, Move | None], *, sized: bool
) -> Design:
    """With `sized`, a lock also states the board's size, lest the outline shift around it."""
    backs = {footprint.reference for footprint in board.footprints if footprint.back}
    corner = _corner(design, board)

    def moved(part: PartRequest) -> PartRequest:
        if part.ref not in moves:
            return part
        side = PlaceRequest(side="back") if part.ref in backs else None
        if (move := moves[part.ref]) is None:
            return replace(part, place=side)
        x, y = map(to_mm, minus((mm(move.x_mm), mm(move.y_mm)), corner))
        place = replace(side or PlaceRequest(), x_mm=x, y_mm=y, angle=move.angle % 360)
        return replace(part, place=place)

    request = design.board
    if sized and any(moves.values()) and not request.outline_mm:
        width, height = map(to_mm, outline_box(board)[1])
        request = replace(request, width_mm=width, height_mm=height)
    return replace(design, parts=tuple(map(moved, design.parts)), board=request)


def board_to_keep(circuit: Circuit, earlier: Design, board: Board) -> Board | None:
    """The board of `earlier`, less the parts that must find a place.

    Those are the reshaped ones, those asked to stand otherwise, and those that a locked one covers.
    """
    design, edges = circuit.design, {p.ref: p.place.edge for p in earlier.parts if p.place}
    before = {footprint.reference: footprint for footprint in board.footprints}
    corner = _corner(design, board)
    locked, free, claimed = [], [], []
    for part in circuit.parts:
        old, place = before.get(part.ref), part.request.place
        if place and place.x_mm is not None and place.y_mm is not None and old:
            at = plus(corner, (mm(place.x_mm), mm(place.y_mm)))
            angle = old.angle if place.angle is None else place.angle
            locked.append(replace(old, at=at, angle=angle, back=place.side == "back"))
            if (at, angle, part.footprint.name) != (old.at, old.angle, old.name):
                shape = old if old.name == part.footprint.name else part.footprint
                claimed.append((courtyard(shape).placed(at, angle), old.back))
        elif old and old.name == part.footprint.name and _suits(old, place, edges.get(part.ref)):
            free.append(old)
    staying = (*locked, *(each for each in free if not _is_covered(each, claimed)))
    return _with_only(board, staying, _rerated(circuit, earlier, board)) if staying else None


def has_room(circuit: Circuit, keep: Board, seed: int) -> bool:
    """Whether the parts that are not on the kept board find a place on it."""
    if len(keep.footprints) == len(circuit.parts):
        return True
    findings = lay_out(circuit, route=False, seed=seed, keep=keep).findings
    return all(finding.code != "layout.no_room" for finding in findings)


def _suits(old: Footprint, place: PlaceRequest | None, edge: str | None) -> bool:
    """`edge` is the one that `old` was asked to stand on."""
    place = place or PlaceRequest()
    turned = place.angle is not None and (place.angle - old.angle) % 360 != 0
    flipped = place.side == ("front" if old.back else "back")
    return not (turned or flipped) and place.edge in (None, edge)


def _rerated(circuit: Circuit, earlier: Design, board: Board) -> set[str]:
    """The board's names for the nets whose volts or amps changed, and so their widths and gaps."""
    was = {net.name: (net.volts, net.amps) for net in earlier.nets}
    changed = {n.name for n in circuit.design.nets if was.get(n.name) != (n.volts, n.amps)}
    nodes = {(n.ref, n.pad) for net in circuit.nets if net.name in changed for n in net.nodes}
    pads = ((f.reference, pad) for f in board.footprints for pad in f.pads)
    return {pad.net for ref, pad in pads if (ref, pad.number) in nodes}


def _with_only(board: Board, footprints: tuple[Footprint, ...], stale: set[str]) -> Board:
    """A net that led to where a part no longer is would be left with a detour, so it goes whole."""
    poses = {(f.reference, f.at, f.angle, f.back) for f in footprints}
    gone = (f for f in board.footprints if (f.reference, f.at, f.angle, f.back) not in poses)
    stale = stale | {pad.net for footprint in gone for pad in footprint.pads}
    return replace(
        board,
        footprints=footprints,
        tracks=tuple(track for track in board.tracks if track.net not in stale),
        vias=tuple(via for via in board.vias if via.net not in stale),
    )


def _corner(design: Design, board: Board) -> Point:
    return ORIGIN if design.board.outline_mm else outline_box(board)[0]


def _is_covered(footprint: Footprint, claimed: list[tuple[Box, bool]]) -> bool:
    own = courtyard(footprint).placed(footprint.at, footprint.angle)
    return any(own.shared(box).area for box, back in claimed if back == footprint.back)
