"""The suite's drafts as circuits, and small changes to them."""

import functools
from dataclasses import replace
from pathlib import Path

from soldermask.model.design import PlaceRequest
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

DESIGNS = Path(__file__).parents[1] / "suite/designs"


@functools.cache
def draft(name):
    """The circuit of the draft that has this name, which says what it is, or this number."""
    [path] = DESIGNS.glob(f"{name:03}-*.json" if isinstance(name, int) else f"???-{name}.json")
    return resolve(read_design(path))[0]


def with_board(circuit, **fields):
    board = replace(circuit.design.board, **fields)
    return replace(circuit, design=replace(circuit.design, board=board))


def with_place(circuit, ref, **fields):
    parts = (
        replace(part, request=replace(part.request, place=PlaceRequest(**fields)))
        if part.ref == ref
        else part
        for part in circuit.parts
    )
    return replace(circuit, parts=tuple(parts))


def with_net(circuit, name, /, **fields):
    nets = (replace(net, **fields) if net.name == name else net for net in circuit.nets)
    return replace(circuit, nets=tuple(nets))


def footprint(layout, ref):
    return next(each for each in layout.board.footprints if each.reference == ref)


def codes(layout, severity="error"):
    return {finding.code for finding in layout.findings if finding.severity == severity}


def measured(layout, name):
    return next(check.measured for check in layout.review if check.name == name)
