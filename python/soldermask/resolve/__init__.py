"""From a design to a circuit: a real part for each request, and a real pad for each pin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from soldermask.model.circuit import Circuit, Part
from soldermask.model.design import Design
from soldermask.model.finding import Finding
from soldermask.resolve.choice import RefusedError, Remark
from soldermask.resolve.connect import Wiring
from soldermask.resolve.finder import Finder
from soldermask.resolve.sources import Sources
from soldermask.resolve.wanted import wants

__all__ = ["Sources", "resolve"]


def resolve(
    design: Design,
    *,
    sources: Sources | None = None,
    excluded: Mapping[str, Iterable[str]] | None = None,
) -> tuple[Circuit, tuple[Finding, ...]]:
    """Every part and connection of `design` is in the circuit, or is the subject of an error.

    `sources` defaults to what the user has set up. `excluded` holds, by reference, the codes of
    palette rows that must not be chosen.
    """
    finder = Finder(sources or Sources.of())
    parts: dict[str, Part] = {}
    remarked: dict[Remark, list[str]] = defaultdict(list)
    for wanted in wants(design, excluded):
        request = wanted.request
        try:
            parts[request.ref], remarks = finder.find(wanted)
        except RefusedError as error:
            remarks = (Remark(error.code, "error", f"'{request.search}': {error}"),)
        for remark in remarks:
            remarked[remark].append(request.ref)
    findings = [
        Finding(remark.code, remark.severity, f"{', '.join(refs)}: {remark.message}", tuple(refs))
        for remark, refs in remarked.items()
    ]
    wiring = Wiring(design, parts)
    circuit = Circuit(design, tuple(parts.values()), wiring.nets, tuple(wiring.dropped))
    return circuit, (*findings, *wiring.findings)
