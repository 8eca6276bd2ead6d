"""Reading the shipped files back: sound ones pass, and each way of spoiling them is caught."""

import random
import re
import subprocess
from dataclasses import replace

import pytest

from soldermask.copper import drc
from soldermask.export import fab_files
from soldermask.export.readback import read_back
from soldermask.model.board import Track, Via
from soldermask.model.footprint import Drill, Fill, Footprint, Graphic, Pad, Zone, mm


def at(x, y):
    return mm(x), mm(y)


def track(net, layer, *ends):
    return Track(net, layer, at(*ends[:2]), at(*ends[2:]), mm(0.3))


@pytest.fixture(scope="module")
def board(sampler):
    """A runs on the front, B crosses it by a via and the back, and GND is an inner plane."""
    surface = Pad("1", "smd", "roundrect", (0, 0), at(1.5, 1), ("F.Cu",), corner_ratio=0.25)
    holed = replace(surface, kind="thru_hole", shape="oval", size=at(2, 1.6), layers=("*.Cu",))
    round_hole, slot = Drill(at(0.8, 0.8)), Drill(at(1.2, 0.6))
    pads = {
        "A1": replace(surface, net="A", at=at(12, 20)),
        "A2": replace(surface, net="A", at=at(28, 20), angle=30.0),
        "B1": replace(surface, net="B", at=at(20, 14)),
        "B2": replace(holed, net="B", at=at(20, 26), drill=round_hole),
        "G1": replace(holed, net="GND", at=at(12, 26), drill=slot),
        "G2": replace(holed, net="GND", at=at(15, 26), drill=round_hole),
        "N1": replace(surface, at=at(24, 22)),
        "H1": Pad(
            "", "np_thru_hole", "circle", at(27, 26), at(2, 2), ("*.Cu",), drill=Drill(at(2, 2))
        ),
    }
    plane = (at(11, 24), at(17, 24), at(17, 28), at(11, 28))
    return replace(
        sampler,
        footprints=tuple(Footprint("T:T", (pad,), reference=ref) for ref, pad in pads.items()),
        graphics=(
            Graphic("polygon", (at(10, 10), at(30, 10), at(30, 30), at(10, 30)), "Edge.Cuts"),
        ),
        texts=(),
        tracks=(
            track("A", "F.Cu", 12, 20, 28, 20),
            track("B", "F.Cu", 20, 14, 20, 17),
            track("B", "B.Cu", 20, 17, 20, 26),
        ),
        vias=(Via("B", at(20, 17), mm(0.6), mm(0.3)),),
        zones=(Zone(("In1.Cu",), (plane,), "GND", fills=(Fill("In1.Cu", plane),)),),
    )


def found(files, board):
    findings = read_back(files, board)
    assert {finding.severity for finding in findings} <= {"error"}
    return [(f.code.removeprefix("readback."), *f.subjects[:2]) for f in findings]


def drawing(commands):
    """Adds to the end of a Gerber, with a 0.5 mm pen. Coordinates are in mm."""
    added = f"%TD*%%ADD999C,0.5*%D999*G01*{commands}M02*"
    return lambda text: text.replace("M02*", added)


@pytest.mark.parametrize("fab", ["jlcpcb", "pcbway", "oshpark"])
def test_sound_files_read_back(blank, board, fab):
    assert read_back(fab_files(blank, board, fab=fab), board) == ()


@pytest.mark.judge("kicad")
def test_kicads_own_plot_reads_back(board, saved, tmp_path):
    path, out = saved(board), tmp_path / "plot"
    for job in ["gerbers"], ["drill", "--excellon-separate-th"]:
        command = ["kicad-cli", "pcb", "export", *job, "-o", f"{out}/", path]
        subprocess.run(command, check=True, capture_output=True)

    assert read_back({file.name: file.read_bytes() for file in out.iterdir()}, board) == ()


def test_every_pad_shape_is_found_where_it_should_be(blank, sampler):
    assert {code for code, *_ in found(fab_files(blank, sampler), sampler)} == {"open"}


SPOILED = {
    "a bridge": (".GTL", drawing("X20.Y-17.D02*Y-20.D01*"), [("short", "A", "B")]),
    "a bridge to an unused pad": (
        ".GTL",
        drawing("X24.Y-20.D02*Y-22.D01*"),
        [("short", "A", "N1.1")],
    ),
    "an inner bridge": (".G2L", drawing("X16.Y-25.D02*X20.Y-17.D01*"), [("short", "B", "GND")]),
    "a cut track": (".GTL", drawing("%LPC*%X15.Y-20.D03*"), [("open", "A", "A1.1")]),
    "a cut plane": (".G2L", drawing("%LPC*%X13.5Y-23.D02*Y-29.D01*"), [("open", "GND", "G1.1")]),
    "a hole in a pad": (".GTL", drawing("%LPC*%X24.Y-22.D03*"), [("missing_pad", "N1.1")]),
    "a lost via": (
        "-PTH.XLN",
        lambda text: re.sub(r"X20\.0*Y-17\.0*\n", "", text),
        [("missing_hole",), ("open", "B", "B2.1")],
    ),
    "a hole through a track": (
        "-NPTH.XLN",
        lambda text: text.replace("M30", "T1\nX15.0Y-20.0\nM30"),
        [("extra_hole",), ("open", "A", "A1.1")],
    ),
    "a wrong drill size": (
        "-NPTH.XLN",
        lambda text: text.replace("C2.0", "C2.1"),
        [("missing_hole", "H1."), ("extra_hole",)],
    ),
    "an unknown statement": (".GTL", drawing("%ZZ*%"), [("unreadable",)]),
    "an unknown statement in the mask": (".GTS", drawing("G77*"), [("unreadable",)]),
    "a file cut short": (".GBL", lambda text: text.replace("M02*", ""), [("unreadable",)]),
    "a negative image": (".GBL", drawing("%IPNEG*%"), [("unreadable",)]),
    "an undefined aperture": (".GBL", drawing("D998*D03*"), [("unreadable",)]),
    "a lost layer": (".G3L", lambda text: "", [("layers",)]),
    "a lost outline": (".GKO", lambda text: "", [("layers",)]),
}


@pytest.mark.parametrize(("ending", "spoil", "expected"), SPOILED.values(), ids=SPOILED)
def test_a_spoiled_file_is_caught(board, unzipped, ending, spoil, expected):
    files = unzipped(board)
    files[f"sampler{ending}"] = spoil(files[f"sampler{ending}"].decode()).encode()

    assert found(files, board) == expected


def test_swapped_sides_are_caught(board, unzipped):
    files = unzipped(board)
    files["sampler.GTL"] = files["sampler.GTL"].replace(b"Copper,L1", b"Copper,L4")
    files["sampler.GBL"] = files["sampler.GBL"].replace(b"Copper,L4", b"Copper,L1")

    assert ("missing_pad", "A1.1") in found(files, board)


def test_net_attributes_are_not_believed(board, unzipped):
    files = {name: re.sub(rb"TO\.N,\w+", b"TO.N,X", data) for name, data in unzipped(board).items()}

    assert b"TO.N,X" in files["sampler.GTL"]
    assert found(files, board) == []


def test_a_damaged_zip_is_a_finding(blank, board):
    files = {name: data[:300] for name, data in fab_files(blank, board).items()}

    assert found(files, board) == [("unreadable",)]


def test_a_net_tie_is_no_short(blank, board):
    a, b = (board.footprints[index].pads[0] for index in (0, 2))
    pads = replace(a, at=at(16, 20)), replace(b, number="2", at=at(16, 19.2))
    tie = Footprint("T:Tie", pads, reference="NT1")
    tracks = (*board.tracks, track("B", "F.Cu", 16, 19.2, 20, 14))
    untied = replace(board, footprints=(*board.footprints, tie), tracks=tracks)
    tied = replace(untied, footprints=(*board.footprints, replace(tie, net_ties=(("1", "2"),))))

    assert found(fab_files(blank, untied), untied) == [("short", "A", "B")]
    assert found(fab_files(blank, tied), tied) == []


def test_opens_agree_with_the_rule_check_as_tracks_are_shortened(blank, board):
    rng = random.Random(1)
    outcomes = set()
    for _ in range(40):
        gap = rng.uniform(0, 1.8)
        cut = replace(board, tracks=(track("A", "F.Cu", 12 + gap, 20, 28, 20), *board.tracks[1:]))
        is_open = any(finding.code == "drc.unconnected" for finding in drc.check(cut))
        outcomes.add(is_open)
        assert bool(found(fab_files(blank, cut), board)) == is_open, gap
    assert outcomes == {True, False}
