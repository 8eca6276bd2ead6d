"""Model values to and from JSON, which is also how they cross into the Rust core."""

from functools import cache
from typing import Any, TypeVar, cast

import orjson
from pydantic import TypeAdapter

T = TypeVar("T")


def encode(value: object) -> bytes:
    return orjson.dumps(value)


def decode(kind: type[T], json: bytes) -> T:
    """Build a `kind`, such as `Board` or `tuple[Finding, ...]`, from its JSON."""
    return cast(T, _adapter(cast(Any, kind)).validate_json(json))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
