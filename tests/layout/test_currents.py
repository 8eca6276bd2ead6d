"""Which parts carry a current, and the copper that they are given."""

import functools
import math
from dataclasses import replace

import pytest

from drafts import DESIGNS, codes, draft, footprint, with_net
from soldermask.layout import lay_out
from soldermask.layout.box import Box
from soldermask.layout.currents import terminals
from soldermask.layout.netlist import Netlist
from soldermask.layout.plan import Plan
from soldermask.layout.review_copper import review_copper
from soldermask.layout.vias import reinforced
from soldermask.model.board import Track, Via
from soldermask.model.design_file import read_design
from soldermask.model.footprint import Fill, Zone, mm
from soldermask.resolve import resolve


@functools.cache
def replayed(number):
    return resolve(read_design(next((DESIGNS.parent / "replay").glob(f"{number:03}-*"))))[0]


def carriers(number, net, amps):
    shares = terminals(Netlist(replayed(number)), net)
    return {ref for ref, share in shares.items() if share >= amps}


def test_a_shunt_to_ground_carries_the_current_and_its_amplifier_does_not():
    assert carriers(50, "SHUNT_A", 15) == {"Q2", "R4"}
    assert carriers(50, "GND", 15) == {"J1", "R4", "R5", "R6"}


def test_a_controller_does_not_carry_what_its_transistors_do():
    assert carriers(58, "VOUT", 3) == {"R9", "J2"}


@functools.cache
def two_terminals():
    """A buck converter's inductor and output terminal, 40 mm apart, with 3 A between them."""
    layout = lay_out(draft(16), route=False)

    def alone(ref, x):
        part = footprint(layout, ref)
        pad = next(pad for pad in part.pads if pad.net == "+5V")
        plated = replace(footprint(layout, "J2").pads[0], net=pad.net, at=(0, 0))
        return replace(part, at=(mm(x), 0), pads=(plated,))

    parts = alone("L1", 0), alone("J2", 40)
    others = (
        replace(f, pads=tuple(replace(pad, net="") for pad in f.pads))
        for f in layout.board.footprints
        if f.reference not in ("L1", "J2")
    )
    return replace(layout.board, footprints=(*parts, *others), zones=(), vias=(), graphics=())


def current(board):
    plan = Plan(draft(16))
    checks = review_copper(plan.netlist, plan.intent, board, ())
    return next(c for c in checks if c.name == "current" and c.subjects[0] == "+5V")


@pytest.mark.parametrize(
    ("layers", "width", "grade"),
    [
        (["F.Cu"], 0.6, "dangerous"),
        (["F.Cu", "B.Cu"], 0.6, "good"),
        (["F.Cu", "B.Cu"], 0.4, "dangerous"),
    ],
)
def test_copper_in_parallel_is_added_up(layers, width, grade):
    strip = Box(mm(40), mm(width / 2), 0, mm(width / 2)).corners
    zones = (Zone((each,), (strip,), "+5V", fills=(Fill(each, strip),)) for each in layers)
    assert current(replace(two_terminals(), zones=tuple(zones))).grade == grade


def test_a_change_of_layer_gets_a_via_for_each_amp():
    middle = (mm(20), 0)
    tracks = (
        Track("+5V", "F.Cu", (0, 0), middle, mm(1.4)),
        Track("+5V", "B.Cu", middle, (mm(40), 0), mm(1.4)),
    )
    board = replace(two_terminals(), tracks=tracks, vias=(Via("+5V", middle, mm(0.6), mm(0.3)),))
    vias = reinforced(Netlist(draft(16)), board).vias
    assert len(vias) == 3
    assert all(math.dist(via.at, middle) <= mm(2) for via in vias)


def test_a_switch_for_ten_amps_passes():
    circuit = draft(3)
    for net in circuit.nets:
        if net.amps and net.amps > 1:
            circuit = with_net(circuit, net.name, amps=10)
    assert codes(lay_out(circuit)) == set()
