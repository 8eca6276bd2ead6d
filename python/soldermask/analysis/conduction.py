"""Walks from net to net, through the parts that pass DC."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import permutations
from typing import TypeVar

from soldermask.analysis.graph import Graph, Net, Part

T = TypeVar("T")
Links = dict[Net, list[Net]]

CONDUCTORS = ("resistor", "potentiometer", "inductor", "ferrite", "fuse", "switch", "buzzer")


def spread(seeds: Iterable[tuple[Net, T]], links: Mapping[Net, list[Net]]) -> dict[Net, T]:
    """Returns each net that links lead to, with the value of the first seed that gets there."""
    reached: dict[Net, T] = {}
    for seed, value in seeds:
        pending = [seed]
        while pending:
            if (net := pending.pop()) not in reached:
                reached[net] = value
                pending += links.get(net, ())
    return reached


def links_among(pairs: Iterable[tuple[Net, Net]], enter: Callable[[Net], bool]) -> Links:
    """Returns the one-way links of `pairs`, less those into a net that may not be entered."""
    links: Links = defaultdict(list)
    for start, far in pairs:
        if enter(far):
            links[start].append(far)
    return links


def groups(graph: Graph, joins: Callable[[Part], bool]) -> dict[Net, Net]:
    """Returns, for each net, the first of the nets that such parts join it to."""
    links: Links = defaultdict(list)
    for part in filter(joins, graph.parts.values()):
        for net in part.nets[1:]:
            links[net].append(part.nets[0])
            links[part.nets[0]].append(net)
    return spread(((net, net) for net in graph.nets.values()), links)


def conduction(part: Part) -> Iterable[tuple[Net, Net]]:
    """Returns the ways that DC can take through a part, each from the higher net to the lower."""
    if part.junctions:
        return part.junctions
    if part.channel:
        return permutations(part.channel[1:], 2)
    if part.kind in CONDUCTORS or part.kind in ("diode", "led") or part.is_link:
        return permutations(part.nets, 2)
    return ()
