import base64
import io
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from PIL import Image

from soldermask.export import project_files, report_page
from soldermask.model.circuit import Offer
from soldermask.model.finding import Finding
from soldermask.model.review import Check
from soldermask.verdict import Stage, circuit_verdict

STAGES = tuple(map(Stage, ["resolve", "erc", "place", "route", "drc", "export", "read_back"]))
MARKUP = '"><script src=x>{{ 7*7 }}</script>'


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.sources += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def passed(circuit, *findings):
    verdict = circuit_verdict(circuit, findings, STAGES)
    return replace(verdict, parts_asked=len(circuit.parts), routed=True, fab_readable=True)


def test_the_page_holds_everything_and_needs_no_other_file(part, assembly, sampler):
    offer = Offer("Acme", "AC-1", "C77", "extended", 0.25, "2026-05-21")
    circuit, board = assembly(part("U1", sampler.footprints[0], "Widget", offer=offer))
    files = project_files(circuit, board) | {"schematic.svg": b"<svg/>"}
    verdict = passed(circuit, Finding("erc.heat", "not_checked", "The heat of U1"))
    page = Page(report_page(circuit, board, verdict, files))
    assert [
        base64.b64decode(s.removeprefix("data:image/svg+xml;base64,")) for s in page.sources
    ] == [files[f"{name}.svg"] for name in ("front", "back", "schematic")]
    for words in ["Passed", "Widget", "AC-1", "C77", "$1.25", "The heat of U1", "preview: U1"]:
        assert words in page.text


def test_the_review_shows_every_check_with_the_worst_first(blank):
    review = (
        Check("size", "share of the board covered", "good", 55.0, 40.0, "%"),
        Check("decoupling", "capacitor to its pin", "good", 1.25, 3.0, "mm", ("C1",)),
        Check("decoupling", "capacitor to its pin", "poor", 12.5, 3.0, "mm", ("C2",)),
    )
    verdict = replace(passed(blank), review=review, fabs=("jlcpcb", "oshpark"))
    text = Page(report_page(blank, None, verdict, {})).text
    assert text.index("12.5 mm") < text.index("1.25 mm") < text.index("55 %") < text.index("40 %")
    assert "JLCPCB, OSH Park" in text


def test_a_board_that_failed_says_so_and_lists_every_error(blank):
    errors = [Finding("erc.fault", "error", f"fault number {n}.") for n in range(30)]
    page = Page(report_page(blank, None, passed(blank, *errors), {}))
    assert "Do not order this board: 30 ERC errors" in page.text
    assert all(error.message in page.text for error in errors)


def test_a_stage_that_did_not_run_shows_no_count(blank):
    page = Page(report_page(blank, None, circuit_verdict(blank, ()), {}))
    assert "DRC errorsnot checked" in page.text


def test_text_from_a_design_stays_text(part, assembly, sampler):
    land = replace(sampler.footprints[0], name=MARKUP)
    circuit, board = assembly(part(MARKUP, land, MARKUP, offer=Offer(MARKUP, MARKUP, MARKUP)))
    circuit = replace(circuit, design=replace(circuit.design, name=MARKUP, description=MARKUP))
    verdict = passed(circuit, Finding("erc.fault", "error", MARKUP))
    page = Page(report_page(circuit, board, verdict, project_files(circuit, board)))
    assert "script" not in page.tags
    assert page.text.count(MARKUP) >= 10


@pytest.mark.judge("rsvg-convert")
@pytest.mark.parametrize("side", ["front", "back"])
def test_a_picture_shows_its_side_as_it_is_seen(blank, sampler, side):
    svg = project_files(blank, sampler)[f"{side}.svg"]
    picture = Image.open(io.BytesIO(subprocess.check_output(["rsvg-convert"], input=svg)))

    def seen(x, y):
        across = (x - 9.5 if side == "front" else 72.5 - x) / 63
        return picture.getpixel((across * picture.width, (y - 9.5) / 63 * picture.width))

    gold, mask, covered = (226, 194, 117, 255), (12, 74, 43, 255), (24, 116, 67, 255)
    assert seen(13.3, 14.4) == (gold if side == "front" else mask)  # a pad on the front
    assert seen(28, 47) == covered  # the pour
    assert seen(16, 45) == mask  # a hole in the pour
    assert seen(18.5, 19.2)[3] == seen(67, 45)[3] == seen(71.8, 49.8)[3] == 0  # drill, cut, corner
