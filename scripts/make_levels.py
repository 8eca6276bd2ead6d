"""Write `levels/` from the table in `coil.levels`; with `--choose`, find that table's hard seeds.

A hard level is the first seed of its size on which the default search needs as many nodes as for
one of the twelve hard boards of ernop's coil-levels, and at most twice as many unless it is the
hardest of its size. Those boards are more open than ours, so ours must be larger to be as hard.
"""

import sys
from itertools import count
from pathlib import Path

from coil import CoilBoard, Limits, SearchConfig, evaluate, generate
from coil.levels import shipped_boards
from coil.settings import START_ORDERS
from soldermask_base.files import write_atomic

REFERENCE_NODES = {
    19: (25_462, 31_006),
    28: (176_113, 208_208, 678_046, 734_404),
    34: (1_180_694, 1_339_157, 2_570_832),
    44: (4_318_369, 16_352_406),
    56: (31_522_688,),
}
AN_HOUR_MS = 3_600_000


def is_hard_from_every_side(board: CoilBoard, nodes: int) -> bool:
    """Otherwise the board is hard only because its start comes late in the default order."""
    limits = Limits(min(nodes // 2, Limits().budget), AN_HOUR_MS)
    configs = (SearchConfig(starts=order) for order in START_ORDERS)
    return not any(evaluate(board, config, limits)["solved"] for config in configs)


def choose(side: int, wanted: list[int]) -> None:
    seeds = count()
    while wanted:
        seed = next(seeds)
        board = generate(side, side, seed).board
        found = evaluate(board, None, Limits(2 * wanted[-1], AN_HOUR_MS))
        matched = [nodes for nodes in wanted if nodes <= found["nodes"] <= 2 * nodes]
        if matched and is_hard_from_every_side(board, matched[-1]):
            wanted.remove(matched[-1])
            print(f"({side}, {seed}),  # {found['nodes']:,} nodes", flush=True)


if __name__ == "__main__":
    if sys.argv[1:] == ["--choose"]:
        for side, nodes in REFERENCE_NODES.items():
            choose(side, list(nodes))
    else:
        for path, board in shipped_boards().items():
            write_atomic(Path(__file__).parents[1] / path, f"{board.text}\n".encode())
