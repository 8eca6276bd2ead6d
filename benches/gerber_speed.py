"""The Gerber and Excellon reader beside libgerbv, on the same files in one run.

    python benches/gerber_speed.py FILE_OR_FOLDER...

Each figure is the best CPU time from a path to parsed objects, with the two readers taking turns.
Exits 1 if a target is missed.
"""

import ctypes
import ctypes.util
import os
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from soldermask import gerber
from soldermask_base import _native

LARGE_BYTES = 500_000
LARGE_TARGET_MB_PER_S = 200
TARGET_RATIO = 5
ROUNDS = 15
BYTES_A_ROUND = 200_000

CORPUS = Path(__file__).parents[2] / "shared/gerber/files"
TIMED = [
    "kicad/v9-ecc83/ecc83-pp_v2-F_Mask.gts",
    "kicad/simple-x2/simple_2layer-F_Cu.gbr",
    "easyeda/microspora-pro/Gerber_TopLayer.GTL",
    "allegro/minnowmax/MinnowMax_lyr1_GAF.art",
    "kicad/olinuxino/A64-OlinuXino_Rev_G-F_Cu.gbr",
    "altium/limesdr/LimeSDR-QPCIe_1v2.GBL",
    "kicad/olinuxino/A64-OlinuXino_Rev_G-PTH.drl",
    "altium/limesdr/LimeSDR-QPCIe_1v2-RoundHoles.TXT",
]

libgerbv = ctypes.CDLL(ctypes.util.find_library("gerbv"))
libgerbv.gerbv_create_project.restype = ctypes.c_void_p


@contextmanager
def stderr_discarded():
    """libgerbv warns about every X2 attribute."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as sink:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept, 2)
            os.close(kept)


def theirs(path):
    project = ctypes.c_void_p(libgerbv.gerbv_create_project())
    name = os.fsencode(path)
    start = time.process_time()
    libgerbv.gerbv_open_layer_from_filename(project, name)
    seconds = time.process_time() - start
    libgerbv.gerbv_destroy_project(project)
    return seconds


def ours(path):
    start = time.process_time()
    image = gerber.read(path)
    seconds = time.process_time() - start
    del image
    return seconds


def main(arguments):
    assert not _native.DEBUG_BUILD, "time a release build"
    paths = [CORPUS / name for name in TIMED] if not arguments else []
    for path in map(Path, arguments):
        paths += [path / name for name in gerber.read_all(path)] if path.is_dir() else [path]
    missed = False
    print(f"{'file':44} {'kB':>6} {'ours MB/s':>10} {'libgerbv':>9} {'ratio':>6}")
    for path in paths:
        size = path.stat().st_size
        calls = range(min(max(BYTES_A_ROUND // size, 2), 50))
        with stderr_discarded():
            rounds = [
                [min(reader(path) for _ in calls) for reader in (ours, theirs)]
                for _ in range(ROUNDS)
            ]
        fast, slow = (size / 1e6 / min(times) for times in zip(*rounds, strict=True))
        short = fast < TARGET_RATIO * slow or (size > LARGE_BYTES and fast < LARGE_TARGET_MB_PER_S)
        missed |= short
        figures = f"{size / 1e3:6.1f} {fast:10.0f} {slow:9.1f} {fast / slow:6.1f}"
        print(f"{path.name[-44:]:44} {figures}{'  missed' if short else ''}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
