"""A worker process: an empty line when it is ready, then a line of JSON out for each line in."""

import signal
import sys

import orjson

from coil.board import CoilBoard
from coil.search import search
from coil.settings import Limits, SearchConfig


def serve() -> None:
    # Ctrl-C reaches the whole process group; the parent alone acts on it.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _send(b"")
    for line in sys.stdin.buffer:
        board, config, limits = orjson.loads(line)
        _send(orjson.dumps(search(CoilBoard(**board), SearchConfig(**config), Limits(**limits))))


def _send(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve()
