"""A model's revised design, with what it has no say over put back."""

from collections.abc import Collection
from dataclasses import replace

from soldermask.draft.form import design_in
from soldermask.model.design import Design, NetRequest, PartRequest, ref_of
from soldermask.wire.ledger import renamed


def revision_in(reply: object, parent: Design, spared: Collection[str]) -> Design:
    """Raises `DesignError`. The parts in `spared` stay as they are, with their connections.

    So do the name, the board, fixed placements and rejected codes. A net keeps its voltage and
    current unless new ones are given, since leaving them out would only blind the checks.
    """
    revised = design_in(reply, name=parent.name, board=None)
    return replace(
        parent,
        description=revised.description or parent.description,
        parts=_parts(revised, parent, spared),
        nets=_nets(revised, parent, spared),
    )


def _parts(revised: Design, parent: Design, spared: Collection[str]) -> tuple[PartRequest, ...]:
    before = {part.ref.casefold(): part for part in parent.parts}
    parts = {}
    for part in revised.parts:
        was = before.get(part.ref.casefold(), part)
        parts[part.ref.casefold()] = replace(part, place=was.place, exclude=was.exclude)
    return tuple((parts | {key: p for key, p in before.items() if p.ref in spared}).values())


def _nets(revised: Design, parent: Design, spared: Collection[str]) -> tuple[NetRequest, ...]:
    before = {net.name: net for net in parent.nets}
    names = renamed(
        {net.name: net.pins for net in parent.nets}, {net.name: net.pins for net in revised.nets}
    )
    nets = []
    for net in revised.nets:
        was = before.pop(names.get(net.name, net.name), NetRequest(net.name, ()))
        pins = [pin for pin in net.pins if ref_of(pin) not in spared or pin in was.pins]
        pins += [pin for pin in was.pins if ref_of(pin) in spared and pin not in pins]
        volts = was.volts if net.volts is None else net.volts
        amps = was.amps if net.amps is None else net.amps
        nets.append(NetRequest(net.name, tuple(pins), volts, amps))
    for was in before.values():
        nets.append(replace(was, pins=tuple(pin for pin in was.pins if ref_of(pin) in spared)))
    return tuple(net for net in nets if net.pins)
