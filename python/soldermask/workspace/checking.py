"""The stages that need no layout: resolving and ERC."""

from dataclasses import replace

from soldermask import erc
from soldermask.model.circuit import Circuit, Dropped
from soldermask.model.design import Design
from soldermask.resolve import Sources, resolve
from soldermask.tools.check import Checked
from soldermask.verdict import Verdict, circuit_verdict
from soldermask.workspace.stages import Stages


def checked(design: Design, sources: Sources) -> Checked:
    """Resolves and checks a design outside any build."""
    stages = Stages(None)
    circuit, verdict = checked_circuit(design, sources, stages)
    return Checked(circuit, replace(verdict, stages=stages.records))


def checked_circuit(design: Design, sources: Sources, stages: Stages) -> tuple[Circuit, Verdict]:
    resolved = stages.run("resolve", lambda: resolve(design, sources=sources))
    if resolved is None:
        lost = tuple(Dropped(net.name, pin) for net in design.nets for pin in net.pins)
        circuit = Circuit(design, (), (), lost)
        return circuit, circuit_verdict(circuit, ())
    circuit, findings = resolved
    if any(finding.code == "resolve.unreachable" for finding in findings):
        stages.record("resolve", "fault", "a parts service could not be reached; try again.")
    findings += stages.run("erc", lambda: erc.check(circuit)) or ()
    return circuit, circuit_verdict(circuit, findings)
