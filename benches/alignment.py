"""How tidy boards are: `python benches/alignment.py BOARD.kicad_pcb[.xz] ...`.

Of the small two-pad parts that have another within 2.5 mm, this gives the share that lie the same
way as such a neighbour and on one line with it.
"""

import lzma
import sys
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from soldermask.kicad.read import read_board
from soldermask.model.footprint import mm
from soldermask.model.geometry import pads_box

LARGEST, NEAR, IN_LINE = mm(5), mm(2.5), mm(0.03)
FEWEST = 6
"""A board with fewer such parts is left out."""


def lines_up(a, b):
    same_way = (a.size[0] > a.size[1]) == (b.size[0] > b.size[1])
    return same_way and any(abs(p - q) < IN_LINE for p, q in zip(a.centre, b.centre, strict=True))


def aligned(board):
    """For each small part with a neighbour, whether it lines up with one."""
    boxes = [pads_box(f.pads).placed(f.at, f.angle) for f in board.footprints if len(f.pads) == 2]
    boxes = [box for box in boxes if max(box.size) < LARGEST]
    near = ((a, [b for b in boxes if b is not a and a.gap(b) < NEAR]) for a in boxes)
    return [any(lines_up(a, b) for b in others) for a, others in near if others]


def opened(path):
    if path.suffix != ".xz":
        return read_board(path)
    with TemporaryDirectory() as folder:
        plain = Path(folder, path.stem)
        plain.write_bytes(lzma.decompress(path.read_bytes()))
        return read_board(plain)


if __name__ == "__main__":
    boards = [aligned(opened(Path(name))) for name in sys.argv[1:]]
    shares = [sum(parts) / len(parts) for parts in boards if len(parts) >= FEWEST]
    print(f"{len(shares)} boards; quartiles", *(f"{share:.0%}" for share in quantiles(shares)))
