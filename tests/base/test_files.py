"""Atomic writes."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from soldermask_base.files import write_atomic

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions and pipes")


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "board.kicad_pcb"
    path.touch(0o600)
    write_atomic(path, b"new")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    with ThreadPoolExecutor() as threads:
        received = threads.submit(path.read_bytes)
        write_atomic(path, b"report")
    assert (received.result(), path.is_fifo()) == (b"report", True)
