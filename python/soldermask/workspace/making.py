"""Takes one design through the stages, in memory: resolve, check, lay out, export, read back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from soldermask.copper.outline import outline_box
from soldermask.copper.settings import Router
from soldermask.corpus import Frozen
from soldermask.export import fab_files, project_files, report_page
from soldermask.export.ahead import start_drawing
from soldermask.export.readback import read_back
from soldermask.export.schematic.page import Page
from soldermask.layout import Layout, lay_out
from soldermask.layout.revise import Earlier, lay_out_on
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design
from soldermask.model.design_file import design_json
from soldermask.model.finding import Finding
from soldermask.model.footprint import to_mm
from soldermask.model.precedent import Precedent
from soldermask.repair import FILE_NAME as HISTORY
from soldermask.repair import History, history_json
from soldermask.resolve import Sources, lock
from soldermask.verdict import StageName, Start, Verdict, board_shortfalls, passes, verdict_json
from soldermask.workspace.checking import checked_circuit
from soldermask.workspace.folder import DESIGN, VERDICT
from soldermask.workspace.stages import Progress, Stages

REPORT = "report.html"
Remarks = Callable[[Circuit, Board | None], Iterable[Finding]]
"""Tells where a circuit and its board depart from what the user asked for or drew."""


@dataclass(frozen=True, slots=True)
class Build:
    circuit: Circuit
    board: Board | None
    """None if no part resolved, or if layout crashed."""
    verdict: Verdict
    files: Mapping[str, bytes] = field(repr=False)
    """By path below the output folder."""
    seconds: Mapping[StageName, float]
    lock: Path | None = None
    """The earlier build's parts that were offered to this one."""
    edits_kept: tuple[Path, ...] = ()
    """Where `force` moved the files that had been edited by hand."""
    history: History | None = None
    """What a model did, if one was asked. The design that was kept is `circuit.design`."""
    replaced: Path | None = None
    """Where the folder's earlier build is kept, if a prompt drafted another in its place."""

    @property
    def passed(self) -> bool:
        return passes(self.verdict)


@dataclass(frozen=True, slots=True)
class Options:
    route: bool = True
    router: Router = "soldermask"
    seed: int = 0
    start: Earlier | Board | Precedent | Frozen | None = None
    """A build to revise, a board to keep, or a precedent or the corpus to find one in."""


def make(
    design: Design,
    sources: Sources,
    options: Options,
    remarks: Remarks,
    history: History | None = None,
    progress: Progress | None = None,
) -> Build:
    """Builds a design, and writes nothing."""
    stages = Stages(progress)
    circuit, verdict = checked_circuit(design, sources, stages)
    verdict = history.stamped(verdict) if history else verdict
    start = options.start.nearest(circuit) if isinstance(options.start, Frozen) else options.start
    precedent = start if isinstance(start, Precedent) else None
    lay: Callable[..., Layout]
    if isinstance(start, Earlier):
        lay = partial(lay_out_on, earlier=start, router=options.router, seed=options.seed)
    else:
        keep = start if isinstance(start, Board) else None
        lay = partial(
            lay_out, router=options.router, seed=options.seed, keep=keep, precedent=precedent
        )
    drawing = start_drawing(circuit)
    layout = _layout(circuit, stages, options.route, lay)
    board = layout.board if layout else None
    findings = (*remarks(circuit, board), *verdict.findings)
    verdict = replace(verdict, route=options.route, seed=options.seed, findings=findings)
    verdict, files = _exported(
        circuit, board, drawing, _with_layout(verdict, layout, precedent), stages
    )
    if circuit.parts:
        files[lock.FILE_NAME] = lock.lock_json(circuit, verdict.findings)
    elif sources.lock:  # A build that found nothing must not cost the parts already pinned.
        files[lock.FILE_NAME] = sources.lock.read_bytes()
    if history:
        files[HISTORY] = history_json(history)
    return Build(circuit, board, verdict, files, stages.seconds, sources.lock, (), history)


def _layout(
    circuit: Circuit, stages: Stages, route: bool, lay: Callable[..., Layout]
) -> Layout | None:
    if not circuit.parts:
        return None
    layout = stages.run("route", lambda: lay(circuit)) if route else None
    if layout is None:
        # If routing crashed, a placed board can still be finished by hand.
        return stages.run("place", lambda: lay(circuit, route=False))
    stages.record("place", "ran")
    if layout.status is None:
        stages.record("route", "skipped", "the parts could not all be placed.")
        return layout
    stages.record("drc", "ran")
    if layout.status == "time_limit":
        stages.record("route", "out_of_budget", "the router reached its time limit.")
    return layout


def _with_layout(verdict: Verdict, layout: Layout | None, start: Precedent | None) -> Verdict:
    if layout is None:
        return verdict
    _, (width, height) = outline_box(layout.board)
    return replace(
        verdict,
        routed=layout.routed,
        unrouted_nets=layout.unrouted,
        router=layout.router,
        route_attempts=layout.route_attempts,
        p_clean=layout.p_clean,
        precedent=Start.of(start, kept=layout.from_precedent) if start else None,
        size_mm=(round(to_mm(width), 3), round(to_mm(height), 3)),
        fabs=layout.fabs,
        review=layout.review,
        findings=verdict.findings + layout.findings,
    )


def _exported(
    circuit: Circuit,
    board: Board | None,
    drawing: Callable[[], Page],
    verdict: Verdict,
    stages: Stages,
) -> tuple[Verdict, dict[str, bytes]]:
    """The final verdict and every file. Those for the fab are among them only on a pass."""
    files = stages.run("export", lambda: board and project_files(circuit, board, drawing())) or {}
    verdict = replace(verdict, stages=stages.records)
    package: dict[str, bytes] = {}
    if board and verdict.route and not board_shortfalls(verdict):
        package = stages.run("export", lambda: fab_files(circuit, board)) or {}
        found = stages.run("read_back", lambda: read_back(package, board)) if package else None
        if found is not None:
            readable = all(finding.severity != "error" for finding in found)
            verdict = replace(verdict, fab_readable=readable, findings=verdict.findings + found)
        verdict = replace(verdict, stages=stages.records)
    page = stages.run("export", lambda: report_page(circuit, board, verdict, files))
    verdict = replace(verdict, stages=stages.records)
    if page:
        files[REPORT] = page
    if passes(verdict):
        files |= package
    return verdict, files | {DESIGN: design_json(circuit.design), VERDICT: verdict_json(verdict)}
