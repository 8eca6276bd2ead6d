import json
import re
import subprocess
from dataclasses import replace

import kiutils.board
import pytest
from hypothesis import given
from hypothesis import strategies as st

import judges
from soldermask.export import project_files
from soldermask.kicad.read import parse, read_board
from soldermask.kicad.write import board_text
from soldermask.model.board import NetClass, Track
from soldermask.model.checks import Checks
from soldermask.model.footprint import Text, mm

HOSTILE = ['a"b) (net 9 \\', "${LAYER} ${DRC_ERROR x}", "{slash}{brace} 5 Ω", "x\ny"]
LOOK_ALIKES = [
    "+5V",
    "5V",
    "V.",
    "VA",
    "D*",
    "D+",
    "DD",
    "A|B",
    "A",
    "N(1)",
    "N1",
    "[x",
    "a\\d",
    "a1",
]
OPEN = """
import json, sys, pcbnew
board = pcbnew.LoadBoard(sys.argv[1])
texts = [item for item in board.GetDrawings() if isinstance(item, pcbnew.PCB_TEXT)]
print(json.dumps({
    "classes": {track.GetNetname(): track.GetNetClassName() for track in board.GetTracks()},
    "texts": [text.GetShownText(True) for text in sorted(texts, key=lambda t: t.GetPosition().y)],
}))
"""


def opened(path):
    return json.loads(subprocess.check_output([judges.SYSTEM_PYTHON, "-c", OPEN, path]))


def tracks_on(nets):
    return tuple(
        Track(net, "F.Cu", (0, mm(row)), (mm(5), mm(row)), mm(0.2)) for row, net in enumerate(nets)
    )


def test_our_reader_gets_the_same_board_back(sampler, saved):
    assert read_board(saved(sampler)) == sampler


def test_boards_of_every_kicad_version_keep_their_copper(shared, saved):
    for path in sorted(shared.glob("kicad-versions/*/*.kicad_pcb")):
        board = read_board(path)
        again = read_board(saved(board))
        assert (again.tracks, again.vias, again.zones) == (board.tracks, board.vias, board.zones)
        assert [f.pads for f in again.footprints] == [f.pads for f in board.footprints], path


def test_kiutils_reads_the_same_pads_nets_and_tracks(sampler, saved):
    board = kiutils.board.Board.from_file(str(saved(sampler)), encoding="utf-8")
    nets = {net.number: net.name for net in board.nets}

    def point(position):
        return mm(position.X), mm(position.Y)

    assert [
        (
            f.properties["Reference"],
            p.number,
            point(p.position),
            point(p.size),
            p.net and p.net.name,
        )
        for f in board.footprints
        for p in f.pads
    ] == [
        (f.reference, p.number, p.at, p.size, p.net or None)
        for f in sampler.footprints
        for p in f.pads
    ]
    tracks, vias = board.traceItems[: len(sampler.tracks)], board.traceItems[len(sampler.tracks) :]
    assert [(nets[t.net], t.layer, point(t.start), point(t.end), mm(t.width)) for t in tracks] == [
        (t.net, t.layer, t.start, t.end, t.width) for t in sampler.tracks
    ]
    assert [(nets[v.net], point(v.position)) for v in vias] == [(v.net, v.at) for v in sampler.vias]


def test_a_library_footprint_keeps_its_3d_model(sampler, saved):
    part = replace(sampler.footprints[0], name="Resistor_SMD:R_0603_1608Metric")
    path = saved(replace(sampler, footprints=(part,)))
    [model] = kiutils.board.Board.from_file(str(path), encoding="utf-8").footprints[0].models
    assert model.path.endswith("/Resistor_SMD.3dshapes/R_0603_1608Metric.step")


def test_uuids_are_unique_and_a_part_keeps_its_own(sampler):
    def uuids(*footprints):
        return re.findall(r'\(uuid "(.*?)"', board_text(replace(sampler, footprints=footprints)))

    first, second = sampler.footprints[:2]
    every = uuids(first, second, second)
    assert len(set(every)) == len(every)
    assert set(uuids(second)) < set(every)


def test_the_same_board_gives_the_same_bytes(blank, sampler):
    assert project_files(blank, sampler) == project_files(blank, sampler)


@given(st.text(st.characters(codec="utf-8", min_codepoint=32), min_size=1))
def test_any_net_name_stays_one_string(sampler, name):
    board = replace(sampler, footprints=(), tracks=tracks_on([name]))
    assert name in [item[2] for item in parse(board_text(board))[1:] if item[0] == "net"]


@pytest.mark.judge("pcbnew")
def test_kicad_shows_hostile_text_as_it_was_typed(sampler, saved):
    texts = tuple(Text(words, (0, mm(3 * row)), "F.SilkS") for row, words in enumerate(HOSTILE))
    part = replace(sampler.footprints[0], name='a:b:"<c>\\', reference=HOSTILE[0], value="\0")
    board = replace(sampler, footprints=(part,), texts=texts, tracks=tracks_on(HOSTILE), vias=())
    seen = opened(saved(board))
    assert [shown.replace("~{}", "") for shown in seen["texts"]] == HOSTILE
    assert set(seen["classes"]) == set(HOSTILE)


@pytest.mark.judge("pcbnew")
@pytest.mark.parametrize("dropped", ["netclass_assignments", "netclass_patterns"])
def test_a_class_holds_exactly_its_nets(sampler, saved, dropped):
    wide = NetClass("Wide", mm(0.4), mm(1), mm(0.8), mm(0.4))
    chosen = dict.fromkeys(["+5V", "V.", "D*", "A|B", "N(1)", "[x", "a\\d"], wide)
    rules = replace(sampler.rules, net_classes=chosen)
    path = saved(replace(sampler, rules=rules, tracks=tracks_on(LOOK_ALIKES), vias=()))
    project = json.loads(path.with_suffix(".kicad_pro").read_bytes())
    del project["net_settings"][dropped]
    path.with_suffix(".kicad_pro").write_text(json.dumps(project))
    assert {net for net, name in opened(path)["classes"].items() if name == "Wide"} == set(chosen)
    assert read_board(path).rules == rules


def test_two_classes_of_one_name_keep_their_own_sizes(sampler, saved):
    classes = {
        n: NetClass("Power", mm(0.2), mm(w), mm(0.6), mm(0.3)) for n, w in [("A", 1), ("B", 2)]
    }
    board = replace(sampler, rules=replace(sampler.rules, net_classes=classes))
    rules = read_board(saved(replace(board, tracks=tracks_on("AB")))).rules
    assert [rules.net_classes[net].track_width for net in "AB"] == [mm(1), mm(2)]


@pytest.mark.judge("kicad")
def test_kicad_applies_the_projects_rules(sampler, saved):
    def track(net, y, width):
        return Track(net, "F.Cu", (mm(20), mm(y)), (mm(30), mm(y)), mm(width))

    tracks = (
        *(track("A", 20, 0.2), track("B", 20.37, 0.2)),  # within our rules, but not KiCad's own
        *(track("+5V", 25, 0.2), track("C", 25.44, 0.2)),
        track("D", 30, 0.13),
    )
    path = saved(replace(sampler, footprints=(), texts=(), tracks=tracks, vias=(), zones=()))
    found = judges.kicad_drc(path)["violations"]
    assert sorted(violation["type"] for violation in found) == ["clearance", "track_width"]


def test_the_project_silences_no_check(sampler, saved):
    checks = Checks({"clearance": "ignore", "hole_to_hole": "warning", "silk_overlap": "error"})
    board = replace(sampler, rules=replace(sampler.rules, checks=checks))
    severities = read_board(saved(board)).rules.checks.severities
    assert severities == sampler.rules.checks.severities | {"silk_overlap": "error"}
