"""Runs stages one at a time, and records how each ended and how long it took."""

import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar, get_args

from soldermask.verdict import Stage, StageName, Status
from soldermask_base.errors import InputError

T = TypeVar("T")
Progress = Callable[[StageName | Literal["draft", "revise", "wire", "repair"]], None]
DOING = {
    "draft": "Drafting the circuit",
    "revise": "Revising the circuit",
    "wire": "Wiring the real parts",
    "repair": "Repairing",
    "resolve": "Finding the parts",
    "erc": "Checking the circuit",
    "place": "Placing",
    "route": "Placing, routing and checking the copper",
    "export": "Making the files",
    "read_back": "Reading the fabrication files back",
}
"""Each stage that `Progress` is told of, in order, as it is put to a person."""


class Stages:
    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._records = {name: Stage(name, "skipped") for name in get_args(StageName)}
        self.seconds: dict[StageName, float] = {}

    @property
    def records(self) -> tuple[Stage, ...]:
        return tuple(self._records.values())

    def record(self, name: StageName, status: Status, detail: str = "") -> None:
        self._records[name] = Stage(name, status, detail)

    def run(self, name: StageName, work: Callable[[], T]) -> T | None:
        """What `work` returns, or None if it crashed. Bad input and Ctrl-C still raise."""
        if self._progress and name not in self.seconds:
            self._progress(name)
        started = time.perf_counter()
        try:
            result = work()
        except BaseException as error:
            if not _is_fault(error):
                raise
            self.record(name, "fault", _describe(error))
            return None
        finally:
            self.seconds[name] = self.seconds.get(name, 0.0) + time.perf_counter() - started
        if self._records[name].status == "skipped":
            self.record(name, "ran")
        return result


def _is_fault(error: BaseException) -> bool:
    # A Rust panic is no Exception, and PyO3 gives no way to import its class.
    panic = type(error).__name__ == "PanicException"
    return panic or (isinstance(error, Exception) and not isinstance(error, InputError))


def _describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"soldermask crashed ({type(error).__name__}: {error}, at {place}); please report it."
