"""The embedded libraries, the user's own, mending, and the readers of values and packages."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judges import KICAD_LIBRARIES
from parts_server import errors, one_part
from soldermask.catalogue import archive, mend, source_text, values
from soldermask.catalogue.library import embedded
from soldermask.catalogue.packages import agree, read_package
from soldermask.kicad.read import parse, read_footprint
from soldermask.model.footprint import Drill, mm
from soldermask.resolve import Sources
from soldermask_base.errors import InputError

SYMBOLS = """(kicad_symbol_lib (version 20211014) (generator kicad_symbol_editor)
  (symbol "ZQ1" (property "Reference" "U" (id 0)) (property "Footprint" "Mine:Pair" (id 2))
    (property "ki_description" "A \\"quoted\\" (part" (id 5))
    (symbol "ZQ1_1_1"
      (pin input line (at 0 0 0) (length 2.54) (name "~{GO}") (number "1"))
      (pin power_in line (at 0 5.08 0) (length 2.54) hide (name "GND") (number "%s"))))
  (symbol "NE555D" (extends "ZQ1") (property "Value" "NE555D" (id 1))))
"""
FOOTPRINT = """(footprint "Pair" (layer "F.Cu")
  (pad "1" smd rect (at -1 0) (size 1 1) (layers "F.Cu"))
  (pad "2" smd rect (at 1 0) (size 1 1) (layers "F.Cu")))"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "Mine.pretty").mkdir()
    (tmp_path / "Mine.pretty/Pair.kicad_mod").write_text(FOOTPRINT)
    (tmp_path / "Mine.kicad_sym").write_bytes(
        b"\xef\xbb\xbf" + (SYMBOLS % 2).replace("\n", "\r\n").encode()
    )
    return Sources(libraries=(tmp_path,))


def test_the_users_library_comes_first_and_its_footprint_gains_a_courtyard(own):
    part, pads, findings = one_part("U1", "NE555DR", pins="nGO GND", sources=own)
    assert (part.symbol, pads) == ("Mine:NE555D", {"nGO": "1", "GND": "2"})
    assert part.description == 'A "quoted" (part'
    assert part.footprint.graphics[0].points[0] == (mm(-1.75), mm(-0.75))
    assert "resolve.mended" in [finding.code for finding in findings]


def test_an_edit_to_a_library_is_seen_and_a_pin_with_no_pad_is_refused(own):
    assert one_part("U1", "ZQ1", sources=own)[0]
    (own.libraries[0] / "Mine.kicad_sym").write_text(SYMBOLS % 33)
    assert errors(one_part("U1", "ZQ1", sources=own)[2]) == ["resolve.pin_without_pad"]


@pytest.mark.parametrize("text", ["", "hello", (SYMBOLS % 2)[:-9], ")" + SYMBOLS])
def test_a_broken_library_is_named(own, text):
    (own.libraries[0] / "Mine.kicad_sym").write_text(text)
    with pytest.raises(InputError, match=r"Mine\.kicad_sym"):
        one_part("U1", "ZQ1", sources=own)


def test_a_derived_symbol_is_flattened_under_its_own_name():
    tree = parse(embedded().symbol("Regulator_Linear:AMS1117-3.3").text)
    assert [item[1] for item in tree if item[0] in ("symbol", "extends")] == [
        "AMS1117-3.3_0_1",
        "AMS1117-3.3_1_1",
    ]


@pytest.mark.judge("kicad-libraries")
def test_packing_loses_nothing_and_is_reproducible(tmp_path):
    files = [KICAD_LIBRARIES / "symbols/Timer.kicad_sym"]
    files += sorted(KICAD_LIBRARIES.glob("footprints/Connector_USB.pretty/*"))
    entries = archive.read_libraries(files)
    (tmp_path / "a.zip").write_bytes(archive.pack(*entries))
    assert archive.pack(*archive.read_libraries(files[::-1])) == (tmp_path / "a.zip").read_bytes()
    symbols, footprints = archive.open_shelves(tmp_path / "a.zip")
    for path in files[1:]:
        packed = footprints.entry(f"Connector_USB:{path.stem}")
        assert read_footprint(packed) == read_footprint(path.read_text("utf-8"))
    for symbol in (item for item in parse(files[0].read_text("utf-8")) if item[0] == "symbol"):
        assert parse(symbols.entry(f"Timer:{symbol[1]}")) == symbol


@given(st.text(st.characters(min_codepoint=32, exclude_categories=["Cs"]) | st.just("\n")))
def test_any_text_stays_one_string_through_quoting_and_compacting(text):
    assert parse(source_text.compact(f"(a\n  {source_text.quoted(text)} )")) == ["a", text]


def test_small_holes_are_widened_and_tiny_ones_refused():
    jack = embedded().footprint("Connector_Audio:Jack_3.5mm_CUI_SJ1-3523N_Horizontal")
    mended, changes = mend.mended(jack)
    assert changes == ["holes of 0.4 mm are widened to 0.5 mm"]
    assert min(min(pad.drill.size) for pad in mended.pads) == mm(0.5)
    tiny = replace(jack.pads[-1], drill=Drill((mm(0.1), mm(0.1))))
    with pytest.raises(mend.BeyondFabError):
        mend.mended(replace(jack, pads=(tiny,)))


@pytest.mark.parametrize(
    ("unit", "value", "spellings"),
    [
        (
            "Ω",
            4700,
            ["4k7", "4K7", "4.7k", "4,7 kΩ", "4700 ohms", "4.7 kilo-ohm", "4,700R", "4.7k\u2126"],
        ),
        ("Ω", 1e6, ["1M", "1 MOhm", "1meg", "1M0"]),
        ("Ω", 1e-3, ["1m", "1mR", "1 milliohm", "R001", "0R001"]),
        ("F", 1e-7, ["0.1uF", "100n", "100 NF", ".1µF", "0u1", "50V X7R 0603 100nF"]),
        ("F", 4.7e-6, ["4,7 µF", "4u7", "4.7μF", "4.7UF/25V"]),
        ("F", 1e-3, ["1,000uF", "1mF"]),
        ("Hz", 16e6, ["16MHz", "16 mhz", "16.000MHZ"]),
        ("W", 0.25, ["1/4W", "250mW"]),
        ("V", 3.3, ["3V3", "3.3 V"]),
    ],
)
def test_values_as_people_type_them(unit, value, spellings):
    assert {text: values.principal(text, unit) for text in spellings} == dict.fromkeys(
        spellings, value
    )


@given(st.integers(1, 9999), st.integers(-12, 6))
def test_a_spelled_value_reads_back(digits, power):
    value = digits * 10.0**power
    assert values.stated(values.spelled(value, "Ω"), "Ω") == pytest.approx(value, rel=1e-9, abs=0)


def test_packages_agree_within_a_line_and_never_across():
    packages = [
        ["SOIC-8 150mil", "SOP-8_3.9x4.9mm", "SO8 narrow"],
        ["SOIC-8-208mil", "SOIC-8_5.3x5.3mm_P1.27mm"],
        ["SOT-23-5", "SOT-25", "TSOT23-5", "SOT-753"],
        ["SOT-23-6", "SOT-26"],
        ["SOT-23-3", "SOT-23-3L"],
        ["SMA", "DO-214AC", "SMA(DO-214AC)"],
        ["SOD-123"],
        ["SOD-123FL", "SOD-123F"],
        ["MSOP-10", "VSSOP-10", "TSSOP-10_3x3mm_P0.5mm"],
        ["QFN-32 5x5", "VQFN-32-1EP_5x5mm_P0.5mm_EP3.1x3.1mm"],
        ["QFN-32(4x4)"],
        ["DPAK", "TO-252-2", "TO-252-3_TabPin2"],
    ]
    spellings = [(line, text) for line, texts in enumerate(packages) for text in texts]
    for line, text in spellings:
        for other_line, other in spellings:
            assert agree(read_package(text), read_package(other)) == (line == other_line), (
                text,
                other,
            )
