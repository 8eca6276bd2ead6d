"""How KiCad marks up the names of pins."""

import re
from functools import lru_cache

_MARKUP = re.compile(r"[~_^]\{|\}|^~$")


def bare(name: str) -> str:
    """Returns a pin's name without its overbar and subscript marks: `~{RESET}` is `RESET`."""
    return _MARKUP.sub("", name)


def plain(name: str) -> str:
    """Returns a pin's name with a slash for the overbar: `~{RESET}` is `/RESET`."""
    return bare(name.replace("~{", "/")).replace("//", "/")


@lru_cache(maxsize=4096)
def functions(name: str) -> tuple[str, ...]:
    return tuple(filter(None, bare(name).upper().split("/")))
