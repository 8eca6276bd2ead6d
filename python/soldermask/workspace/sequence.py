"""`realise()`: draft, repair, resolve, check, lay out, export, read back, stamp the verdict."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from soldermask.copper import freerouting
from soldermask.copper.outline import outline_box
from soldermask.copper.settings import Router
from soldermask.corpus import Corpus, Entry, Frozen, entry_of
from soldermask.draft import DraftError
from soldermask.export import fab_files, project_files, report_page
from soldermask.export.ahead import start_drawing
from soldermask.export.readback import read_back
from soldermask.export.schematic.page import Page
from soldermask.kicad.read import read_board
from soldermask.layout import Layout, lay_out
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design
from soldermask.model.design_file import DesignError, design_json, read_design
from soldermask.model.design_rules import faults_in
from soldermask.model.footprint import to_mm
from soldermask.model.precedent import Precedent
from soldermask.repair import FILE_NAME as HISTORY
from soldermask.repair import History, history_json
from soldermask.resolve import Sources, lock
from soldermask.verdict import (
    StageName,
    Start,
    Verdict,
    board_shortfalls,
    passes,
    verdict_json,
)
from soldermask.verdict.asked import departures
from soldermask.workspace import model_steps
from soldermask.workspace.checking import checked_circuit
from soldermask.workspace.folder import DESIGN, VERDICT, check_folder, write_folder
from soldermask.workspace.stages import Progress, Stages
from soldermask_base.llm import Backend

REPORT = "report.html"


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

    @property
    def passed(self) -> bool:
        return passes(self.verdict)


def realise(
    design: Design | History | Path | str | None = None,
    output: Path | str | None = None,
    *,
    prompt: str | None = None,
    wire: bool | None = None,
    repair: int | None = None,
    backend: Backend | str | None = None,
    label: str = "",
    route: bool = True,
    router: Router = "soldermask",
    seed: int = 0,
    sources: Sources | None = None,
    keep: Board | Path | str | None = None,
    precedent: Precedent | bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> Build:
    """Build a prompt, a design or a design file, and write it to `output` if one is given.

    A prompt is drafted by `backend`, then by default takes the wiring turn and two rounds of
    repair. A design takes neither unless asked, and a `prompt` beside it tells the model what it
    is for. `label` starts the name of each request. A `History` is a design that `consult` has
    already taken through those steps.

    Bad input raises `InputError`, and nothing is written. Whatever else goes wrong is in the
    verdict. `progress` is called with each stage's name as it starts. Unless `sources` names a
    lock, the parts pinned in `output`, or else beside the design file, are used again. `keep` is a
    KiCad board whose outline, placement and sound tracks are to stand.

    A build with an `output` joins the corpus, and one of its placements starts from the nearest
    passed board there. `precedent` forbids that, or gives the board to start from.
    """
    history: History | None = None
    if isinstance(design, History):
        history, design = design, design.kept
    if isinstance(design, str) and prompt is None and model_steps.is_prompt(design):
        design, prompt = None, design
    sources = _with_lock(sources or Sources.of(), output, design)
    design = None if design is None else _valid(design)
    plan = model_steps.plan(
        drafting=design is None,
        prompt=prompt,
        wire=wire,
        repair=repair,
        backend=backend,
        label=label,
        output=None if output is None else Path(output),
    )
    earlier = read_board(Path(keep)) if isinstance(keep, Path | str) else keep
    if output is not None:
        # The edits to a board that is kept from this very folder are set aside, not refused.
        force = force or (
            isinstance(keep, Path | str) and Path(keep).resolve().parent == Path(output).resolve()
        )
        check_folder(Path(output), design, force=force)
    if route and router == "freerouting":
        freerouting.command()

    corpus = None if output is None else Corpus().frozen()
    if plan:
        try:
            history = model_steps.consult(plan, design, sources, progress)
        except DraftError as error:
            if corpus:
                corpus.add(Entry(plan.prompt, (str(error),)))
            raise
        # The folder was found fit above. A hand-edited design.json that was revised is set aside.
        design, force = history.kept, force or history.kept != design
    assert design is not None

    stages = Stages(progress)
    circuit, verdict = checked_circuit(design, sources, stages)
    verdict = replace(_against_prompt(verdict, circuit, prompt, history), route=route, seed=seed)
    start = None if earlier else _precedent(precedent, corpus, circuit)
    lay = partial(lay_out, router=router, seed=seed, keep=earlier, precedent=start)
    drawing = start_drawing(circuit)
    layout = _layout(circuit, stages, route, lay)
    board = layout.board if layout else None
    verdict = _with_layout(verdict, layout, start)
    verdict, files = _exported(circuit, board, drawing, verdict, stages)
    if circuit.parts:
        files[lock.FILE_NAME] = lock.lock_json(circuit, verdict.findings)
    elif sources.lock:  # A build that found nothing must not cost the parts already pinned.
        files[lock.FILE_NAME] = sources.lock.read_bytes()
    if history:
        files[HISTORY] = history_json(history)

    kept = () if output is None else write_folder(Path(output), design, files, force=force)
    if corpus:
        corpus.add(entry_of(history.prompt if history else prompt or "", circuit, board, verdict))
    return Build(circuit, board, verdict, files, stages.seconds, sources.lock, kept, history)


def _valid(design: Design | Path | str) -> Design:
    if not isinstance(design, Design):
        return read_design(design)
    if faults := faults_in(design):
        raise DesignError(design.name, faults)
    return design


def _with_lock(
    sources: Sources, output: Path | str | None, design: Design | Path | str | None
) -> Sources:
    folders = [] if output is None else [Path(output)]
    folders += [Path(design).parent] if isinstance(design, Path | str) else []
    locks = (path for folder in folders if (path := folder / lock.FILE_NAME).is_file())
    return replace(sources, lock=sources.lock or next(locks, None))


def _against_prompt(
    verdict: Verdict, circuit: Circuit, prompt: str | None, history: History | None
) -> Verdict:
    """With what a model changed, and where the board departs from its prompt or description."""
    draft = history.draft if history else None
    asked = (history and history.prompt) or prompt or (draft or circuit.design).description
    verdict = history.stamped(verdict) if history else verdict
    return replace(verdict, findings=departures(asked, circuit, draft) + verdict.findings)


def _precedent(wish: Precedent | bool, corpus: Frozen | None, circuit: Circuit) -> Precedent | None:
    if isinstance(wish, Precedent):
        return wish
    return corpus.nearest(circuit) if wish and corpus else None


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
