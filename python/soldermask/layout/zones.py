"""Copper that is planned, not routed: pours, planes, keep-outs and thermal vias."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from soldermask.layout import land
from soldermask.layout.box import Box
from soldermask.layout.isolation import barrier, isolated_domains
from soldermask.layout.netlist import CHIPS, Land, Netlist
from soldermask.layout.site import disc
from soldermask.model.board import Board, Via
from soldermask.model.footprint import Footprint, Keepout, Nm, Pad, Point, Zone, mm

POUR_GAP = mm(0.2)
POURED_AMPS = 2.0
"""A net with this much current gets a pour of its own around its tracks."""
ISOLATION_GAP = mm(1.5)
"""From the pads of an isolated part of the circuit to any pour."""
EXPOSED_PAD = mm(1.4)
"""The shortest side of a pad that is worth thermal vias."""
VIA_PITCH = mm(1.1)
MOST_VIAS_A_SIDE = 4

_NO_COPPER = Keepout(tracks=True, vias=True, pour=True)


def with_zones(netlist: Netlist, board: Board, box: Box) -> Board:
    usual = board.rules.default_class
    vias = tuple(
        Via(net, land.on_board(footprint, at), usual.via_diameter, usual.via_drill)
        for footprint in board.footprints
        for net, at in thermal_vias(netlist, footprint)
    )
    zones = (
        *_whole_layers(netlist, box),
        *_local_pours(netlist, board),
        *_keepouts(netlist, board),
    )
    return replace(board, zones=zones, vias=vias)


def _whole_layers(netlist: Netlist, box: Box) -> Iterator[Zone]:
    outer = [(("F.Cu", "B.Cu"), net, net) for net in netlist.grounds[:1]]
    inner = [((layer,), net, f"{net} plane") for layer, net in netlist.planes.items()]
    for layers, net, name in (*outer, *inner):
        spoke = _spoke(netlist.amps(net))
        yield Zone(layers, (box.corners,), net, name, clearance=POUR_GAP, spoke_width=spoke)


def _spoke(amps: float) -> Nm:
    return mm(min(max(0.4, amps / 5), 1.2))


def _local_pours(netlist: Netlist, board: Board) -> Iterator[Zone]:
    """Around the pads that a heavy current runs between; the smaller pour wins an overlap."""
    placed = {footprint.reference: footprint for footprint in board.footprints}
    pours = []
    for net in netlist.nets:
        amps = netlist.amps(net)
        if amps < POURED_AMPS or [net] == netlist.grounds[:1]:
            continue
        heavy = [ref for ref, share in terminals(netlist, net).items() if share >= POURED_AMPS]
        if len(heavy) > 1:
            pads = [pad for ref in heavy for pad in netlist.nets_of[ref][net]]
            ring = _hull(_pad_corners(placed, pads, mm(0.4 + amps / 8)))
            zone = Zone(
                ("F.Cu",), (ring,), net, net, clearance=POUR_GAP, spoke_width=_spoke(2 * amps)
            )
            pours.append((Box.around(ring).area, replace(zone, connection="thru_hole_thermal")))
    pours.sort(key=lambda pour: -pour[0])
    yield from (replace(zone, priority=1 + rank) for rank, (_, zone) in enumerate(pours))


def terminals(netlist: Netlist, net: str) -> dict[str, float]:
    """The parts that a net's stated current runs through, and how much of it each may take."""
    amps, found = netlist.amps(net), {}
    for ref in dict.fromkeys(pad.ref for pad in netlist.lands[net]):
        part = netlist.parts[ref]
        others = [n for n in netlist.nets_of[ref] if n != net and n not in netlist.grounds]
        passed = max(map(netlist.amps, others), default=0.0)
        outlet = part.kind in ("connector", "battery") and (
            net not in netlist.grounds or not others
        )
        source = any(netlist.pin(pad).type == "power_out" for pad in netlist.nets_of[ref][net])
        if outlet or (source and net not in netlist.grounds):
            # A supply pin among signals feeds a programmer or a sensor, not the main load.
            share = amps if len(others) <= 2 or source or "USB" in part.footprint.name else passed
        else:
            resists = part.kind == "resistor" and (part.ratings.value or 0) > 1
            returns = net in netlist.grounds and part.kind in CHIPS and len(others) > 8
            idle = part.kind in ("capacitor", "polarised_capacitor", "tvs", "zener", "led")
            share = 0.0 if resists or returns or idle else passed
        if share:
            found[ref] = min(share, amps)
    return found


def _hull(points: list[Point]) -> tuple[Point, ...]:
    """Andrew's monotone chain."""

    def half(ordered: list[Point]) -> list[Point]:
        chain: list[Point] = []
        for x, y in ordered:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        return chain[:-1]

    return (*half(sorted(points)), *half(sorted(points, reverse=True)))


def _keepouts(netlist: Netlist, board: Board) -> Iterator[Zone]:
    for footprint in board.footprints:
        ref = footprint.reference
        if netlist.parts[ref].kind == "mounting_hole" and not any(
            map(land.has_copper, footprint.pads)
        ):
            head = disc(footprint.at, min(land.courtyard(footprint)) - land.COURTYARD_MARGIN)
            yield Zone(("F.Cu", "B.Cu"), (head,), name=f"{ref} screw head", keepout=_NO_COPPER)
        elif strip := barrier(netlist, footprint):
            ring = tuple(land.on_board(footprint, corner) for corner in strip.corners)
            yield Zone(("*.Cu",), (ring,), name=f"{ref} isolation", keepout=_NO_COPPER)
    placed = {footprint.reference: footprint for footprint in board.footprints}
    for nets in isolated_domains(netlist):
        ring = _hull(
            _pad_corners(placed, [p for net in nets for p in netlist.lands[net]], ISOLATION_GAP)
        )
        yield Zone(("*.Cu",), (ring,), name=f"{min(nets)} isolation", keepout=Keepout(pour=True))


def _pad_corners(placed: Mapping[str, Footprint], pads: list[Land], margin: Nm) -> list[Point]:
    boxes = (
        land.pad_box(placed[ref].pads[pad]).placed(placed[ref].at, placed[ref].angle)
        for ref, pad in pads
    )
    return [corner for box in boxes for corner in box.grown(margin).corners]


def exposed_pads(netlist: Netlist, footprint: Footprint) -> list[Pad]:
    """The large pads under a chip's middle."""
    if netlist.parts[footprint.reference].kind not in CHIPS or len(footprint.pads) < 6:
        return []
    inside = Box.around(pad.at for pad in land.real_pads(footprint)).grown(-mm(0.3))
    return [
        pad
        for pad in footprint.pads
        if pad.kind == "smd"
        and land.has_copper(pad)
        and min(pad.size) >= EXPOSED_PAD
        and inside.holds(pad.at)
    ]


def thermal_vias(netlist: Netlist, footprint: Footprint) -> list[tuple[str, Point]]:
    """Within the footprint, for grounded exposed pads that have no holes of their own."""
    holed = {pad.number for pad in footprint.pads if pad.drill}
    vias = []
    for pad in exposed_pads(netlist, footprint):
        if pad.net in netlist.grounds[:1] and pad.number not in holed:
            size = Box.around([(0, 0), pad.size]).placed((0, 0), pad.angle).size
            xs, ys = (_spread(pad.at[axis], size[axis]) for axis in (0, 1))
            vias += [(pad.net, (x, y)) for x in xs for y in ys]
    return vias


def _spread(centre: Nm, side: Nm) -> list[Nm]:
    free = side - mm(0.6)
    count = min(1 + free // mm(0.95), MOST_VIAS_A_SIDE)
    pitch = min(VIA_PITCH, free // max(count - 1, 1))
    return [centre + (2 * step - count + 1) * pitch // 2 for step in range(count)]
