"""From a design to a circuit: a real part for each request, and a real pad for each pin."""

from collections import defaultdict
from dataclasses import replace

from soldermask.catalogue.library import embedded
from soldermask.model.circuit import Circuit, Part
from soldermask.model.design import Design
from soldermask.model.finding import Finding
from soldermask.resolve.assemble import assemble
from soldermask.resolve.choice import RefusedError, Remark
from soldermask.resolve.connect import Wiring
from soldermask.resolve.select import select
from soldermask.resolve.wanted import Wanted


def resolve(design: Design, *, sources: None = None) -> tuple[Circuit, tuple[Finding, ...]]:
    library = embedded()
    wired: dict[str, set[str]] = defaultdict(set)
    for net in design.nets:
        for pin in net.pins:
            ref, _, name = pin.partition(".")
            wired[ref].add(name.strip().upper())
    parts: dict[str, Part] = {}
    remarked: dict[Remark, list[str]] = defaultdict(list)
    known: dict[object, tuple[Part | None, tuple[Remark, ...]]] = {}
    for request in design.parts:
        wanted = Wanted(request, frozenset(wired[request.ref]))
        key = (wanted.prefix, request.search, request.value, request.package, wanted.wired)
        if key not in known:
            try:
                choice = select(wanted, library)
                known[key] = assemble(
                    request,
                    choice,
                    library.symbol(choice.symbol),
                    library.footprint(choice.footprint),
                )
            except RefusedError as error:
                known[key] = None, (Remark(error.code, "error", f"'{request.search}': {error}"),)
        part, remarks = known[key]
        if part:
            parts[request.ref] = replace(part, request=request)
        for remark in remarks:
            remarked[remark].append(request.ref)
    findings = [
        Finding(remark.code, remark.severity, f"{', '.join(refs)}: {remark.message}", tuple(refs))
        for remark, refs in remarked.items()
    ]
    wiring = Wiring(design, parts)
    circuit = Circuit(design, tuple(parts.values()), wiring.nets, tuple(wiring.dropped))
    return circuit, (*findings, *wiring.findings)
