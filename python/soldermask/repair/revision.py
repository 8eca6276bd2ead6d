"""One round's working design, with what a repair has no say over put back after each patch."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from soldermask.model.design import Design, NetRequest, PartRequest, ref_of
from soldermask.repair.brief import faults
from soldermask.resolve import Sources
from soldermask.tools.check import Check, Checked
from soldermask.tools.lookups import Working
from soldermask.tools.patch import patch_schema
from soldermask.tools.shown import unreachable
from soldermask.wire.ledger import renamed

REPAIR_SCHEMA = patch_schema(leave_out=("board",))


class Repairing(Working):
    """The board stays as it is, and so does each part that an outage hit, with its connections.

    A place stays too, unless it is not among the user's and the fixed places do not fit.
    """

    def __init__(
        self, lineage: Sequence[Checked], users: Collection[str], check: Check, sources: Sources
    ) -> None:
        super().__init__(lineage[-1], check, sources)
        self._lineage, self._users = lineage, users

    def allowed(self, design: Design) -> Design:
        best = self._lineage[-1]
        spared = unreachable(best.verdict.findings)
        held = self._users if best.clashes else {p.ref for p in best.design.parts if p.place}
        return replace(
            design,
            board=best.design.board,
            parts=_parts(design, best.design, spared, held),
            nets=with_figures(_nets(design, best.design, spared), best.design),
        )

    def movable(self, design: Design) -> set[str]:
        return super().movable(design) - set(self._users)

    def faults(self, checked: Checked) -> list[str]:
        return faults([*self._lineage, checked])


def with_figures(nets: Sequence[NetRequest], earlier: Design) -> tuple[NetRequest, ...]:
    """Gives a net that was renamed or written anew the voltage and current that it had.

    Leaving them out would only blind the checks.
    """
    before, names = {net.name: net for net in earlier.nets}, _old_names(nets, earlier)
    pairs = ((net, before.get(names.get(net.name, net.name), net)) for net in nets)
    return tuple(
        replace(
            net,
            volts=was.volts if net.volts is None else net.volts,
            amps=was.amps if net.amps is None else net.amps,
        )
        for net, was in pairs
    )


def _old_names(nets: Sequence[NetRequest], earlier: Design) -> dict[str, str]:
    return renamed({net.name: net.pins for net in earlier.nets}, {n.name: n.pins for n in nets})


def _parts(
    revised: Design, parent: Design, spared: Collection[str], held: Collection[str]
) -> tuple[PartRequest, ...]:
    before = {part.ref.casefold(): part for part in parent.parts}
    parts = {}
    for part in revised.parts:
        was = before.get(part.ref.casefold(), part)
        parts[part.ref.casefold()] = replace(part, place=was.place) if was.ref in held else part
    return tuple((parts | {key: p for key, p in before.items() if p.ref in spared}).values())


def _nets(revised: Design, parent: Design, spared: Collection[str]) -> list[NetRequest]:
    before, names = {net.name: net for net in parent.nets}, _old_names(revised.nets, parent)
    nets = []
    for net in revised.nets:
        was = before.pop(names.get(net.name, net.name), NetRequest(net.name, ()))
        pins = [pin for pin in net.pins if ref_of(pin) not in spared or pin in was.pins]
        pins += [pin for pin in was.pins if ref_of(pin) in spared and pin not in pins]
        nets.append(replace(net, pins=tuple(pins)))
    for was in before.values():
        nets.append(replace(was, pins=tuple(pin for pin in was.pins if ref_of(pin) in spared)))
    return [net for net in nets if net.pins]
