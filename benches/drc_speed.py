"""CPU time of reading and checking boards, beside `kicad-cli pcb drc` if that is installed.

python benches/drc_speed.py BOARD.kicad_pcb...
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from soldermask.kicad.read import board_texts
from soldermask_base._native import DEBUG_BUILD, rule_check


def process(*command):
    """The CPU seconds of a whole process."""
    before = os.times()
    subprocess.run(command, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def native(texts):
    start = time.process_time()
    rule_check.check_texts(*texts)
    return time.process_time() - start


if __name__ == "__main__":
    assert not DEBUG_BUILD
    print("| board | MB | read and check, s | `soldermask drc`, s | `kicad-cli`, s |")
    print("|---|--:|--:|--:|--:|")
    for board in map(Path, sys.argv[1:]):
        times = [min(native(board_texts(board)) for _ in range(3))]
        command = sys.executable, "-m", "soldermask", "drc", board
        times.append(min(process(*command) for _ in range(3)))
        if shutil.which("kicad-cli"):
            with tempfile.TemporaryDirectory() as folder:
                report = Path(folder, "report")
                times.append(process("kicad-cli", "pcb", "drc", "-o", report, board))
        figures = " | ".join(f"{seconds:.3f}" for seconds in times)
        print(f"| {board.stem} | {board.stat().st_size / 1e6:.1f} | {figures} |", flush=True)
