"""Runs stages one at a time, and records how each ended and how long it took."""

import time
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar, get_args

from soldermask.layout.watch import Watch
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
    "route": "Routing",
    "drc": "Checking the copper",
    "export": "Making the files",
    "read_back": "Reading the fabrication files back",
}
"""Each stage that `Progress` is told of, in order, as it is put to a person."""


class Stages(Watch):
    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress
        self._records = {name: Stage(name, "skipped") for name in get_args(StageName)}
        self.seconds: dict[StageName, float] = {}
        self._current: StageName | None = None
        self._since = 0.0

    @property
    def records(self) -> tuple[Stage, ...]:
        return tuple(self._records.values())

    def record(self, name: StageName, status: Status, detail: str = "") -> None:
        self._records[name] = Stage(name, status, detail)

    def enter(self, name: StageName | None) -> None:
        """Ends the stage that is running, which then counts as run, and starts another."""
        now = time.perf_counter()
        if last := self._current:
            self.seconds[last] += now - self._since
            if self._records[last].status == "skipped":
                self.record(last, "ran")
        self._current, self._since = name, now
        if name and name not in self.seconds:
            self.seconds[name] = 0.0
            if self._progress:
                self._progress(name)

    def run(self, name: StageName, work: Callable[[], T]) -> T | None:
        """Returns what `work` returns, or None if it crashed. Bad input and Ctrl-C still raise.

        A crash is the fault of the stage that `work` had last entered.
        """
        outer = self._current
        self.enter(name)
        try:
            return work()
        except BaseException as error:
            if not _is_fault(error):
                raise
            self.record(self._current or name, "fault", _describe(error))
            return None
        finally:
            self.enter(outer)


def _is_fault(error: BaseException) -> bool:
    # A Rust panic is no Exception, and PyO3 gives no way to import its class.
    panic = type(error).__name__ == "PanicException"
    return panic or (isinstance(error, Exception) and not isinstance(error, InputError))


def _describe(error: BaseException) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{Path(frame.filename).name}:{frame.lineno}"
    return f"soldermask crashed ({type(error).__name__}: {error}, at {place}); please report it."
