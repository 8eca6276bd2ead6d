"""The recorded EasyEDA drawings, converted."""

import cmath
import math
import subprocess

import pytest

from judges import kicad_drc
from parts_server import errors, listing, one_part
from sketch import sketch
from soldermask.catalogue import easyeda, svg_path
from soldermask.catalogue.symbol import read_symbol
from soldermask.kicad.read import read_footprint
from soldermask.resolve import Sources
from soldermask.workspace import realise


def live(service, recorded, code, pins="", ref="U1"):
    service.rows = [listing(code, f"DRAWN-{code}", "SMD")]
    service.drawings[code] = recorded[code]
    return one_part(ref, code, pins=pins, sources=Sources(online=True))


def test_every_recorded_part_resolves(service, recorded):
    assert len(recorded) == 101
    refused = [f[0].message for code in recorded if errors(f := live(service, recorded, code)[2])]
    assert refused == []


def test_a_pins_number_is_the_one_shown_and_not_its_spice_order(service, recorded):
    assert live(service, recorded, "C9972", "VIN VOUT GND")[1] == {
        "GND": "1",
        "VOUT": "2",
        "VIN": "3",
    }


def test_one_name_on_two_pads_connects_both(service, recorded):
    assert live(service, recorded, "C6186", "VOUT")[1] == {"VOUT": "2,4"}


def test_a_pad_shared_by_two_usb_contacts_answers_to_each(service, recorded):
    part, pads, _ = live(service, recorded, "C165948", "B12 A4 CC1", ref="J1")
    assert (part.kind, pads) == ("connector", {"B12": "A1B12", "A4": "A4B9", "CC1": "A5"})


def test_pads_and_slots_lie_where_easyedas_own_outlines_do(recorded):
    for result in recorded.values():
        drawn = result["packageDetail"]["dataStr"]
        origin = complex(float(drawn["head"]["x"]), float(drawn["head"]["y"]))
        shapes = [shape.split("~") for shape in drawn["shape"] if shape.startswith("PAD~")]
        for shape, pad in zip(
            shapes, read_footprint(easyeda.convert(result).footprint).pads, strict=False
        ):
            turn = cmath.rect(1, math.radians(pad.angle))
            corners, ends = (
                [((p - origin) * 254_000 - complex(*pad.at)) * turn for p in svg_path.pairs(text)]
                for text in (shape[10], shape[14])
            )
            for corner in corners if shape[1] == "RECT" else ():
                assert (2 * abs(corner.real), 2 * abs(corner.imag)) == pytest.approx(
                    pad.size, abs=20_000
                )
            for end in ends if pad.drill else ():
                reach = [(side - min(pad.drill.size)) / 2 for side in pad.drill.size]
                assert [abs(end.real), abs(end.imag)] == pytest.approx(reach, abs=20_000)


@pytest.mark.judge("kicad")
def test_kicad_loads_them_all(recorded, tmp_path):
    (tmp_path / "in.pretty").mkdir()
    symbols = []
    for converted in map(easyeda.convert, recorded.values()):
        name = read_symbol(converted.symbol).footprint.removeprefix("LCSC:")
        (tmp_path / "in.pretty" / f"{name}.kicad_mod").write_text(converted.footprint, "utf-8")
        symbols.append(converted.symbol.replace('"LCSC:', '"', 1))
    library = f"(kicad_symbol_lib (version 20241209) (generator test) {''.join(symbols)})"
    (tmp_path / "in.kicad_sym").write_text(library, "utf-8")
    for kind, suffix in (("fp", "pretty"), ("sym", "kicad_sym")):
        command = ["kicad-cli", kind, "upgrade", "--force", "-o", f"out.{suffix}", f"in.{suffix}"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert len(list((tmp_path / "out.pretty").iterdir())) == 101
    assert (tmp_path / "out.kicad_sym").read_text("utf-8").count('\n\t(symbol "') == 101


@pytest.mark.judge("kicad")
def test_a_board_of_drawn_parts_passes_kicad_and_rebuilds_the_same_offline(
    service, recorded, tmp_path
):
    service.rows = [listing("C165948", "DRAWN-USB", "SMD"), listing("C9972", "DRAWN-LDO", "SOT-23")]
    service.drawings = recorded
    design = sketch(
        "J1=C165948; U1=C9972; R1=5.1k; R2=5.1k; C1=1uF; C2=1uF; J2=2",
        "VBUS@5: J1.VBUS U1.VIN C1.1; +3V@3: U1.VOUT C2.1 J2.1; CC1: J1.CC1 R1.1; CC2: J1.CC2 R2.1;"
        "GND@0: J1.GND J1.SHIELD U1.GND C1.2 C2.2 R1.2 R2.2 J2.2",
    )
    built = realise(design, tmp_path / "out", sources=Sources(online=True))
    assert built.passed, errors(built.verdict.findings)
    report = kicad_drc(tmp_path / "out/board.kicad_pcb", "--severity-error", "--schematic-parity")
    assert report["violations"] == report["unconnected_items"] == report["schematic_parity"] == []
    service.requests.clear()
    assert (realise(design, tmp_path / "out").files, service.requests) == (built.files, [])
