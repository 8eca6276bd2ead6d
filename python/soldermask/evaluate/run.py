"""`evaluate()`: choose the boards, ask the models, build, and save each row as it comes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from soldermask.corpus import Corpus, Frozen
from soldermask.evaluate import asking, folder
from soldermask.evaluate.builder import Builder
from soldermask.evaluate.cases import Notice, chosen, saved_designs
from soldermask.evaluate.identity import code_digest, designs_digest, sources_named
from soldermask.evaluate.jobs import Job
from soldermask.evaluate.results import Results, Settings
from soldermask.evaluate.rows import Row, blank_row
from soldermask.resolve import Sources
from soldermask.verdict import RULE_VERSION
from soldermask.workspace.model_steps import lookups_wanted, steps_wanted
from soldermask_base.errors import InputError
from soldermask_base.executor import cores, executor

REPLAY = "replay"
"""Stands for the backend in a run that asks no model."""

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
    effort: str | None = None,
    n: int | None = None,
    tier: str | None = None,
    designs: Path | str | None = None,
    wire: bool | None = None,
    repair: int | None = None,
    lookups: int | None = None,
    route: bool = True,
    precedent: bool = True,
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
    origins = designs_digest(saved), sources_named(sources), code_digest()
    asks = saved is None or wire or repair > 0
    lookups = lookups_wanted(lookups) if asks else 0
    settings = Settings(wire, repair, route, seed, *origins, precedent, lookups)
    out = folder.default_folder(settings) if out is None else Path(out)
    if designs is not None and Path(designs).resolve().parent.parent == out.resolve():
        raise InputError(f"{designs}: this run would write over them; choose another --out")
    if requests is not None and not 1 <= requests <= asking.MOST_AT_ONCE:
        raise InputError(f"--requests: is {requests}, and must be from 1 to {asking.MOST_AT_ONCE}")
    models = asking.backends_for(backends, out, effort) if asks else {}
    if backends and not models:
        notice("No backend is asked: saved designs are replayed, without --wire or --repair.")
    asked = [
        Job(blank_row(name, case, route=route), seed, sources, case.design)
        for name in models or [REPLAY]
        for case in cases
    ]
    jobs = min(cores(), len(asked)) if jobs is None else jobs
    with executor(jobs, scheduler) as pool, folder.locked(out):
        new = Results(
            rule=RULE_VERSION, settings=settings, corpus_horizon=Corpus().frozen().horizon
        )
        results = folder.resumed(out, new, rebuild=rebuild)
        _check_models(out, results, {name: model.name for name, model in models.items()})
        todo = _unfinished(out, results, asked, notice)
        folder.write_results(out, results := replace(results, complete=False))
        progress(len(asked) - len(todo), len(asked), None)
        batches = asking.revised(todo, models, settings, requests) if models else iter([todo])
        corpus = Frozen(Corpus(), results.corpus_horizon)
        builder = Builder(out, pool, corpus, precedent=precedent, remote=bool(scheduler))
        rows: list[Row] = []
        try:
            for row in chain.from_iterable(map(builder.rows, batches)):
                rows.append(row)
                progress(len(asked) - len(todo) + len(rows), len(asked), row)
        finally:
            results = folder.stored_results(out)
            counted = all(row.status == "scored" for row in results.rows)
            results = replace(results, complete=counted and len(rows) == len(todo))
            folder.write_results(out, results)
    return Evaluation(out, results)


def _check_models(out: Path, results: Results, models: Mapping[str, str]) -> None:
    for row in results.rows:
        if models.get(row.backend, row.model) != row.model:
            raise InputError(
                f"{out}: its rows for {row.backend} are by {row.model}, not {models[row.backend]}"
            )


def _unfinished(out: Path, results: Results, asked: Sequence[Job], notice: Notice) -> list[Job]:
    finished = {row.key for row in results.rows if row.status == "scored"}
    todo = [job for job in asked if job.row.key not in finished]
    if finished:
        notice(f"{out} has {len(finished)} finished board(s), which stay in its results.")
    return todo
