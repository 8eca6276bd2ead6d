"""Drill files: their commands, and what their numbers mean."""

import pytest

from gerber.samples import DRILL
from soldermask import gerber
from soldermask_base.errors import InputError


def drilled(header, *holes, tool="T1C0.5", **options):
    lines = ["M48", header, tool, "%", "T1", *holes, "M30"]
    return gerber.parse("\n".join(lines).encode(), name="f.drl", **options)


def places(image):
    return [hole["points"][-1] for hole in image.objects()]


def test_hits_repeats_patterns_slots_and_routing():
    image = gerber.parse(DRILL)
    objects = image.objects()

    assert (image.kind, image.counts) == ("excellon", {"holes": 9, "slots": 4})
    assert (image.diameters_mm, image.warnings) == ([0.8, 2.0], [])
    assert places(image)[:4] == [(1, 2), (3.5, 2), (6, 2), (12, 10)]
    assert places(image)[4:10] == [(x, y) for y in (20, 23, 26) for x in (0, 1)]
    assert [o["arcs"] for o in objects[-2:]] == [{1: ((22, 5), True)}, {1: ((22, 9), False)}]
    assert objects[0]["attributes"] == {".AperFunction": "Plated,PTH"}
    assert objects[-1]["attributes"] == {".AperFunction": "NonPlated,NPTH"}
    assert image.attributes == {".FileFunction": "MixedPlating,1,2"}


@pytest.mark.parametrize(
    ("header", "hole"),
    [
        ("METRIC", "X12.7Y-2.54"),
        ("METRIC,LZ", "X0127Y-00254"),
        ("METRIC,TZ", "X12700Y-2540"),
        ("METRIC,TZ,0000.00", "X1270Y-254"),
        ("METRIC", "X+012700Y-002540"),
        ("METRIC", "X01270Y-00254"),
        ("M71", "X12700Y-2540"),
        ("INCH", "X005Y-001"),
        ("INCH,TZ", "X5000Y-1000"),
        (";FILE_FORMAT=4:4\nMETRIC,LZ", "X00127Y-000254"),
        (";FILE_FORMAT=2:5\nINCH,TZ", "X50000Y-10000"),
        ("; FORMAT={3:3/ absolute / metric / keep zeros}", "X012700Y-002540"),
        ("; Format : 3.4 / Absolute / MM / Leading", "X127000Y-25400"),
        ("metric,tz ; by hand", "x12700 y-2540 ; a via"),
        ("METRIC\nG93X10.0Y0.0", "X2.7Y-2.54"),
    ],
)
def test_one_hole_in_many_encodings(header, hole):
    assert places(drilled(header, hole)) == [(12.7, -2.54)]


def test_incremental_and_modal_coordinates():
    image = drilled("METRIC", "X1.0Y1.0", "X2.0", "G91", "Y1.0", "X-1.0")

    assert places(image) == [(1, 1), (2, 1), (2, 2), (1, 2)]


def test_a_raised_tool_cuts_nothing():
    image = drilled("METRIC", "G00X0.Y0.", "G01X1.", "M15", "X2.", "M16", "X3.")

    assert [slot["points"] for slot in image.objects()] == [[(1, 0), (2, 0)]]


def test_each_assumption_is_a_warning():
    image = gerber.parse(b"%\nT1C.028F200S100\nX005Y0125\nM30\n")

    assert places(image) == [(12.7, 31.75)]
    assert image.warnings == [
        "line 2: no unit is stated: inches assumed, from the tool sizes",
        "line 3: no digit count is stated: Excellon's 2.4 assumed",
    ]


@pytest.mark.parametrize(
    ("header", "tool", "hole", "cause", "remedy", "x"),
    [
        ("INCH", "T1C0.03", "X125Y1255", "leading or trailing zeros", "INCH,TZ", 0.3175),
        ("INCH", "T1C0.03", "X00100000Y0", "8-digit numbers", "INCH,LZ,000.00000", 25.4),
        ("METRIC,TZ", "T1C0.5", "X1270000Y0", "7-digit numbers", "METRIC,TZ,000.0000", 127),
        ("", "T1C0.2", "X1.0Y1.0", "neither INCH nor METRIC", "metric", 1),
    ],
)
def test_an_ambiguous_format_is_refused_until_it_is_given(header, tool, hole, cause, remedy, x):
    with pytest.raises(InputError, match=rf"f\.drl: line \d: ambiguous number format: .*{cause}"):
        drilled(header, hole, tool=tool)

    assert places(drilled(header, hole, tool=tool, drill_format=remedy))[0][0] == x


def test_allegro_keeps_its_format_beside_the_file_and_its_tools_in_comments(tmp_path):
    tool = ";   Holesize {}. = {} Tolerance = +0/-0 PLATED MILS Quantity = 1\n".format
    text = tool(1, 10) + tool(2, 20) + "%\nG90\nX00100000Y00000000\nM00\nX00200000Y00000000\nM30"
    (tmp_path / "a.drl").write_text(text)
    (tmp_path / "nc_param.txt").write_text(
        "INTEGER-PLACES  3\nDECIMAL-PLACES  5\nOUTPUT-UNITS  ENGLISH\n"
    )

    for image in gerber.read(tmp_path / "a.drl"), gerber.read_all(tmp_path)["a.drl"]:
        holes = [(*hole["points"], hole["diameter_mm"]) for hole in image.objects()]
        assert holes == [((25.4, 0), 0.254), ((50.8, 0), 0.508)]


@pytest.mark.parametrize(
    ("holes", "message"),
    [
        (["X1.0Y1.0X2.0Y2.0"], "line 6: cannot read 'X1.0Y1.0X2.0Y2.0'"),
        (["X1.0Y1.0G84X5.0"], "line 6: the canned cycle G84 is not supported"),
        (["M15", "G02X1.0Y1.0"], "line 7: an arc has neither a radius"),
        (["R10001X1.0"], "outside 0 to 10000"),
        (["R10000X0.001"] * 201, "more than 2000000 holes"),
    ],
)
def test_refusals(holes, message):
    with pytest.raises(InputError, match=message):
        drilled("METRIC", *holes)
