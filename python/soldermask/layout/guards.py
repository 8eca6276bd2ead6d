"""What is easily disturbed, and the cost regions that keep tracks away from it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from soldermask.copper.settings import CostRegion
from soldermask.layout.intent import Intent
from soldermask.layout.isolation import domain_outline
from soldermask.layout.netlist import CHIPS, Netlist
from soldermask.layout.placed import Placed
from soldermask.model.board import Board
from soldermask.model.codec import decode, encode
from soldermask.model.footprint import Nm, Point, mm
from soldermask.model.geometry import hull
from soldermask_base._native import copper_review

CRYSTAL_PRICE = 8
INDUCTOR_PRICE = 3
ISOLATION_PRICE = 6
PAIR_PRICE = 3
PAIR_MARGIN = mm(3)
"""A track that has to pass under a pair comes up again within this, and leaves a short slot."""
MARGIN = mm(0.3)

_CLOCK = re.compile(r"(.*[_/])?([SMBP]?CLK|[SMB]CK|XCLK)\d?(_.*)?", re.IGNORECASE)
"""Of a serial bus or a codec. The clocks of I²C and of a debugger are slow or seldom run."""


@dataclass(frozen=True, slots=True)
class Slot:
    """A gap in the ground under a fast signal."""

    net: str
    shores: tuple[Point, Point]
    detour: Nm
    """What it adds to the way of the return current."""


def slots(netlist: Netlist, intent: Intent, board: Board) -> tuple[Slot, ...]:
    if not (netlist.grounds and (fast := fast_nets(netlist, intent))):
        return ()
    return decode(tuple[Slot, ...], copper_review.slots(encode(board), netlist.grounds[0], fast))


def fast_nets(netlist: Netlist, intent: Intent) -> list[str]:
    """USB pairs, and the clocks that run to a chip."""
    clocks = (net for net in netlist.nets if _CLOCK.fullmatch(net) and netlist.on(net, *CHIPS))
    return list(dict.fromkeys((*(net for pair in intent.usb_pairs for net in pair), *clocks)))


def exposed_layers(board: Board, placed: Placed, ref: str) -> tuple[str, ...]:
    """Those that no plane screens from a part."""
    return board.layers if len(board.layers) == 2 else (placed.side(ref),)


def guard_regions(netlist: Netlist, intent: Intent, board: Board) -> Iterator[CostRegion]:
    placed = Placed(board)
    for nets in netlist.isolated_domains():
        ring = domain_outline(netlist, placed, nets, MARGIN)
        yield CostRegion(board.layers, (ring,), ISOLATION_PRICE, tuple(sorted(nets)))
    for pair in intent.usb_pairs if not netlist.planes else ():
        yield from _beneath(netlist, placed, pair, PAIR_MARGIN, PAIR_PRICE)
    prices = {switcher.inductor: INDUCTOR_PRICE for switcher in intent.switchers}
    prices |= {crystal.ref: CRYSTAL_PRICE for crystal in netlist.of_kind("crystal")}
    for ref, price in prices.items():
        ring, exempt = (
            placed.body(ref).grown(MARGIN).corners,
            (*netlist.nets_of[ref], *netlist.grounds),
        )
        yield CostRegion(exposed_layers(board, placed, ref), (ring,), price, exempt)
    for crystal in netlist.of_kind("crystal"):
        legs = filter(netlist.is_signal, netlist.nets_of[crystal.ref])
        yield from _beneath(netlist, placed, legs, MARGIN, CRYSTAL_PRICE)


def _beneath(
    netlist: Netlist, placed: Placed, nets: Iterable[str], margin: Nm, price: int
) -> Iterator[CostRegion]:
    """On the far side from some nets' pads, which is for the ground; it keeps them off vias."""
    pads = [pad for net in nets for pad in netlist.lands[net] if not placed.is_drilled(pad)]
    if len(sides := {placed.side(pad.ref) for pad in pads}) == 1:
        ring = hull([at for pad in pads for at in placed.pad(pad).grown(margin).corners])
        yield CostRegion(tuple({"F.Cu", "B.Cu"} - sides), (ring,), price, tuple(netlist.grounds))
