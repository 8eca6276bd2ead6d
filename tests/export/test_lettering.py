import itertools
import json
import math
import random
import subprocess
from dataclasses import asdict

import pytest

import judges
from soldermask.kicad.lettering import text_extent, text_strokes
from soldermask.model.footprint import Text, mm

DRAW = """
import json, sys, pcbnew
board, drawn = pcbnew.BOARD(), []
for given in json.load(sys.stdin):
    text = pcbnew.PCB_TEXT(board)
    text.SetText(given["text"])
    text.SetItalicFlag(given["italic"])
    text.SetPosition(pcbnew.VECTOR2I(*given["at"]))
    text.SetTextSize(pcbnew.VECTOR2I(*given["size"]))
    text.SetTextThickness(given["thickness"])
    text.SetTextAngleDegrees(given["angle"])
    text.SetMirrored(given["mirrored"])
    side = {"start": -1, "centre": 0, "end": 1}
    text.SetHorizJustify(side[given["horizontal"]])
    text.SetVertJustify(side[given["vertical"]])
    ink = text.GetEffectiveTextShape(False)
    segments = [shape.Cast().GetSeg() for shape in ink.GetSubshapes()]
    drawn.append([[p.x, p.y] for s in segments for p in (s.A, s.B)])
print(json.dumps(drawn))
"""
STRINGS = [
    "R12",
    "".join(map(chr, range(32, 127))),
    "4.7 kΩ ±1% 10µF 25°C → Größe Ελλάδα Привет",
    "two\nlines of text",
    "gap\n\nthen a last break\n",
    "~{RESET}/PC6 V_{CC} I^{2}C",
    "~{CS_{1} x} a_{b^{c}} _{~{d}}",
    "open ~{never closed",
    "~{a ~{b} c",
    "~ _ ^ {} } ~{} ~{a{b}c} ~{a{ }c}",
    "a\tbc\tWWWWWWWW\td",
]
ALIGN = ["start", "centre", "end"]


def by_kicad(texts):
    given = json.dumps([asdict(text) for text in texts])
    command = [judges.SYSTEM_PYTHON, "-c", DRAW]
    return json.loads(subprocess.check_output(command, input=given, text=True))


@pytest.mark.judge("pcbnew")
def test_every_stroke_lies_where_kicad_draws_it():
    chance = random.Random(1)
    texts = [
        Text(
            string,
            (mm(3), mm(-7)),
            "F.SilkS",
            angle=chance.choice([0, 90, 180, 33.3]),
            size=(mm(chance.uniform(0.6, 2)), mm(chance.uniform(0.6, 2))),
            thickness=mm(chance.choice([0.05, 0.1, 0.15])),
            horizontal=horizontal,
            vertical=vertical,
            mirrored=chance.random() < 0.5,
            italic=chance.random() < 0.5,
        )
        for string, horizontal, vertical in itertools.product(STRINGS, ALIGN, ALIGN)
    ]
    for text, theirs in zip(texts, by_kicad(texts), strict=True):
        ours = [p for way in text_strokes(text) for ends in itertools.pairwise(way) for p in ends]
        assert len(ours) == len(theirs), text
        assert max(map(math.dist, ours, theirs)) < 100, text


@pytest.mark.judge("pcbnew")
def test_the_box_for_a_missing_glyph_holds_what_kicad_draws():
    text = Text("電源入力", (0, 0), "F.SilkS")
    left, top, right, bottom = text_extent(text)
    assert all(left <= x <= right and top <= y <= bottom for x, y in by_kicad([text])[0])


def test_the_extent_includes_the_pen():
    _, top, _, bottom = text_extent(Text("H", (0, 0), "F.SilkS"))
    assert bottom - top == pytest.approx(mm(1.15), abs=2)


def test_blank_text_takes_no_room():
    assert text_extent(Text(" ", (5, 7), "F.SilkS")) == (5, 7, 5, 7)


def test_deep_markup_is_drawn():
    assert text_strokes(Text("~{" * 20_000 + "}" * 20_000, (0, 0), "F.SilkS", size=(100, 100)))
