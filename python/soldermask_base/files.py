"""Bounded reads and atomic writes."""

import os
from pathlib import Path

from soldermask_base.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, or an `InputError` if it is unreadable or over `limit` bytes."""
    try:
        with path.open("rb") as file:
            # Asking for the whole limit at once would allocate it. A pipe's size reads as 0.
            data = file.read(min(os.fstat(file.fileno()).st_size or limit, limit) + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int) -> str:
    """`read_bytes` as UTF-8, with or without a byte-order mark."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text (byte {error.start}); save it as UTF-8") from None


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, making its folders. A reader sees the old file or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pending = path.with_name(f".{path.name}.{os.urandom(4).hex()}.pending")
    try:
        with pending.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        pending.unlink(missing_ok=True)
