"""Write rust/board/font/newstroke.txt from the strokes that KiCad 9 draws.

Run it with the Python that can import `pcbnew`: `/usr/bin/python3 scripts/extract_font.py`.
"""

from pathlib import Path

import pcbnew

OUTPUT = Path(__file__).parents[1] / "rust/board/font/newstroke.txt"
UNIT = 100_000
UNITS_HIGH = 21
BLOCKS = [
    (0x0020, 0x007E),  # ASCII
    (0x00A0, 0x017F),  # Latin-1 and Latin Extended-A
    (0x0218, 0x021B),  # Romanian
    (0x0384, 0x03CE),  # Greek
    (0x0400, 0x045F),  # Cyrillic
    (0x2010, 0x203A),  # punctuation
    (0x2070, 0x208E),  # raised and lowered digits
    (0x20AC, 0x20AC),  # euro
    (0x2122, 0x2126),  # trade mark to ohm
    (0x2190, 0x2199),  # arrows
    (0x2202, 0x222B),  # mathematics
    (0x2248, 0x2248),
    (0x2260, 0x2265),
    (0x25A0, 0x25CF),  # squares, triangles and circles
]
BOARD = pcbnew.BOARD()


def segments(string):
    text = pcbnew.PCB_TEXT(BOARD)
    text.SetText(string)
    text.SetTextSize(pcbnew.VECTOR2I(UNIT * UNITS_HIGH, UNIT * UNITS_HIGH))
    text.SetTextThickness(2)  # the layout shifts with the pen's width
    text.SetHorizJustify(pcbnew.GR_TEXT_H_ALIGN_LEFT)
    text.SetVertJustify(pcbnew.GR_TEXT_V_ALIGN_TOP)
    ink = text.GetEffectiveTextShape(False)
    return [
        [(round(p.x / UNIT), round(p.y / UNIT) - UNITS_HIGH) for p in (seg.A, seg.B)]
        for seg in (shape.Cast().GetSeg() for shape in ink.GetSubshapes())
    ]


def glyph_line(code):
    """The advance is how far the glyph pushes a bar that follows it."""
    *own, bar = segments(chr(code) + "|")
    advance = bar[0][0] - segments("|")[0][0][0]
    strokes = []
    for start, end in own:
        if strokes and strokes[-1][-1] == start:
            strokes[-1].append(end)
        else:
            strokes.append([start, end])
    drawn = [" ".join(f"{x} {y}" for x, y in stroke) for stroke in strokes]
    return ",".join([f"{code} {advance}", *drawn]) + "\n"


if __name__ == "__main__":
    codes = [code for first, last in BLOCKS for code in range(first, last + 1)]
    OUTPUT.write_text("".join(map(glyph_line, codes)), encoding="ascii")
