"""`coil bench`."""

from typing import Annotated

import typer

from coil.cli import shared
from coil.levels import DEFAULT_LEVELS
from coil.settings import SearchConfig
from soldermask_base.command import command

app = command()


@app.command()
def main(
    levels_dir: shared.LevelsDir = DEFAULT_LEVELS,
    compare: Annotated[
        bool, typer.Option("--compare", help="Also try three other orderings.")
    ] = False,
    config: shared.Config = "{}",
    budget: shared.Budget = shared.LIMITS.budget,
    timeout: shared.Timeout = shared.SECONDS,
    max_cells: shared.MaxCells = shared.LIMITS.max_cells,
    depth_limit: shared.DepthLimit = shared.LIMITS.depth_limit,
    solver: shared.Solver = None,
    jobs: shared.Jobs = 1,
    scheduler: shared.Scheduler = None,
    output: shared.Output = None,
    as_json: shared.Json = False,
) -> None:
    """Score search settings on a folder of boards.

    \b
    Example:
      coil bench levels/hard --config '{"cover":true}' --compare
    """
    from coil.bench import bench_report
    from coil.meta.evaluator import Evaluator
    from soldermask_base.executor import executor

    settings = SearchConfig.from_json(config)
    problem = shared.load_problem(levels_dir, solver, budget, timeout, max_cells, depth_limit)
    with shared.solver_faults_as_errors(), executor(jobs, scheduler) as pool:
        report = bench_report(problem, Evaluator(problem, executor=pool), settings, compare=compare)
    shared.emit(report, output, as_json=as_json)
