"""Gerber commands, against values worked out from the specification."""

import pytest

from gerber.samples import BLOCKS, GERBER, HEAD
from soldermask import gerber
from soldermask_base.errors import InputError


def drawn(body, head=HEAD):
    return gerber.parse(f"{head}{body}M02*\n".encode(), name="f.gbr")


def test_a_file_with_every_kind_of_object():
    image = gerber.parse(GERBER)

    assert image.counts == {"flashes": 12, "draws": 2, "arcs": 2, "regions": 1}
    assert image.attributes == {".FileFunction": "Copper,L1,Top"}
    assert image.warnings == []
    assert [o for o in image.objects() if o["kind"] == "arc"][1] == {
        "kind": "arc",
        "dark": True,
        "points": [(7, 20), (9, 18)],
        "arcs": {1: ((7, 18), True)},
        "aperture": 10,
        "diameter_mm": 0.5,
        "attributes": {".AperFunction": "Conductor", ".N": "GND"},
    }
    assert image.objects()[-1]["attributes"] == {}


@pytest.mark.parametrize(
    ("body", "bbox"),
    [
        ("D10*X10000Y0D02*G75*G03X0Y10000I-10000D01*", (-0.5, -0.5, 1.5, 1.5)),
        ("D10*X10000Y0D02*G75*G02X0Y10000I-10000D01*", (-1.5, -1.5, 1.5, 1.5)),
        ("D10*X10000Y0D02*G75*G02I-10000D01*", (-1.5, -1.5, 1.5, 1.5)),
        ("D10*X10000Y0D02*G74*G02I10000D01*", (0.5, -0.5, 1.5, 0.5)),
        ("D10*X10000Y0D02*G74*G03X0Y10000I10000D01*", (-0.5, -0.5, 1.5, 1.5)),
        ("D10*X10000Y0D02*G03X0Y10000I10000D01*", (-0.5, -0.5, 1.5, 1.5)),
        ("D11*X0Y0D02*X50000Y50000D01*", (-1, -0.5, 6, 5.5)),
        ("D11*%LR90*%X0Y0D03*", (-0.5, -1, 0.5, 1)),
        ("D11*%LS3*%X10000Y0D03*", (-2, -1.5, 4, 1.5)),
        ("D10*G91*X10000D03*X10000D03*Y10000D03*", (0.5, -0.5, 2.5, 1.5)),
        ("D10*G70*X10000Y0D03*", (24.9, -0.5, 25.9, 0.5)),
        ("D10*X1.5Y-2.5D03*", (1, -3, 2, -2)),
        ("%FSTAX24Y24*%D10*X015Y1D03*", (1, 9.5, 2, 10.5)),
        ("%OFA1B2*%D10*X0Y0D03*", (0.5, 1.5, 1.5, 2.5)),
        ("%MIA1B0*%D10*X10000Y0D02*G75*G03X0Y10000I-10000D01*", (-1.5, -0.5, 0.5, 1.5)),
        ("%SFA2B3*%D10*X10000Y10000D03*", (1.5, 2.5, 2.5, 3.5)),
        ("%IR90*%D11*X30000Y0D03*", (-0.5, 2, 0.5, 4)),
        ("%SRX3Y2I5J-4*%D10*X0Y0D03*", (-0.5, -4.5, 10.5, 0.5)),
        ("%AMM*1,1,1+2x3,(1+2)x-1,$9*%%ADD12M*%D12*D03*", (-6.5, -3.5, 0.5, 3.5)),
        ("%AMM*$1=$1/4/2*21,1,$1,2,3,0,90*%%ADD12M,8*%D12*D03*", (-1, 2.5, 1, 3.5)),
        ("%AMM*7,0,0,10,8,6,0*%%ADD12M*%D12*D03*", (-4, -4, 4, 4)),
        ("%ADD12P,2X4*%D12*D03*", (-1, -1, 1, 1)),
    ],
)
def test_extent(body, bbox):
    assert drawn(body).bbox_mm == pytest.approx(bbox)


def test_a_block_is_mirrored_then_turned_and_scaled():
    image = gerber.parse(BLOCKS)

    assert image.bbox_mm == pytest.approx((-2, -8, 2, 0))
    assert [(o["points"], o["dark"], o["diameter_mm"]) for o in image.objects()] == [
        ([(0, -4)], True, None),
        ([(0, -6)], False, 2),
    ]


def test_flashing_a_block_clear_swaps_its_polarities():
    image = gerber.parse(BLOCKS.replace(b"D20*\n%LR", b"D20*\n%LPC*%%LR"))

    assert [o["dark"] for o in image.objects()] == [False, True]


def test_each_contour_of_a_region_counts():
    square = "X0Y0D02*X10000D01*Y10000*X0*Y0*"

    assert drawn(f"G36*{square}X5Y5D02*{square}G37*G36*G37*").counts["regions"] == 2


def test_the_unit_may_come_after_the_apertures():
    image = drawn("G70*D10*X0Y0D03*", head="%FSLAX44Y44*%%ADD10C,1*%")

    assert (image.diameters_mm, image.warnings) == ([25.4], [])


@pytest.mark.parametrize(
    "resaved",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.replace(b"\n", b""),
        lambda data: b"\n\n" + data.replace(b"\n", b" \n\n") + b"\x1a\0\0",
        lambda data: data.replace(b"X200000D01", b"X200\n000D\n01"),
    ],
)
def test_line_ends_and_padding_change_nothing(resaved):
    image = gerber.parse(resaved(GERBER))

    assert (image.objects(), image.warnings) == (gerber.parse(GERBER).objects(), [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "D12*\nX0Y0D03*", "line 6: aperture D12 is not defined"),
        (HEAD + "X0Y0D03*", "line 5: something is drawn before any aperture is selected"),
        (HEAD + "D10*\nX1Q2D03*", "line 6: cannot read the operation 'X1Q2D03'"),
        (HEAD + "D10*\nX12", "line 6: the file ends in the middle of a statement"),
        (HEAD + "G36*\nX1Y1D01*", "the file ends inside a region"),
        (HEAD + "%ABD12*%", "the file ends inside a block aperture"),
        (HEAD + "%AB*%", "line 5: %AB*% closes a block aperture that was never opened"),
        (HEAD + "%ADD12GONE*%D12*D03*", "D12 cannot be used: no macro is named 'GONE'"),
        (HEAD + "%AMM*1,1,1/0,0,0*%%ADD12M*%D12*D03*", "divides by zero"),
        (HEAD + "%AMM*4,1,9,0,0,1,1*%%ADD12M*%D12*D03*", "fewer than its 9 corners"),
        (HEAD + "%IFother.gbr*%", "includes another file"),
        ("%MOMM*%\n%ADD10C,1*%\nD10*X10D03*", "line 3: ambiguous number format: a coordinate"),
        ("%FSLAX46Y46*%\n%ADD10C,1*%", "line 2: ambiguous number format: no %MOMM*%"),
        ("Dear fab,\nplease hurry.", "neither a Gerber nor an Excellon file"),
    ],
)
def test_refusals_name_the_file_line_and_cause(text, message):
    with pytest.raises(InputError, match=r"^f\.gbr: ") as refusal:
        gerber.parse(text.encode(), name="f.gbr")

    assert message in str(refusal.value)


def test_what_is_skipped_is_reported():
    image = gerber.parse((HEAD + "%ZZ1*%\nG99*\nHello\nD10*D03*").encode())

    assert image.counts["flashes"] == 1
    assert image.warnings == [
        "line 5: unknown command 'ZZ1' skipped",
        "line 6: unknown code G99 skipped",
        "line 7: unknown statement 'Hello' skipped",
        "line 8: no M02 ends the file, so it may be cut short",
    ]


def doubling_blocks(levels):
    block = "%ABD{}*%D{}*X0D03*X1D03*%AB*%".format
    return "".join(block(n + 1, n) for n in range(11, 11 + levels)) + "D03*"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%SRX10001Y1I1J1*%", "outside 0 to 10000"),
        ("%SRX10000Y10000I1J1*%D10*D03*D03*%SR*%", "more than 100000000 objects"),
        (doubling_blocks(30), "more than 100000000 objects"),
        ("".join(f"%ABD{n + 1}*%D{n}*D03*%AB*%" for n in range(11, 60)), "nested more than 32"),
        ("%ABD12*%" * 33, "nested more than 32"),
        ("%AMM*1,1," + "(" * 10_000 + "*%%ADD12M*%D12*D03*", "nested more than 32"),
        ("%AMM*" + "$1=1+1+1+1*" * 1000 + "%" + "%ADD12M*%" * 1000, "more than 5000000 steps"),
        ("".join(f"%TO.A{n},1*%" for n in range(65)), "more than 64 attributes"),
        ("D10*X99999999999999D03*", "further than a kilometre"),
        ("%ADD12P,1X360*%" * 14_000, "more than 5000000 steps"),
        ("%ADD12P,1X360*%D12*X1D01*", "D12 is too intricate to draw with"),
    ],
    ids=range(11),
)
def test_limits(body, message):
    with pytest.raises(InputError, match=message):
        drawn(body)


def test_repeats_within_the_limit_are_never_expanded():
    image = drawn("%SRX10000Y10000I1J1*%D10*D03*%SR*%")

    assert image.counts["flashes"] == 10**8
    assert len(gerber.render(image)) < 10**6
    with pytest.raises(ValueError, match="objects to list"):
        image.objects()


def test_a_picture_of_too_many_copies_is_refused():
    with pytest.raises(InputError, match="more than 5000000 copies"):
        gerber.render(drawn("%SRX10000Y1I1J1*%" * 501))


@pytest.mark.parametrize("filler", ["M00*\n", "G01\n"])
def test_long_runs_that_draw_nothing_are_read_once(filler):
    """Looking ahead from each of these lines would take minutes."""
    assert drawn(filler * 500_000 + "?*D10*D03*").counts["flashes"] == 1
