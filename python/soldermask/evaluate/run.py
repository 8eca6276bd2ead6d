"""`evaluate()`: choose the boards, ask the models, build, and save each row as it comes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from soldermask.evaluate import asking, folder
from soldermask.evaluate.cases import Notice, chosen, saved_designs
from soldermask.evaluate.jobs import Built, Job, build, faulted
from soldermask.evaluate.report import build_path
from soldermask.evaluate.results import Results, Settings
from soldermask.evaluate.rows import Row, blank_row
from soldermask.model.codec import encode
from soldermask.model.design import Design
from soldermask.model.design_file import design_json
from soldermask.repair import History
from soldermask.resolve import Sources
from soldermask.verdict import RULE_VERSION
from soldermask.workspace.folder import write_folder
from soldermask.workspace.model_steps import steps_wanted
from soldermask_base import _native
from soldermask_base.errors import InputError
from soldermask_base.executor import Executor, executor
from soldermask_base.files import write_atomic

REPLAY = "replay"
"""Stands for the backend in a run that asks no model."""
_DIGEST_CHARACTERS = 12

Progress = Callable[[int, int, Row | None], None]
"""Takes the boards finished, the boards asked for, and the latest row if there is one."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    folder: Path
    results: Results


def evaluate(
    out: Path | str | None = None,
    *,
    backends: Sequence[str] = (),
    n: int | None = None,
    tier: str | None = None,
    designs: Path | str | None = None,
    wire: bool | None = None,
    repair: int | None = None,
    route: bool = True,
    seed: int = 0,
    sources: Sources | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    requests: int | None = None,
    rebuild: bool = False,
    notice: Notice = lambda _: None,
    progress: Progress = lambda *_: None,
) -> Evaluation:
    """Runs the suite into `out`, or goes on with the run there. The options are the command's."""
    saved = None if designs is None else saved_designs(Path(designs), notice)
    cases = chosen(n, tier, saved, notice)
    wire, repair = steps_wanted(drafting=saved is None, wire=wire, repair=repair)
    sources = sources or Sources.of()
    settings = Settings(wire, repair, route, seed, _digest(saved), _named(sources), _release())
    out = folder.default_folder(settings) if out is None else Path(out)
    if designs is not None and Path(designs).resolve().parent.parent == out.resolve():
        raise InputError(f"{designs}: this run would write over them; choose another --out")
    if requests is not None and not 1 <= requests <= asking.MOST_AT_ONCE:
        raise InputError(f"--requests: is {requests}, and must be from 1 to {asking.MOST_AT_ONCE}")
    models = asking.backends_for(backends, out) if saved is None or wire or repair else {}
    if backends and not models:
        notice("No backend is asked: saved designs are replayed, without --wire or --repair.")
    asked = [
        Job(blank_row(name, case, route=route), case.design, seed, sources)
        for name in models or [REPLAY]
        for case in cases
    ]
    jobs = min(os.cpu_count() or 1, len(asked)) if jobs is None else jobs
    with executor(jobs, scheduler) as pool, folder.locked(out):
        new = Results(rule=RULE_VERSION, settings=settings)
        results = folder.resumed(out, new, rebuild=rebuild)
        _check_models(out, results, {name: model.name for name, model in models.items()})
        todo = _unfinished(out, results, asked, notice)
        folder.write_results(out, results := replace(results, complete=False))
        progress(len(asked) - len(todo), len(asked), None)
        batches = asking.revised(todo, models, settings, requests) if models else iter([todo])
        rows: list[Row] = []
        try:
            for row in _finished(out, batches, pool):
                rows.append(row)
                progress(len(asked) - len(todo) + len(rows), len(asked), row)
        finally:
            results = folder.with_rows(results, *rows)
            counted = all(row.status == "scored" for row in results.rows)
            results = replace(results, complete=counted and len(rows) == len(todo))
            folder.write_results(out, results)
    return Evaluation(out, results)


def _check_models(out: Path, results: Results, models: Mapping[str, str]) -> None:
    for row in results.rows:
        if models.get(row.backend, row.model) != row.model:
            raise InputError(
                f"{out}: its rows for {row.backend} are by {row.model}, not this model"
            )


def _unfinished(out: Path, results: Results, asked: Sequence[Job], notice: Notice) -> list[Job]:
    finished = {row.key for row in results.rows if row.status == "scored"}
    todo = [job for job in asked if job.row.key not in finished]
    if finished:
        notice(f"{out} has {len(finished)} finished board(s), which stay in its results.")
    return todo


def _finished(out: Path, batches: Iterable[list[Job]], pool: Executor) -> Iterator[Row]:
    """Each job's row, once it and the job's files are on disk."""
    for batch in batches:
        yield from (_saved(out, job, Built(job.row)) for job in batch if job.design is None)
        designed = [job for job in batch if job.design is not None]
        with closing(pool.run(build, designed)) as builds:
            for done in builds:
                job = designed[done.index]
                built = Built(faulted(job.row, done.error)) if done.error else done.result()
                yield _saved(out, job, built)


def _saved(out: Path, job: Job, built: Built) -> Row:
    row = built.row
    designs = {"designs": job.design}
    if isinstance(job.design, History):
        designs = {"designs": job.design.kept, "drafts": job.design.draft}
    for kind, design in designs.items():
        if isinstance(design, Design):
            write_atomic(out / row.backend / kind / f"{row.stem}.json", design_json(design))
    if built.design:
        write_folder(out / build_path(row), built.design, built.files, force=True)
    folder.save_row(out, row)
    return row


def _digest(designs: Mapping[int, Design] | None) -> str | None:
    if designs is None:
        return None
    return sha256(encode(list(designs.items()))).hexdigest()[:_DIGEST_CHARACTERS]


def _named(sources: Sources) -> str:
    others = [path.name for path in (*sources.libraries, sources.table, sources.lock) if path]
    return ", ".join(["embedded", *others, *["online"] * sources.online])


def _release() -> str:
    """Rows that other code built must not pass for this code's, even within one version."""
    package = Path(__file__).parents[1]
    paths = (path for path in package.rglob("*.*") if path.suffix != ".pyc" and path.is_file())
    digest = sha256()
    for path in (*sorted(paths), Path(_native.__file__)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:_DIGEST_CHARACTERS]
