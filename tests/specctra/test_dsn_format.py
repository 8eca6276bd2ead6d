"""Designs as other programs write them."""

import random

import pytest

from soldermask.copper.drc import check
from soldermask.copper.route import route
from soldermask.copper.specctra import read_dsn
from soldermask.model.footprint import mm
from soldermask_base.errors import InputError

DESIGN = """(PCB "C:\\my boards\\"
  (parser (string_quote ") (space_in_quoted_tokens on) (host_cad "Someone's editor"))
  (resolution mil 10) (unit mm)
  (structure
    (layer "1#Top" (type signal)) (layer Inner (type power) (use_net GND)) (layer 16 (type signal))
    (boundary (rect pcb -5 -5 50 50))
    (boundary (path signal 0  0 0  30 0  30 20) (path signal 0  30 20  0 20  0 0))
    (via_keepout (rect 16 20 2 22 4))
    (via "Via$1")
    (rule (width 0.25) (clear 0.2) (clear 0.05 (type smd_smd)) (clear 0.22 (type wire_via)))
    (rule (clearance 0.4 (type default_boundary)))
  )
  (placement
    (component "Two pins"
      (place "J-1" 5 10 Front 90 (PN "header 0.1""))
      (place J2 20 10 Back 90 (PN 10k))
    )
  )
  (library
    (image "Two pins"
      (pin Flat (rotate 30) D+ 2 1) (pin Post 0e29 -2 0) (keepout (circ "1#Top" 1 0 4))
    )
    (padstack Flat (unit um) (shape (rect "1#Top" -500 -250 500 250)))
    (padstack Post (shape (circle signal 1.5)) (shape (path 16 1.5 0 -0.5 0 0.5)))
    (padstack "Via$1" (shape (circle signal 0.7 0 0)))
    (padstack Wide (shape (circle signal 0.9)))
  )
  (network
    (net "a (b)" (pins "J-1"-"D+" J2-D+))
    (net GND 1 (pins "J-1"-0e29 J2-"0e29"))
    (class Power "" GND (circuit (use_via Wide)) (rule (width 0.5)))
  )
  (wiring
    (wire (path 16 0.3 2 2 4 2 4 3) (net GND) (type fix))
    (wire (qarc 16 0.3 8 2 7 3 7 2) (net GND) (type protect))
    (via Wide 2 2 (net GND) (type fix))
  )
)
"""


@pytest.fixture
def read(tmp_path):
    def read(text=DESIGN):
        (tmp_path / "board.dsn").write_bytes(text.encode())
        return read_dsn(tmp_path / "board.dsn")

    return read


def test_layers_rules_and_areas(read):
    board = read().board
    assert board.layers == ("F.Cu", "In1.Cu", "B.Cu")
    usual, power = board.rules.default_class, board.rules.net_classes["GND"]
    assert (usual.track_width, usual.clearance, usual.via_diameter) == (mm(0.25), mm(0.22), mm(0.7))
    assert (power.track_width, power.clearance, power.via_diameter) == (mm(0.5), mm(0.22), mm(0.9))
    assert (board.rules.edge_clearance, board.rules.min_track_width) == (mm(0.4), mm(0.25))
    assert (board.rules.min_drill, board.rules.min_annular_ring) == (mm(0.35), mm(0.175))
    [edge] = board.graphics
    assert set(edge.points) == {(x, y) for x in (0, mm(30)) for y in (0, mm(-20))}
    plane, no_vias, no_tracks = board.zones
    assert (plane.net, plane.layers, no_tracks.layers) == ("GND", ("In1.Cu",), ("In1.Cu",))
    assert (no_vias.keepout.vias, no_vias.keepout.tracks) == (True, False)
    assert min(no_vias.rings[0])[0] == mm(20 - 0.22)


@pytest.mark.parametrize(("style", "angle"), [("mirror_first", 90), ("rotate_first", -90)])
def test_a_part_on_the_back_is_mirrored(read, style, angle):
    text = DESIGN.replace("(placement", f"(placement (place_control (flip_style {style}))")
    front, back = read(text).board.footprints
    assert (front.reference, front.at, front.angle) == ("J-1", (mm(5), mm(-10)), 90)
    assert (front.value, back.back, back.angle) == ('header 0.1"', True, angle)
    assert [(pad.at, pad.angle, pad.layers, pad.net) for pad in (front.pads[0], back.pads[0])] == [
        ((mm(2), mm(-1)), 30, ("F.Cu",), "a (b)"),
        ((mm(-2), mm(-1)), -30, ("B.Cu",), "a (b)"),
    ]
    assert front.pads[0].size == (mm(1), mm(0.5))
    assert [pad.layers for pad in back.pads[1:]] == [("F.Cu", "In1.Cu", "B.Cu"), ("F.Cu",)]
    assert back.zones[0].layers == ("B.Cu",)


def test_the_session_is_in_the_designs_terms_and_leaves_out_locked_copper(read):
    dsn = read()
    assert dsn.board.tracks[2].mid == (7_707_107, -2_707_107)
    routed = route(dsn.board)
    assert routed.open_nets == ()
    assert not [fault for fault in check(routed.board) if fault.severity == "error"]
    session = " ".join(dsn.session(routed.board).split())
    assert "(resolution mil 1000)" in session
    assert '(net "a (b)" (wire (path ' in session
    assert "(wire (path 16 11811 314961 78740 " in session
    assert '(via "Via$1" ' in session
    assert '(padstack "Via$1" (shape (circle "1#Top" 27559 0 0))' in session
    assert "78740 78740" not in session
    assert "path Inner" not in session


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# exported today\n" + text.replace("(unit mm)", "(UNIT MM)"),
        lambda text: text.replace("(resolution mil 10) (unit mm)", "(resolution mm 1000)"),
    ],
)
def test_other_spellings_give_the_same_board(read, change):
    assert read(change(DESIGN)).board == read().board


def test_a_default_via_in_another_class_keeps_its_drill_in_kicad(read):
    text = DESIGN.replace("Via$1", "Via[0-2]_700:300_um")
    dsn = read(
        text.replace(
            "(via Wide 2 2 (net GND) (type fix))", "(via Via[0-2]_700:300_um 2 2 (net GND))"
        )
    )
    assert '(via "Via[0-2]_700.1:300.002_um"' in dsn.session(dsn.board)


def test_without_a_declared_quote_mark_either_serves(read):
    text = DESIGN.replace('(string_quote ")', "").replace('"" GND', "'' 'GND'")
    assert read(text).board == read().board


def test_rules_that_a_board_cannot_carry_are_named(read, run, tmp_path):
    assert read().unhonoured == ()
    text = DESIGN.replace("(use_via Wide)", "(use_via Wide) (use_layer 16) (length 9 8)")
    assert read(text).unhonoured == ("length", "use_layer")
    done = run("soldermask", "route", tmp_path / "board.dsn", "-o", tmp_path / "board.ses")
    assert (done.returncode, "(use_layer) is not honoured" in done.stdout) == (1, True)
    assert (tmp_path / "board.ses").read_text().startswith("(session")
    done = run("soldermask", "route", tmp_path / "board.dsn", "-o", tmp_path / "board.dsn")
    assert (done.returncode, "must end in .ses" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(PCB", "(session", "line 1: not a Specctra design"),
        ("(unit mm)", "(unit furlong)", "line 3: unknown unit furlong"),
        ("(rect 16 20", "(rect 17 20", "line 8: unknown layer 17"),
        ("pin Post", "pin Pole", "line 21: unknown padstack Pole"),
        ('(component "Two', '(component "Six', "unknown image Six pins"),
        ("J2 20 10 Back 90", "J2", "J2 is not placed"),
        ("J2 20 10", "J2 20,5 10", "needs a number, not 20,5"),
        ("J2 20 10", "J2 2e9 10", "over a metre"),
        ("J2-D+", "J3-D+", "J3-D\\+, which no part has"),
        ('J2-"0e29"', "J2-D+", "J2-D\\+ is on both a \\(b\\) and GND"),
        ("(wiring", "(wiring (", "never closed; the file may be cut short"),
        ("(wiring", "(wiring " + "(" * 200, "nest more than 100 deep"),
    ],
)
def test_bad_designs_are_refused(read, old, new, message):
    with pytest.raises(InputError, match=f"board.dsn: .*{message}"):
        read(DESIGN.replace(old, new))


def test_damaged_designs_are_read_or_refused(read):
    chance, refused = random.Random(1), 0
    for _ in range(600):
        words = DESIGN.replace(")", " )").replace('" ) (space', '") (space').split(" ")
        for _ in range(chance.randint(1, 3)):
            stray = ["", "0", "-1", "1070", "-1070", "nan", "é", "-", chance.choice(words)]
            words[chance.randrange(len(words))] = chance.choice(stray)
        try:
            dsn = read(" ".join(words))
            assert dsn.session(dsn.board).startswith("(session")
        except InputError:
            refused += 1
    assert 50 < refused < 550
