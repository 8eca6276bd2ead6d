"""How every stage reports."""

from dataclasses import dataclass
from typing import Literal

from soldermask.model.footprint import Point

Severity = Literal["error", "warning", "note", "not_checked"]
"""An error is a sure fault, a warning a doubt, a note something assumed or substituted."""


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    """Stable, as `stage.what`: `resolve.unknown_pin`, `erc.one_pin_net`, `drc.clearance`."""
    severity: Severity
    message: str
    """One line that tells a person or a model what is wrong and what to do."""
    subjects: tuple[str, ...] = ()
    """References (`U1`), pins (`U1.VIN`) and net names."""
    place: Point | None = None
    layer: str | None = None
    measured: float | None = None
    required: float | None = None
    unit: str = ""
    """Of `measured` and `required`, such as `mm` or `V`."""
