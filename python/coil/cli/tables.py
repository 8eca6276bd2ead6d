"""Reports as tables, for a terminal."""

from typing import Any

import orjson
from rich import box
from rich.console import Console
from rich.table import Table

from coil.compare import EvalResult
from coil.settings import SearchConfig


def show(report: dict[str, Any]) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(_boards(report["evaluations"]))
    console.print(_verdicts(report["evaluations"], None))
    if report.get("confirmation"):
        console.print(_verdicts(report["confirmation"], "On new generated boards"))
    for skipped in report["skipped"]:
        console.print(f"Skipped {skipped['path']}: {skipped['reason']}")
    if "config" in report:
        console.print(f"--config '{orjson.dumps(report['config']).decode()}'", soft_wrap=True)


def _boards(evaluations: list[dict[str, Any]]) -> Table:
    table = Table(title="Nodes to solve", title_justify="left", box=box.SIMPLE_HEAD)
    table.add_column("Board", overflow="fold")
    for number in range(1, len(evaluations) + 1):
        table.add_column(f"Run {number}", justify="right", no_wrap=True)
    for results in zip(*(evaluation["results"] for evaluation in evaluations), strict=True):
        table.add_row(results[0].test_case_id, *map(_outcome, results))
    return table


def _outcome(result: EvalResult) -> str:
    return f"{result.details['nodes']:,}" if result.success else str(result.details["status"])


def _verdicts(evaluations: list[dict[str, Any]], title: str | None) -> Table:
    headings = "Run", "Settings", "Solved", "Score", "Against run 1"
    table = Table(*headings, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    default = SearchConfig().to_dict().items()
    for number, run in enumerate(evaluations, 1):
        changed = [
            f"{name}={str(value).lower() if isinstance(value, bool) else value}"
            for name, value in run["config"].items()
            if (name, value) not in default
        ]
        verdict = ""
        if comparison := run["comparisonToBaseline"]:
            verdict = f"{'Accepted' if comparison[0] else 'Rejected'}. {comparison[1]}"
        solved, score = f"{run['solved']}/{run['cases']}", f"{run['score']:.6f}"
        table.add_row(str(number), " ".join(changed) or "default", solved, score, verdict)
    return table
