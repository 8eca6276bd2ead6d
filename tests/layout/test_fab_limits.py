"""Boards keep to the limits of every fab that they list, by KiCad's judgement."""

import io
import re
import zipfile
from dataclasses import replace

import pytest

import judges
from drafts import codes, footprint, with_board
from sketch import sketch
from soldermask.catalogue.library import embedded
from soldermask.export import fab_files, project_files
from soldermask.layout import lay_out
from soldermask.model.circuit import Net, Node
from soldermask.model.footprint import mm
from soldermask.resolve import resolve

FINE_HEADER = "Connector_PinHeader_1.27mm:PinHeader_1x04_P1.27mm_Vertical"
XT60 = "Connector_AMASS:AMASS_XT60PW-M_1x02_P7.20mm_Horizontal"
LEADED_USB = "Connector_USB:USB_C_Receptacle_GCT_USB4085"

# Written from the fabs' pages, and not from our table: ring, plated hole to track, pad hole to
# pad hole, plated slot and unplated slot, in mm.
PUBLISHED = {
    ("jlcpcb", 2, 1): (0.18, 0.28, 0.45, 0.5, 1.0),
    ("jlcpcb", 4, 1): (0.15, 0.28, 0.45, 0.35, 1.0),
    ("jlcpcb", 2, 2): (0.254, 0.28, 0.45, 0.5, 1.0),
    ("pcbway", 2, 1): (0.15, 0.2, 0.5, 0.5, 0.8),
    ("oshpark", 2, 1): (0.127, 0.2, 0.5, 0.508, 0.508),
}
RULES = """(version 1)
(rule ring (condition "A.Type == 'Pad' && A.isPlated()") (constraint annular_width (min {}mm)))
(rule track (condition "A.Type == 'Pad' && A.isPlated() && B.Type == 'Track' && A.Net != B.Net")
  (constraint hole_clearance (min {}mm)))
(rule holes (condition "A.Type == 'Pad' && B.Type == 'Pad'") (constraint hole_to_hole (min {}mm)))
(rule slot (condition "A.Hole_Size_X != A.Hole_Size_Y && A.isPlated()")
  (constraint hole_size (min {}mm)))
(rule milled (condition "A.Hole_Size_X != A.Hole_Size_Y && !A.isPlated()")
  (constraint hole_size (min {}mm)))
(rule ink (layer "?.Silkscreen") (constraint text_thickness (min 0.15mm)))
"""


def wired(package, pads, amps=None, **board):
    """The `pads` of a footprint, each wired to a screw terminal."""
    circuit = resolve(sketch("J1=4 pin screw terminal 5.08mm; J2=4", "A: J1.1 J2.1"))[0]
    terminal, part = circuit.parts
    part = replace(part, footprint=embedded().footprint(package), pins=())
    nodes = ((Node("J1", str(n)), Node("J2", pad)) for n, pad in enumerate(pads, 1))
    nets = tuple(Net(f"N{n}", pair, amps=amps) for n, pair in enumerate(nodes))
    return with_board(replace(circuit, parts=(terminal, part), nets=nets), **board)


def violations(circuit, board, fab, folder):
    for name, data in project_files(circuit, board).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    limits = PUBLISHED[fab, len(board.layers), 1 + board.heavy_copper]
    (folder / "board.kicad_dru").write_text(RULES.format(*limits))
    return {found["type"] for found in judges.kicad_drc(folder / "board.kicad_pcb")["violations"]}


@pytest.mark.judge("kicad")
@pytest.mark.parametrize(
    ("package", "pads", "options"),
    [
        (FINE_HEADER, "1234", {}),
        (XT60, "12", {"amps": 15}),
        (LEADED_USB, ["A1", "A5", "B5"], {"layers": 4}),
        ("Package_TO_SOT_THT:TO-92_Inline", "123", {"fab": "pcbway"}),
        ("Connector_Audio:Jack_3.5mm_CUI_SJ1-3523N_Horizontal", "STR", {"fab": "oshpark"}),
    ],
)
def test_kicad_finds_a_mended_board_within_the_published_limits(package, pads, options, tmp_path):
    circuit = wired(package, pads, **options)
    layout, fab = lay_out(circuit), options.get("fab", "jlcpcb")
    assert (codes(layout), fab in layout.fabs) == (set(), True)
    assert layout.board.heavy_copper == ("amps" in options)
    assert violations(circuit, layout.board, fab, tmp_path) == set()


@pytest.mark.judge("kicad")
def test_a_fab_is_not_listed_if_its_ring_is_wider_than_the_board_has(tmp_path):
    circuit = wired(FINE_HEADER, "1234", fab="pcbway")
    layout = lay_out(circuit)
    assert violations(circuit, layout.board, "jlcpcb", tmp_path) == {"annular_width"}
    assert layout.fabs == ("pcbway", "oshpark")


@pytest.mark.parametrize(
    ("package", "pads", "why"),
    [
        (LEADED_USB, ["A1", "A5"], "rings of 0.18 mm"),
        ("LED_THT:LED_D5.0mm-4_RGB", "12", "two holes are only 0.37 mm apart"),
        ("Connector_USB:USB_C_Receptacle_Amphenol_12401610E4-2A", ["A1"], "far below 1 mm"),
    ],
)
def test_a_footprint_that_cannot_be_mended_fails(package, pads, why):
    layout = lay_out(wired(package, pads), route=False)
    assert any(why in f.message for f in layout.findings if f.code == "layout.footprint")
    assert "layout.footprint" in codes(layout)


def test_pins_too_close_for_the_rings_of_heavy_copper_keep_the_board_in_one_ounce():
    layout = lay_out(wired(FINE_HEADER, "12", amps=15), route=False)
    assert not layout.board.heavy_copper
    assert {pad.size for pad in footprint(layout, "J2").pads} == {(mm(1.01), mm(1.01))}


def test_no_silkscreen_is_plotted_finer_than_a_fab_prints():
    circuit = wired("Package_SO:SOIC-8_3.9x4.9mm_P1.27mm", "1234")
    files = fab_files(circuit, lay_out(circuit).board)
    with zipfile.ZipFile(io.BytesIO(next(v for k, v in files.items() if ".zip" in k))) as gerbers:
        [silk] = (gerbers.read(name) for name in gerbers.namelist() if name.endswith(".GTO"))
    pens = dict(re.findall(rb"%AD(D\d+)C,([\d.]+)", silk))
    assert min(float(pens[used]) for used in re.findall(rb"\n(D\d\d+)\*", silk)) == 0.15
