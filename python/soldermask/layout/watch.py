"""How a layout tells a build which stage it is in."""

from collections.abc import Callable
from typing import TypeVar

from soldermask.verdict import StageName

T = TypeVar("T")


class Watch:
    """Records nothing, and lets every crash through. A build's `Stages` does the opposite."""

    def enter(self, name: StageName) -> None:
        """Says that the work from here on belongs to a stage."""

    def run(self, name: StageName, work: Callable[[], T]) -> T | None:
        """Returns what `work` returns, or None if it crashed and the crash was recorded."""
        return work()
