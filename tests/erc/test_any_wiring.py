"""Whatever is wired to whatever, the check ends and does not depend on the order of the file."""

import random
from dataclasses import replace

import pytest

from erc_cases import SOUND
from sketch import sketch
from soldermask import erc
from soldermask.resolve import resolve

ROUNDS = 10
VOLTS = (None, None, None, 0.0, 3.3, 5.0, -12.0)


def rewired(circuit, chance):
    """Some pads moved to other nets or to none, and some nets given other figures."""
    nodes = [[] for _ in circuit.nets]
    for index, net in enumerate(circuit.nets):
        for node in net.nodes:
            if (roll := chance.random()) > 0.05:
                nodes[index if roll > 0.25 else chance.randrange(len(nodes))].append(node)
    nets = (
        replace(net, nodes=tuple(kept), volts=chance.choice((net.volts, chance.choice(VOLTS))))
        for net, kept in zip(circuit.nets, nodes, strict=True)
    )
    return replace(circuit, nets=tuple(net for net in nets if net.nodes))


def is_refused(circuit):
    return any(finding.severity == "error" for finding in erc.check(circuit))


@pytest.mark.parametrize("name", SOUND)
def test_a_rewired_circuit_is_judged_the_same_in_any_order(name):
    chance = random.Random(name)
    circuit, _ = resolve(sketch(*SOUND[name]))
    for _ in range(ROUNDS):
        spoiled = rewired(circuit, chance)
        backwards = replace(spoiled, parts=spoiled.parts[::-1], nets=spoiled.nets[::-1])
        assert is_refused(spoiled) == is_refused(backwards)
