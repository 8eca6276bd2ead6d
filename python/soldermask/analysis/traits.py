"""Looks up what a part, a pin or a net's name is, in the tables beside this file."""

import re
import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from soldermask.model.circuit import Part

_TEXTS: dict[str, Callable[[Part], str]] = {
    "symbol": lambda part: f"{part.symbol}, {part.description}, {part.keywords}",
    "footprint": lambda part: part.footprint.name,
    "role": lambda part: part.request.role,
    "purpose": lambda part: f"{part.request.search}, {part.request.value}, {part.request.role}",
}


@cache
def table(name: str) -> dict[str, Any]:
    """Returns the contents of `parts.toml`, `pins.toml` or `nets.toml`."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def has_trait(part: Part, trait: str) -> bool:
    """Tells whether a part's symbol, its footprint or the design's words give it a trait."""
    return any(says(where, trait, _TEXTS[where](part)) for where in _sections(trait))


@lru_cache(maxsize=1 << 16)
def says(section: str, trait: str, text: str) -> bool:
    """Tells whether a text matches one row of `parts.toml`."""
    row = table("parts")[section][trait]
    found = re.search(row["match"], text, re.I)
    return bool(found) and not ("unless" in row and re.search(row["unless"], text, re.I))


@cache
def pin_pattern(role: str) -> re.Pattern[str]:
    """Returns the pattern that one whole function of a pin with this role matches, in capitals."""
    return re.compile(table("pins")["roles"][role]["match"])


@cache
def _sections(trait: str) -> list[str]:
    if found := [where for where in _TEXTS if trait in table("parts")[where]]:
        return found
    raise KeyError(trait)
