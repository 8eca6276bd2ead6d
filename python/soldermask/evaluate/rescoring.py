"""A stored run, read again under today's rule. Nothing is built."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from soldermask.evaluate.folder import (
    BEFORE_RESCORE,
    SUMMARY,
    locked,
    stored_results,
    write_results,
)
from soldermask.evaluate.results import RESULTS, Move, Rescored, Results, read_results
from soldermask.evaluate.rows import judged
from soldermask.evaluate.summary import summarise
from soldermask.verdict import RULE_VERSION
from soldermask_base.files import write_atomic


def rescore(folder: Path | str) -> Results:
    """Rewrites the run's files. Those first reported stay beside them, through every rescore."""
    folder = Path(folder)
    read_results(folder / RESULTS)
    with locked(folder):
        stored = stored_results(folder)
        for name in (RESULTS, SUMMARY):
            kept = folder / f"{name}{BEFORE_RESCORE}"
            if (folder / name).exists() and not kept.exists():
                write_atomic(kept, (folder / name).read_bytes())
        first = read_results(folder / f"{RESULTS}{BEFORE_RESCORE}")
        reported = {row.key: row.passed for row in (*stored.rows, *first.rows)}
        rows = tuple(map(judged, stored.rows))
        record = Rescored(
            when=datetime.now(UTC).isoformat(timespec="seconds"),
            rule=RULE_VERSION,
            was={name: each["pass@1"] for name, each in summarise(first)["backends"].items()},
            moved=tuple(
                Move(row.backend, row.index, row.name, reported[row.key], row.passed)
                for row in rows
                if row.passed != reported[row.key]
            ),
        )
        results = replace(stored, rule=RULE_VERSION, rescored=record, rows=rows)
        write_results(folder, results)
    return results
