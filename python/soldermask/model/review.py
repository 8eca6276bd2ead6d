"""One line of a layout review."""

from dataclasses import dataclass
from typing import Literal

Grade = Literal["good", "fair", "poor", "dangerous"]
"""A poor check is also a warning, and a dangerous one an error."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    """Stable, such as `decoupling` or `track_width`."""
    what: str
    grade: Grade
    measured: float
    limit: float
    """The bound of what is good."""
    unit: str
    subjects: tuple[str, ...] = ()
