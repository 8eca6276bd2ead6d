"""What an order of assembled boards costs, as far as prices are known."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from soldermask.export.bom import BomLine
from soldermask.export.fabs import Fees, Profile
from soldermask.model.board import Board
from soldermask_base.files import json_bytes

FORMAT_VERSION = 1
BOARDS = 5
"""The smallest order that the fabs take."""


@dataclass(frozen=True, slots=True)
class Cost:
    fab: str
    boards: int
    items_usd: Mapping[str, float]
    known_usd: float
    """The sum of the items: a floor, since it leaves out `unpriced` and `not_included`."""
    unpriced: tuple[str, ...]
    """The references of parts with no known price."""
    not_included: tuple[str, ...]
    price_dates: tuple[str, ...]


def order_cost(lines: Sequence[BomLine], board: Board, fab: Profile, boards: int = BOARDS) -> Cost:
    parts = [part for line in lines for part in line.parts]
    items = {"Parts": boards * sum(part.offer.price_usd or 0 for part in parts)}
    omitted = ["the bare boards", "shipping and tax", "spare parts and minimum quantities"]
    if fab.fees is None:
        omitted.append("assembly")
    else:
        items |= _fees(lines, fab.fees, boards)
        references = {part.ref for part in parts}
        if len({land.back for land in board.footprints if land.reference in references}) > 1:
            omitted.append("the surcharge for parts on both sides")
        if not all(part.offer.tier for part in parts):
            omitted.append("loading fees for parts of unknown tier")
    items = {name: round(usd, 2) for name, usd in items.items() if usd}
    return Cost(
        fab.title,
        boards,
        items,
        round(sum(items.values()), 2),
        tuple(part.ref for part in parts if part.offer.price_usd is None),
        tuple(omitted),
        tuple(sorted({part.offer.price_date for part in parts} - {""})),
    )


def _fees(lines: Sequence[BomLine], fees: Fees, boards: int) -> dict[str, float]:
    surface = through = 0
    for line in lines:
        on_surface, in_holes = _joints(line)
        surface += on_surface * len(line.parts) * boards
        through += in_holes * len(line.parts) * boards
    extended = {line.part.offer.lcsc for line in lines if line.part.offer.tier == "extended"}
    return {
        "Setup": fees.setup * bool(lines),
        "Stencil": fees.stencil * bool(surface),
        "Surface-mount joints": fees.surface_joint * surface,
        "Hand soldering": fees.hand_soldering * bool(through),
        "Through-hole joints": fees.through_hole_joint * through,
        "Loading extended parts": fees.extended_part * len(extended),
    }


def _joints(line: BomLine) -> tuple[int, int]:
    """One part's joints on the surface and in holes. The vias in an exposed pad are no joints."""
    pads = [pad for pad in line.part.footprint.pads if pad.number]
    surface = {(pad.number, pad.at) for pad in pads if pad.kind == "smd"}
    landed = {number for number, _ in surface}
    return len(surface), sum(pad.kind == "thru_hole" and pad.number not in landed for pad in pads)


def cost_json(cost: Cost) -> bytes:
    return json_bytes({"version": FORMAT_VERSION, **asdict(cost)})
