"""Boards that are placed but not routed, and their measures."""

import math

from soldermask.copper import drc
from soldermask.layout import lay_out
from soldermask.model.geometry import Box


def place(circuit, **options):
    return lay_out(circuit, route=False, **options)


def outline(layout):
    return Box.around(p for g in layout.board.graphics if g.layer == "Edge.Cuts" for p in g.points)


def faults(layout):
    found = (f for f in drc.check(layout.board) if f.code != "drc.unconnected")
    return [f.message for f in (*found, *layout.findings) if f.severity == "error"]


def circle(radius):
    turns = (math.tau * step / 32 for step in range(32))
    return tuple((radius * (1 + math.cos(turn)), radius * (1 + math.sin(turn))) for turn in turns)
