"""One board's build. It may run on another machine, so all that it needs and makes is carried."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from soldermask import workspace
from soldermask.evaluate.rows import Row, with_build
from soldermask.model.design import Design
from soldermask.repair import History
from soldermask.resolve import Sources


@dataclass(frozen=True, slots=True)
class Job:
    row: Row
    """As far as it is known before the build."""
    design: Design | History | None
    """None if a model was to draft it and has not."""
    seed: int
    sources: Sources


@dataclass(frozen=True, slots=True)
class Built:
    row: Row
    design: Design | None = None
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)


def build(job: Job) -> Built:
    started = time.perf_counter()
    made = workspace.realise(job.design, route=job.row.route, seed=job.seed, sources=job.sources)
    seconds = round(job.row.model_seconds + time.perf_counter() - started, 3)
    row = with_build(replace(job.row, seconds=seconds), made)
    return Built(row, made.circuit.design, made.files)


def faulted(row: Row, error: BaseException) -> Row:
    return replace(row, status="harness_fault", detail=f"{type(error).__name__}: {error}")
