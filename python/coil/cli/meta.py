"""`coil meta`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from coil.cli import shared
from coil.levels import DEFAULT_LEVELS
from coil.meta import DEFAULT_CHECKPOINT
from coil.settings import SearchConfig
from soldermask_base import llm
from soldermask_base.command import command

app = command()

# An evaluation is cheaper than a model's opinion, so a model is asked once and not for a critique.
_TEMPERATURE = 0.7
# Unlike one benchmark, a whole run is long enough to repay starting a process on each core.
_CORES = min(os.cpu_count() or 1, 16)


@app.command()
def main(
    levels_dir: shared.LevelsDir = DEFAULT_LEVELS,
    backend: Annotated[
        str | None,
        typer.Option(
            help="builtin, gemini, anthropic, openai, local or by-hand. "
            "By default the model that is set up, or else builtin."
        ),
    ] = None,
    effort: Annotated[
        llm.Effort | None,
        typer.Option(help="How long the model may think.  [default: SOLDERMASK_EFFORT, or medium]"),
    ] = None,
    iterations: Annotated[int, typer.Option(min=0, help="The most iterations in all.")] = 100,
    patience: Annotated[
        int, typer.Option(min=1, help="Stop after this many with nothing accepted.")
    ] = 20,
    confirm: Annotated[
        int, typer.Option(min=0, max=10_000, help="Test the result on this many new boards.")
    ] = 24,
    checkpoint: Annotated[
        Path, typer.Option(help="Save here, and resume from here.")
    ] = DEFAULT_CHECKPOINT,
    config: shared.Config = "{}",
    budget: shared.Budget = shared.LIMITS.budget,
    timeout: shared.Timeout = shared.SECONDS,
    max_cells: shared.MaxCells = shared.LIMITS.max_cells,
    depth_limit: shared.DepthLimit = shared.LIMITS.depth_limit,
    solver: shared.Solver = None,
    jobs: shared.Jobs = _CORES,
    scheduler: shared.Scheduler = None,
    output: shared.Output = None,
    as_json: shared.Json = False,
) -> None:
    """Look for better search settings, with or without a model.

    \b
    Example:
      coil meta levels/easy --backend builtin --iterations 10
    """
    from coil.bench import meta_report
    from coil.meta.evaluator import Evaluator
    from coil.meta.interfaces import MetaSolverConfig
    from coil.meta.loop import MetaSolver
    from coil.meta.proposers import BackendModel
    from coil.meta.puzzle import CoilSolution
    from coil.meta.systematic import SystematicProposer
    from soldermask_base.executor import executor

    start = CoilSolution(SearchConfig.from_json(config))
    problem = shared.load_problem(levels_dir, solver, budget, timeout, max_cells, depth_limit)
    backend = backend or llm.configured() or SystematicProposer.name
    models = []
    if backend != SystematicProposer.name:
        requests = checkpoint.parent / "requests"
        models.append(BackendModel(llm.backend(backend, folder=requests, effort=effort)))
    settings = MetaSolverConfig(
        iterations, use_pre_critique=False, temperatures=[_TEMPERATURE], patience=patience
    )
    with shared.solver_faults_as_errors(), executor(jobs, scheduler) as pool:
        evaluator = Evaluator(problem, settings, executor=pool)
        proposer = None if models else SystematicProposer()
        loop = MetaSolver(
            problem, start, models, settings, evaluator, proposer=proposer, checkpoint=checkpoint
        )
        typer.echo(f"Ideas come from {loop.proposer.name}; saving to {checkpoint}", err=True)
        with llm.reporting(lambda line: typer.echo(f"  {line}", err=True)):
            report = meta_report(problem, loop, confirm)
    report["usage"] = sum((model.usage for model in models), llm.Usage())
    shared.emit(report, output, as_json=as_json)
