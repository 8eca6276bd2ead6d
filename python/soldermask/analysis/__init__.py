"""What a circuit means, worked out once for every later stage."""

from collections import deque
from functools import cached_property

from soldermask.analysis.loops import Loops
from soldermask.analysis.peaks import Peaks
from soldermask.analysis.supplies import Supplies
from soldermask.model.circuit import Circuit


class Analysis(Supplies):
    @cached_property
    def peaks(self) -> Peaks:
        return Peaks(self)

    @cached_property
    def loops(self) -> Loops:
        return Loops(self)


_recent: deque[Analysis] = deque(maxlen=2)


def analyse(circuit: Circuit) -> Analysis:
    """Returns a circuit's analysis. Each stage of a build that asks is given the same one."""
    found = next((each for each in tuple(_recent) if each.circuit is circuit), None)
    if not found:
        _recent.append(found := Analysis(circuit))
    return found
