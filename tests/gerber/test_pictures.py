"""Our SVG beside gerbv's picture of the same file."""

import io
import subprocess

import orjson
import pytest
from PIL import Image, ImageChops, ImageFilter

from gerber.samples import BLOCKS, GERBER
from gerber.test_corpus import TURNED
from soldermask import gerber

pytestmark = [
    pytest.mark.judge("gerbv"),
    pytest.mark.judge("rsvg-convert"),
]

PIXELS_ACROSS = 700
MARGIN_MM = 0.5


def ours(image, size):
    command = ["rsvg-convert", "-b", "white", "-w", str(size[0]), "-h", str(size[1])]
    svg = gerber.render(image).encode()
    png = subprocess.run(command, input=svg, capture_output=True, check=True).stdout
    return ImageChops.invert(Image.open(io.BytesIO(png)).convert("L"))


def mismatch(path, folder):
    """The share of the ink that is in one picture and over two pixels from any in the other."""
    image = gerber.read(path)
    left, bottom, right, top = image.bbox_mm
    width, height = ((side + 2 * MARGIN_MM) / 25.4 for side in (right - left, top - bottom))
    origin = f"{(left - MARGIN_MM) / 25.4:.6f}x{(bottom - MARGIN_MM) / 25.4:.6f}"
    dpi = max(1, int(PIXELS_ACROSS / max(width, height)))
    view = [f"--origin={origin}", f"--window_inch={width:.6f}x{height:.6f}", f"--dpi={dpi}"]
    look = ["--border=0", "--antialias", "--background=#000000", "--foreground=#ffffffff"]
    png = folder / "gerbv.png"
    subprocess.run(["gerbv", "-x", "png", *view, *look, "-o", png, path], capture_output=True)
    theirs = Image.open(png).convert("L")
    pair = ours(image, theirs.size), theirs
    solid = [picture.point(lambda shade: 255 * (shade > 200)) for picture in pair]
    near = [p.point(lambda shade: 255 * (shade > 8)).filter(ImageFilter.MaxFilter(5)) for p in pair]
    Image.merge("RGB", (*pair, theirs)).save(folder / f"{path.name}.png")
    stray = sum(
        ImageChops.subtract(a, b).histogram()[255] for a, b in zip(solid, near[::-1], strict=True)
    )
    return stray / near[0].histogram()[255]


def test_every_kind_of_object(tmp_path):
    """Less what gerbv gets wrong: precedence, a polygon's turn, and a macro flashed clear."""
    plain = GERBER.replace(b"($1+$2)x0.5-$3/2", b"1.5").replace(b"1,15*", b"1,0*")
    (tmp_path / "all.gbr").write_bytes(plain.replace(b"X170000D03*\n%LPD", b"%LPD"))

    assert mismatch(tmp_path / "all.gbr", tmp_path) < 0.001


def test_a_clear_object_in_a_turned_block():
    picture = ours(gerber.parse(BLOCKS), (50, 90))

    assert [picture.getpixel((25, y)) for y in (25, 65, 80)] == [255, 0, 255]


@pytest.mark.slow
def test_real_files(shared, tmp_path):
    answers = orjson.loads((shared / "gerber/expected.json").read_bytes())
    agreed = [name for name, a in answers.items() if a["status"] == "agreed" and a["bbox_mm"]]
    agreed.remove(TURNED)
    shares = {name: mismatch(shared / "gerber/files" / name, tmp_path) for name in agreed}

    assert {name: share for name, share in shares.items() if share > 0.002} == {}
