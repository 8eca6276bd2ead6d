"""From parts dragged on a board to a design that locks them, and what of the board can stay."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from soldermask.copper.outline import outline_box
from soldermask.layout.box import Box, minus, plus
from soldermask.layout.land import courtyard
from soldermask.layout.site import ORIGIN
from soldermask.model.board import Board
from soldermask.model.design import Design, PartRequest, PlaceRequest
from soldermask.model.footprint import Footprint, Point, mm, to_mm
from soldermask.resolve import Sources, resolve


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


def board_to_keep(design: Design, board: Board, sources: Sources) -> Board | None:
    """Less the parts that must find a place: those reshaped, and those that a locked one covers."""
    circuit, _ = resolve(design, sources=sources)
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
        elif old and old.name == part.footprint.name:
            free.append(old)
    staying = (*locked, *(each for each in free if not _is_covered(each, claimed)))
    return _with_only(board, staying) if staying else None


def _with_only(board: Board, footprints: tuple[Footprint, ...]) -> Board:
    """A net that led to where a part no longer is would be left with a detour, so it goes whole."""
    poses = {(f.reference, f.at, f.angle, f.back) for f in footprints}
    gone = (f for f in board.footprints if (f.reference, f.at, f.angle, f.back) not in poses)
    stale = {pad.net for footprint in gone for pad in footprint.pads}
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
