"""The review of a routed board's copper: current, voltage, heat and the sensitive nets."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass

from soldermask.layout import ipc, land
from soldermask.layout.intent import Intent
from soldermask.layout.isolation import barrier
from soldermask.layout.netlist import Netlist
from soldermask.layout.review import at_least, at_most
from soldermask.layout.rules import MAINS_VOLTS, switches_a_load
from soldermask.layout.zones import exposed_pads, terminals
from soldermask.model.board import Board
from soldermask.model.codec import decode, encode
from soldermask.model.finding import Finding
from soldermask.model.footprint import Nm, Point, mm, to_mm
from soldermask.model.review import Check
from soldermask_base._native import placer

DANGEROUS_RISE = 20
DRILL_AN_AMP = mm(0.3)
LOW_VOLTS = 30
"""Up to this, IPC-2221 asks for less than any fab's narrowest gap."""


@dataclass(frozen=True, slots=True)
class _Bottleneck:
    width: Nm
    terminal: int
    at: Point


def review_copper(
    netlist: Netlist, intent: Intent, board: Board, unrouted: Container[str]
) -> Iterator[Check]:
    yield from _currents(netlist, board, unrouted)
    yield from _power_vias(netlist, board)
    yield from _thermal_vias(netlist, board)
    lengths: dict[str, float] = defaultdict(float)
    for track in board.tracks:
        lengths[track.net] += math.dist(track.start, track.end) / 1e6
    vias = Counter(via.net for via in board.vias)
    for pair in intent.usb_pairs:
        skew = abs(lengths[pair[0]] - lengths[pair[1]])
        yield at_most("usb_skew", "USB tracks' difference in length", skew, (1.25, 50), "mm", pair)
        most = max(vias[net] for net in pair)
        yield at_most("usb_vias", "vias on one USB track", most, (2, math.inf), "vias", pair)
    for crystal in netlist.of_kind("crystal"):
        count = sum(vias[net] for net in netlist.nets_of[crystal.ref] if netlist.is_signal(net))
        yield at_most(
            "crystal_vias",
            "vias on a crystal's tracks",
            count,
            (0, math.inf),
            "vias",
            [crystal.ref],
        )


def _currents(netlist: Netlist, board: Board, unrouted: Container[str]) -> Iterator[Check]:
    """For each current that a net's parts may take, the narrowest copper between those parts."""
    index = {footprint.reference: n for n, footprint in enumerate(board.footprints)}
    flows = [
        (net, amps, [index[ref] for ref, share in shares.items() if share >= amps])
        for net in netlist.nets
        if netlist.amps(net) and net not in unrouted and (shares := terminals(netlist, net))
        for amps in sorted(set(shares.values()))
        if ipc.track_width(amps, DANGEROUS_RISE) > board.rules.min_track_width
    ]
    flows = [flow for flow in flows if len(flow[2]) > 1]
    loads = [
        {"net": net, "terminals": parts, "width": ipc.track_width(amps, DANGEROUS_RISE)}
        for net, amps, parts in flows
    ]
    if not loads:
        return
    found = decode(tuple[_Bottleneck | None, ...], placer.bottlenecks(encode(board), encode(loads)))
    for (net, amps, _), neck in zip(flows, found, strict=True):
        least = round(to_mm(ipc.track_width(amps, DANGEROUS_RISE)), 3)
        if neck:
            subjects = [net, board.footprints[neck.terminal].reference]
            what = f"narrowest copper for {amps:g} A, at a {DANGEROUS_RISE} °C rise"
            yield at_least(
                "current", what, to_mm(neck.width), (least, least), "mm", subjects, "dangerous"
            )
        else:
            what = f"copper for {amps:g} A at a {DANGEROUS_RISE} °C rise, at least"
            yield at_least("current", what, least, (least, least), "mm", [net])


def _power_vias(netlist: Netlist, board: Board) -> Iterator[Check]:
    """Taken together, since which of a net's vias its current takes is not worked out."""
    carried: dict[str, float] = defaultdict(float)
    for via in board.vias:
        carried[via.net] += via.drill / DRILL_AN_AMP
    for net, amps in carried.items():
        if (wanted := netlist.amps(net)) > 1:
            what = "current that a net's vias can carry"
            yield at_least("power_vias", what, amps, (wanted, wanted / 2), "A", [net])


def _thermal_vias(netlist: Netlist, board: Board) -> Iterator[Check]:
    for footprint in board.footprints:
        pads = [pad for pad in exposed_pads(netlist, footprint) if pad.net in netlist.grounds]
        if pads:
            box = land.pads_box(pads).placed(footprint.at, footprint.angle)
            holes = [land.on_board(footprint, pad.at) for pad in footprint.pads if pad.drill]
            holes += [via.at for via in board.vias]
            count = sum(map(box.holds, holes))
            yield at_least(
                "exposed_pad",
                "vias in an exposed pad",
                count,
                (4, 1),
                "vias",
                [footprint.reference],
            )


def review_voltages(netlist: Netlist, board: Board) -> Iterator[Check]:
    """The rule check holds the copper to each class's gap, so it is the class that is judged."""
    for net in netlist.nets.values():
        if net.volts and abs(net.volts) > LOW_VOLTS:
            gap = board.rules.net_classes.get(net.name, board.rules.default_class).clearance
            limits = to_mm(ipc.bare_gap(net.volts)), to_mm(ipc.coated_gap(net.volts))
            what = f"gap around {net.volts:g} V"
            yield at_least("voltage_gap", what, to_mm(gap), limits, "mm", [net.name], "dangerous")


def unrated(netlist: Netlist, board: Board) -> Iterator[Finding]:
    """Safety isolation takes creepage distances and a standard, and we check neither."""
    if nets := tuple(n.name for n in netlist.nets.values() if abs(n.volts or 0) >= MAINS_VOLTS):
        message = (
            f"mains and high voltage are unsupported: have an engineer lay out {', '.join(nets)}"
        )
        yield Finding("drc.high_voltage", "error", message, nets)
    if nets := tuple(
        n for n in netlist.nets if switches_a_load(netlist, n) and not netlist.nets[n].volts
    ):
        message = (
            "relay contacts have no stated voltage and are spaced for low voltage, not for mains"
        )
        yield Finding("review.relay_contacts", "warning", message, nets)
    if refs := tuple(f.reference for f in board.footprints if barrier(netlist, f)):
        message = (
            f"there is no copper under {', '.join(refs)}, but the two sides' tracks may run at"
            " signal clearance: safety isolation is unsupported"
        )
        yield Finding("review.isolation", "warning", message, refs)
