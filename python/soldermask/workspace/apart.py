"""Long work in a process of its own, for a server that must outlive it."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import anyio
from anyio import to_process

from soldermask_base.executor.jobs import JobError, attempt

T = TypeVar("T")


async def run_apart(work: Callable[[], T]) -> T:
    """Cancelling kills the process. If it dies or panics, this raises `JobError`."""
    try:
        done = await to_process.run_sync(partial(attempt, _call, 0, work), cancellable=True)
    except anyio.BrokenWorkerProcess:
        raise JobError("the process doing the work died, perhaps for want of memory") from None
    return done.result()


async def warm_up() -> None:
    """Start a process and load the pipeline, so that the next work need not wait for that."""
    with suppress(JobError, OSError):  # That work will meet the same fault, and report it.
        await run_apart(os.getpid)


def _call(work: Callable[[], T]) -> T:
    # Ctrl-C reaches the whole process group; the server alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return work()
