"""What a circuit has several of is laid out alike."""

from dataclasses import replace
from itertools import pairwise

import pytest

from drafts import draft, footprint
from soldermask.layout import lay_out
from soldermask.model.geometry import minus, on_board


def steps(layout, refs):
    """From each part's pads to the same pads of the next."""
    parts = [footprint(layout, ref) for ref in refs]
    pads = [sorted(on_board(part, pad.at) for pad in part.pads) for part in parts]
    return {minus(b, a) for one, other in pairwise(pads) for a, b in zip(one, other, strict=True)}


def is_one_step_in_a_line(found):
    xs, ys = zip(*found, strict=True)
    spread = max(max(xs) - min(xs), max(ys) - min(ys))
    return spread <= 2000 and min(abs(xs[0]), abs(ys[0])) <= 1000


@pytest.mark.parametrize("seed", range(3))
def test_channels_stand_in_one_line_in_order_and_alike(seed):
    layout = lay_out(draft("opto-isolated-inputs"), route=False, seed=seed)
    sets = [[f"{letter}{first + n}" for n in range(4)] for letter, first in (("U", 1), ("R", 1))]
    assert is_one_step_in_a_line(steps(layout, sets[0]) | steps(layout, sets[1]))


def test_their_references_are_lettered_alike():
    layout = lay_out(draft("opto-isolated-inputs"), route=False)
    parts = [footprint(layout, f"U{n}") for n in range(1, 5)]
    inked = [text for part in parts for text in part.texts if text.layer == "F.SilkS"]
    assert len(inked) == 4
    assert len({(text.at, text.angle) for text in inked}) == 1


def test_a_resistor_wired_the_other_way_round_is_turned_to_match():
    circuit = draft("opto-isolated-inputs")
    other = {"1": "2", "2": "1"}

    def swapped(net):
        nodes = (replace(n, pad=other[n.pad]) if n.ref == "R2" else n for n in net.nodes)
        return replace(net, nodes=tuple(nodes))

    straight = lay_out(circuit, route=False)
    crossed = lay_out(replace(circuit, nets=tuple(map(swapped, circuit.nets))), route=False)
    for layout, turn in ((straight, 0), (crossed, 180)):
        assert (footprint(layout, "R2").angle - footprint(layout, "R1").angle) % 360 == turn


def test_like_terminals_share_an_edge():
    layout = lay_out(draft("drv8833-motor-driver"), route=False)
    assert is_one_step_in_a_line(steps(layout, ["J2", "J3"]))
