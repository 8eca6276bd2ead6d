"""The basic drafts and the examples, from design file to fabrication files."""

from pathlib import Path

import kiutils.board
import pytest

import judges
import soldermask
from soldermask.model.footprint import mm

ROOT = Path(__file__).parents[2]
TIER_A = sorted((ROOT / "suite/designs").glob("*.json"))[:12]
EXAMPLES = sorted((ROOT / "examples").glob("*.json"))


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folders = {path: tmp_path_factory.mktemp(path.stem) for path in (*TIER_A, *EXAMPLES)}
    return {path: (soldermask.realise(path, out), out) for path, out in folders.items()}


@pytest.fixture(scope="module")
def passed(builds):
    return [(build, folder) for build, folder in builds.values() if build.passed]


def test_every_example_and_draft_passes_but_the_one_with_a_part_that_the_catalogue_lacks(builds):
    failing = [path.stem for path, (build, _) in builds.items() if not build.passed]
    assert failing == ["006-tp4056-lipo-charger"]


def test_the_rest_name_their_gap_and_leave_a_board_but_nothing_to_order(builds):
    for build, folder in builds.values():
        assert (folder / "board.kicad_pcb").is_file()
        assert (folder / "fab").exists() == build.passed
        assert soldermask.read_verdict(folder / "verdict.json") == build.verdict
        assert all(stage.status in ("ran", "skipped") for stage in build.verdict.stages)
        design = build.circuit.design
        lost = {part.ref for part in design.parts} - {part.ref for part in build.circuit.parts}
        blamed = {subject for error in build.verdict.errors() for subject in error.subjects}
        assert bool(blamed) != build.passed
        assert lost <= blamed
        assert all({d.pin, d.pin.partition(".")[0]} & blamed for d in build.circuit.dropped)


@pytest.mark.judge("kicad")
def test_kicad_finds_no_error_and_no_open_on_a_board_that_passed(passed):
    for build, folder in passed:
        report = judges.kicad_drc(folder / "board.kicad_pcb")
        assert report["violations"] + report["unconnected_items"] == [], build.verdict.name


def test_kiutils_reads_the_same_pads_nets_and_tracks(passed):
    def point(position):
        return mm(position.X), mm(position.Y)

    for build, folder in passed:
        read = kiutils.board.Board.from_file(str(folder / "board.kicad_pcb"), encoding="utf-8")
        nets = {net.number: net.name.replace("{slash}", "/") for net in read.nets}
        pads = [(f.properties["Reference"], pad) for f in read.footprints for pad in f.pads]
        assert [(ref, p.number, point(p.position), point(p.size)) for ref, p in pads] == [
            (f.reference, p.number, p.at, p.size) for f in build.board.footprints for p in f.pads
        ]
        wired = {(ref, p.number, nets[p.net.number]) for ref, p in pads if p.net}
        assert {pad for pad in wired if not pad[2].startswith("unconnected-")} == {
            (node.ref, node.pad, net.name) for net in build.circuit.nets for node in net.nodes
        }
        tracks = [item for item in read.traceItems if hasattr(item, "start")]
        assert tracks
        assert [(nets[t.net], t.layer, point(t.start), point(t.end)) for t in tracks] == [
            (t.net, t.layer, t.start, t.end) for t in build.board.tracks
        ]
        assert len(read.traceItems) - len(tracks) == len(build.board.vias)
