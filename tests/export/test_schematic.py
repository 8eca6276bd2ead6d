"""The schematic, as KiCad reads it: the same nets as the circuit, and parity with the board."""

import json
import random
import subprocess
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

import judges
from soldermask.analysis import analyse
from soldermask.catalogue.library import embedded
from soldermask.export import project_files
from soldermask.export.schematic import drawn
from soldermask.export.schematic.block import Label, Supply
from soldermask.export.schematic.plane import DOWN, UP, around
from soldermask.kicad.read import parse
from soldermask.model.circuit import Circuit, Net, Node, Part, Pin
from soldermask.model.design import Design, NetRequest, PartRequest
from soldermask.model.design_file import read_design
from soldermask.model.footprint import Footprint, Pad, mm
from soldermask.resolve import resolve

DRAFTS = {path.name[:3]: path for path in sorted(Path(__file__).parents[2].glob("suite/replay/*"))}
QUICK = ["013", "029"]
EVERY = [pytest.param(n, marks=() if n in QUICK else pytest.mark.slow) for n in DRAFTS]


@cache
def draft(number):
    return resolve(read_design(DRAFTS[number]))[0]


def circuit_of(parts, nets):
    requests = tuple(PartRequest(ref, search) for ref, search in parts.items())
    wiring = tuple(NetRequest(name, tuple(pins.split())) for name, pins in nets.items())
    circuit = resolve(Design("test", requests, wiring))[0]
    assert (len(circuit.parts), circuit.dropped) == (len(parts), ())
    return circuit


@pytest.fixture
def judged(sampler, saved):
    """KiCad's nets, parity items and ERC errors, with the footprints set down far apart."""

    def judged(circuit):
        footprints = tuple(
            replace(footprint, at=(mm(60 * (index % 12)), mm(60 * (index // 12))))
            for index, footprint in enumerate(analyse(circuit).footprints.values())
        )
        bare = replace(
            sampler, footprints=footprints, graphics=(), texts=(), tracks=(), vias=(), zones=()
        )
        board = saved(bare, circuit)
        report = judges.kicad_drc(board, "--schematic-parity", "--severity-all")
        waiting = [i for open_net in report["unconnected_items"] for i in open_net["items"]]
        assert not [item for item in waiting if "unconnected-(" in item["description"]]
        assert report["schematic_parity"] == []
        return kicad_nets(board.with_suffix(".kicad_sch"))

    return judged


def kicad_nets(schematic):
    netlist = schematic.with_suffix(".net")
    command = ["kicad-cli", "sch", "export", "netlist", "-o", netlist, schematic]
    subprocess.run(command, check=True, capture_output=True)
    (nets,) = (item for item in parse(netlist.read_text("utf-8")) if item[0] == "nets")
    return {
        net[2][1]: {(node[1][1], node[2][1]) for node in net if node[0] == "node"}
        for net in nets[1:]
        if not net[2][1].startswith("unconnected-(")
    }


def our_nets(circuit):
    return {net.name: {(node.ref, node.pad) for node in net.nodes} for net in circuit.nets}


@pytest.mark.judge("kicad")
@pytest.mark.parametrize("number", EVERY)
def test_kicad_reads_the_circuit_and_finds_parity(judged, number):
    assert judged(draft(number)) == our_nets(draft(number))


@pytest.mark.judge("kicad")
def test_the_parity_judge_sees_a_wrong_net(sampler, saved):
    circuit = draft("002")
    board = saved(replace(sampler, footprints=tuple(analyse(circuit).footprints.values())), circuit)
    schematic = board.with_suffix(".kicad_sch")
    schematic.write_text(schematic.read_text("utf-8").replace('"TIMING"', '"OTHER"'), "utf-8")

    report = judges.kicad_drc(board, "--schematic-parity", "--severity-all")

    assert {item["type"] for item in report["schematic_parity"]} == {"net_conflict"}


@pytest.mark.judge("kicad")
@pytest.mark.parametrize("number", EVERY)
def test_kicads_rule_check_finds_no_fault_of_the_drawing(sampler, saved, number):
    schematic = saved(sampler, draft(number)).with_suffix(".kicad_sch")
    report = schematic.with_suffix(".json")
    command = ["kicad-cli", "sch", "erc", "--format", "json", "--severity-all", "-o", report]
    subprocess.run([*command, schematic], check=True, capture_output=True)

    (sheet,) = json.loads(report.read_bytes())["sheets"]
    of_the_design = {"pin_to_pin", "pin_not_driven", "global_label_dangling"}
    of_the_libraries = {"lib_symbol_issues", "lib_symbol_mismatch", "footprint_link_issues"}
    faults = [v for v in sheet["violations"] if v["type"] not in of_the_design | of_the_libraries]
    assert faults == []


@pytest.mark.judge("kicad")
def test_units_stacks_and_hidden_pins(judged):
    """U2 and U3 are one library symbol that must be changed in two ways."""
    circuit = circuit_of(
        {"U1": "LM358DR SOIC-8", "U2": "ATmega328P-AU", "U3": "AP2112K-3.3", "U4": "AP2112K-3.3"}
        | {"J1": "USB-C receptacle 16 pin", "SW1": "6x6mm tactile switch"},
        {
            "+5V": "U1.8 U2.VCC U3.1 U4.1",
            "VCC": "U3.5 U2.AVCC",
            "RETURN": "U1.4 U2.GND U3.2 U4.2",
            "GND": "U1.3 U4.5",
            "SPARE": "U3.4 U1.7 U1.6 SW1.1",
        },
    )

    assert judged(circuit) == our_nets(circuit)


@pytest.mark.judge("kicad")
def test_a_part_with_no_drawing_is_a_box(judged):
    circuit = draft("002")
    circuit = replace(circuit, parts=tuple(replace(p, symbol_text="") for p in circuit.parts))

    assert judged(circuit) == our_nets(circuit)


def sampled(count, seed):
    """Library symbols at random, with most of their pins on random nets."""
    rng, library = random.Random(seed), embedded()
    names = [name for name in library.symbol_shelves[-1].names if not name.startswith("power:")]
    parts, nets = [], {}
    for index, symbol in enumerate(map(library.symbol, rng.sample(names, count))):
        stacks = {}
        for pin in symbol.pins:
            stacks.setdefault((pin.unit, pin.at), []).append(pin)
        numbers = [pin.number for pin in symbol.pins]
        if not 0 < len(numbers) == len(set(numbers)) < 150:
            continue
        pins = tuple(Pin(s[0].name, tuple(p.number for p in s), s[0].type) for s in stacks.values())
        land = Pad("", "smd", "rect", (0, 0), (mm(0.2), mm(0.2)), ("F.Cu",))
        pads = tuple(replace(land, number=n, at=(0, mm(i))) for i, n in enumerate(numbers))
        kind = "chip" if len(pins) > 3 else "other"
        request, footprint = PartRequest(f"U{index}", ""), Footprint("T:T", pads)
        parts.append(
            Part(request, kind, symbol.name, "v", pins, footprint, symbol_text=symbol.text)
        )
        for pin in rng.sample(pins, round(0.8 * len(pins))):
            name = rng.choice(
                ["GND", "+3V3", f"N{rng.randrange(count * 6)}", f"L{index}_{rng.randrange(9)}"]
            )
            nets.setdefault(name, []).extend(Node(request.ref, pad) for pad in pin.pads)
    wiring = tuple(Net(name, tuple(nodes)) for name, nodes in nets.items())
    return Circuit(Design("sampled", (), ()), tuple(parts), wiring)


@pytest.mark.judge("kicad")
@pytest.mark.parametrize("count", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_any_library_symbol_connects_as_asked(judged, count):
    circuit = sampled(count, seed=count)

    assert judged(circuit) == our_nets(circuit)


@pytest.mark.judge("kicad")
def test_awkward_text_stays_text(judged, sampler):
    names = [
        "A/B",
        "D[0..3]",
        "{X Y}",
        "${VALUE}",
        'say "hi"\\',
        "~{RESET}",
        "<b>µ&",
        "+5V/USB",
        "(X Y)",
    ]
    nets = {name: f"R{n}.1 R{n + 1}.2" for n, name in enumerate(names, start=1)}
    circuit = circuit_of({f"R{n}": "10k resistor" for n in range(1, len(names) + 2)}, nets)
    value = '1k ") (x ${REFERENCE} <script>\x01'
    circuit = replace(circuit, parts=tuple(replace(part, value=value) for part in circuit.parts))

    read = judged(circuit)

    assert sorted(map(sorted, read.values())) == sorted(map(sorted, our_nets(circuit).values()))
    picture = ElementTree.fromstring(project_files(circuit, sampler)["schematic.svg"])
    assert "<b>µ&" in {text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")}


@pytest.mark.parametrize("number", EVERY)
def test_nothing_overlaps_and_all_is_on_the_sheet(number):
    page = drawn(draft(number))
    content = page.content
    things = [(t, box.grown(-0.1)) for t in (*content.symbols, *content.tags) for box in t.boxes()]
    solid = [(thing, box) for thing, box in things if min(box.width, box.height) > 0]

    assert [
        (a, b) for (p, a), (q, b) in combinations(solid, 2) if p is not q and a.overlaps(b)
    ] == []
    assert [
        (wire, box) for wire in content.wires for _, box in solid if around(wire).overlaps(box)
    ] == []
    assert not [1 for a, b in combinations(content.frames, 2) if a.box.overlaps(b.box)]
    bounds = content.bounds
    assert (
        min(bounds.left, bounds.top, page.size[0] - bounds.right, page.size[1] - bounds.bottom) > 12
    )


def test_supplies_point_up_and_grounds_down():
    tags = drawn(draft("029")).content.tags

    assert {t.heading for t in tags if isinstance(t, Supply) and t.name == "GND"} == {DOWN}
    assert {t.heading for t in tags if isinstance(t, Supply) and t.name == "+5V"} == {UP}
    assert not [tag for tag in tags if isinstance(tag, Label) and tag.net in ("GND", "+5V")]


def test_decoupling_and_pull_ups_are_wired_to_their_chip():
    circuit = circuit_of(
        {"U1": "24LC256-I/SN", "C1": "100nF capacitor", "R1": "4.7k resistor"}
        | {"J1": "1x4 pin header 2.54mm"},
        {
            "+3V3": "U1.VCC C1.1 R1.1 J1.1",
            "GND": "U1.GND C1.2 J1.2",
            "SDA": "U1.SDA R1.2 J1.3",
            "SCL": "U1.SCL J1.4",
        },
    )
    content = drawn(circuit).content

    def end(ref, net):
        (symbol,) = (symbol for symbol in content.symbols if symbol.element.part.ref == ref)
        (terminal,) = (terminal for terminal in symbol.element.wired if terminal.net == net)
        return symbol.point(terminal.end)

    def are_wired(a, b):
        wires = [
            {(round(x, 2), round(y, 2)) for x, y in wire} for wire in (*content.wires, [a], [b])
        ]
        reached = wires[-2]
        for wire in wires * len(wires):
            reached |= wire if wire & reached else set()
        return wires[-1] <= reached

    assert are_wired(end("U1", "+3V3"), end("C1", "+3V3"))
    assert are_wired(end("U1", "SDA"), end("R1", "SDA"))
    assert not are_wired(end("U1", "GND"), end("C1", "+3V3"))


def test_the_same_circuit_gives_the_same_bytes(sampler):
    again = resolve(read_design(DRAFTS["029"]))[0]

    assert project_files(draft("029"), sampler) == project_files(again, sampler)


def test_a_part_that_did_not_resolve_is_named():
    circuit = draft("002")
    lacking = replace(circuit.design, parts=(*circuit.design.parts, PartRequest("U9", "?")))

    titles = [frame.title for frame in drawn(replace(circuit, design=lacking)).content.frames]

    assert titles[-1] == "Not resolved, so not drawn: U9"


def test_more_capacitors_than_fit_round_a_chip_are_all_drawn():
    refs = [f"C{number}" for number in range(60)]
    ends = (" ".join(f"{ref}.{pin}" for ref in refs) for pin in (1, 2))
    nets = {"+3V3": f"U1.2 {next(ends)}", "GND": f"U1.1 {next(ends)}"}
    circuit = circuit_of({"U1": "AMS1117-3.3"} | dict.fromkeys(refs, "100nF capacitor"), nets)

    names = [symbol.element.name for symbol in drawn(circuit).content.symbols]

    assert sorted(names) == sorted(["U1", *refs])


def test_a_very_long_value_does_not_take_the_sheet():
    circuit = draft("002")
    parts = tuple(replace(part, value="word " * 800) for part in circuit.parts)

    assert drawn(replace(circuit, parts=parts)).paper in ("A4", "A3")
