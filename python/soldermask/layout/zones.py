"""Copper that is planned, not routed: pours, planes, keep-outs and thermal vias."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from soldermask.layout import ipc, land
from soldermask.layout.box import Box
from soldermask.layout.currents import DANGEROUS_RISE, HEAVY_AMPS, POURED_AMPS, SWITCHES, terminals
from soldermask.layout.isolation import barrier, isolated_domains
from soldermask.layout.netlist import CHIPS, Land, Netlist
from soldermask.layout.site import disc
from soldermask.model.board import Board, Via
from soldermask.model.footprint import Footprint, Keepout, Nm, Pad, Point, Zone, mm

POUR_GAP = mm(0.2)
APRON = mm(2.5)
"""Room for vias around a pad that feeds a plane."""
WIDEST_MARGIN = mm(4.5)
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
    """Around the pads that a large current runs between. Of two that overlap, the later wins."""
    placed = {footprint.reference: footprint for footprint in board.footprints}

    def around(net: str, margin: Nm) -> tuple[Point, ...]:
        pads = [pad for ref in carriers[net] for pad in netlist.nets_of[ref][net]]
        return _hull(_pad_corners(placed, pads, margin))

    carriers = {
        net: [ref for ref, share in terminals(netlist, net).items() if share >= POURED_AMPS]
        for net in netlist.nets
        if netlist.amps(net) >= POURED_AMPS
    }
    # A heavy net that has a whole layer leaves the room to those that have none.
    heavy = [net for net in carriers if netlist.amps(net) > HEAVY_AMPS]
    spread = {*netlist.grounds[:1], *(net for net in netlist.planes.values() if net in heavy)}
    snug = {
        net: around(net, mm(0.4 + netlist.amps(net) / 8))
        for net in carriers
        if len(carriers[net]) > 1 and net not in spread
    }
    front = sorted(snug, key=lambda net: -Box.around(snug[net]).area)
    back = [net for net in reversed(front) if net in heavy]
    wide = {net: around(net, _reach(netlist.amps(net))) for net in back}
    aprons = [
        (net, layer, _hull(_pad_corners(placed, netlist.nets_of[ref][net], APRON)))
        for net in heavy
        if net in spread
        for ref, share in terminals(netlist, net).items()
        if share > HEAVY_AMPS
        for layer in ("F.Cu", "B.Cu")
    ]
    # A rail's plane is thin, so whatever is left of the outer layers on its way helps it.
    rails = [net for net in heavy if net in spread and net not in netlist.grounds and carriers[net]]
    pours = [
        *((net, layer, around(net, 2 * APRON)) for net in rails for layer in ("F.Cu", "B.Cu")),
        *((net, "F.Cu", wide[net]) for net in reversed(back)),
        *((net, "B.Cu", wide[net]) for net in back if netlist.planes),
        *aprons,
        *((net, "F.Cu", snug[net]) for net in front),
        *((net, "B.Cu", snug[net]) for net in back),
    ]
    for rank, (net, layer, ring) in enumerate(pours, 1):
        zone = Zone((layer,), (ring,), net, net, priority=rank, clearance=POUR_GAP)
        spoke = _spoke(2 * netlist.amps(net))
        yield replace(zone, connection="thru_hole_thermal", spoke_width=spoke)


def _reach(amps: float) -> Nm:
    """How far beyond its pads a heavy pour spreads where no other needs the room."""
    return min(ipc.track_width(amps, DANGEROUS_RISE), WIDEST_MARGIN)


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
    """Within the footprint, for grounded exposed pads and power tabs with no holes."""
    holed = {pad.number for pad in footprint.pads if pad.drill}
    vias = []
    grounded = [pad for pad in exposed_pads(netlist, footprint) if pad.net in netlist.grounds[:1]]
    for pad in (*grounded, *_power_tabs(netlist, footprint)):
        if pad.number not in holed:
            size = Box.around([(0, 0), pad.size]).placed((0, 0), pad.angle).size
            xs, ys = (_spread(pad.at[axis], size[axis]) for axis in (0, 1))
            vias += [(pad.net, (x, y)) for x in xs for y in ys]
    return vias


def _power_tabs(netlist: Netlist, footprint: Footprint) -> list[Pad]:
    """A transistor's largest pad, if its current needs more than one layer."""
    if netlist.parts[footprint.reference].kind not in SWITCHES:
        return []
    tab = max(filter(land.has_copper, footprint.pads), key=lambda pad: min(pad.size))
    is_heavy = tab.net and netlist.amps(tab.net) > HEAVY_AMPS
    return [tab] if is_heavy and tab.kind == "smd" and min(tab.size) >= EXPOSED_PAD else []


def _spread(centre: Nm, side: Nm) -> list[Nm]:
    free = side - mm(0.6)
    count = min(1 + free // mm(0.95), MOST_VIAS_A_SIDE)
    pitch = min(VIA_PITCH, free // max(count - 1, 1))
    return [centre + (2 * step - count + 1) * pitch // 2 for step in range(count)]
