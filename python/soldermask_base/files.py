"""Bounded reads and atomic writes."""

import glob
import os
from pathlib import Path

import orjson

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


def json_bytes(content: object) -> bytes:
    """JSON as every file and report has it: indented, and with a line end."""
    return orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def pending_path(path: Path) -> Path:
    """A new name under which to write what is to replace `path`."""
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}.pending")


def unfinished(path: Path) -> list[Path]:
    """The writes of `path` that were killed, or are still going."""
    return list(path.parent.glob(f".{glob.escape(path.name)}.*.pending"))


def write_atomic(path: Path, data: bytes) -> None:
    """Replace `path` with `data`, making its folders. A reader sees the old file or the new.

    A file keeps its permissions. A device or a pipe, such as `/dev/stdout`, is only written to.
    """
    if path.is_char_device() or path.is_fifo():
        path.write_bytes(data)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    pending = pending_path(path)
    try:
        with pending.open("xb") as file:
            if path.is_file():
                pending.chmod(path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        pending.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        pending.unlink(missing_ok=True)
