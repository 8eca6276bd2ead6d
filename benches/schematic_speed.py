"""CPU time to draw each draft's schematic, and that of the largest draft copied ten times.

python benches/schematic_speed.py
"""

import statistics
import time
from dataclasses import replace
from pathlib import Path

from soldermask.export.schematic import drawn
from soldermask.model.circuit import Net, Node
from soldermask.model.design_file import read_design
from soldermask.resolve import resolve

DRAFTS = sorted(Path(__file__).parents[1].glob("suite/designs/*.json"))
COPIES = 10


def seconds(circuit):
    start = time.process_time()
    drawn(circuit)
    return time.process_time() - start


def copied(circuit):
    tags = [f"_{copy}" for copy in range(COPIES)]
    parts = [
        replace(part, request=replace(part.request, ref=part.ref + tag))
        for tag in tags
        for part in circuit.parts
    ]
    nets = [
        Net(net.name + tag, tuple(Node(n.ref + tag, n.pad) for n in net.nodes), net.volts)
        for tag in tags
        for net in circuit.nets
    ]
    return replace(circuit, parts=tuple(parts), nets=tuple(nets))


if __name__ == "__main__":
    circuits = [resolve(read_design(path))[0] for path in DRAFTS]
    times = [seconds(circuit) for circuit in circuits]
    print(f"{len(times)} drafts: median {statistics.median(times):.2f} s, most {max(times):.2f} s")
    largest = max(circuits, key=lambda circuit: len(circuit.parts))
    for circuit in largest, copied(largest):
        print(f"{len(circuit.parts)} parts: {seconds(circuit):.2f} s")
