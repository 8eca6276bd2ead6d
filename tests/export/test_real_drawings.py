"""Rotation against EasyEDA's recorded drawings.

The expected turns follow from EasyEDA's own names, which end in pin 1's corner. KiCad has pin 1 at
the top left, so TL needs no turn, BR 180 degrees and BL 270.
"""

import json
import lzma

import pytest

from soldermask.catalogue.easyeda import convert
from soldermask.catalogue.library import embedded
from soldermask.export.rotation import correction
from soldermask.resolve.drawn import with_drawing

TURNS = {"TL": 0, "BR": 180, "BL": 270}
PAIRS = {
    "C6186": "Package_TO_SOT_SMD:SOT-223-3_TabPin2",
    "C8545": "Package_TO_SOT_SMD:SOT-23",
    "C9972": "Package_TO_SOT_SMD:SOT-23",
    "C82173": "Package_TO_SOT_SMD:SOT-23-6",
    "C96225": "Package_TO_SOT_SMD:SOT-363_SC-70-6",
    "C2998002": "Package_TO_SOT_SMD:SOT-143",
    "C7950": "Package_SO:SOIC-8_3.9x4.9mm_P1.27mm",
    "C60708": "Package_SO:TSSOP-14_4.4x5mm_P0.65mm",
    "C2652953": "Package_SO:TSSOP-14_4.4x5mm_P0.65mm",
    "C113367": "Package_SO:MSOP-8_3x3mm_P0.65mm",
    "C490691": "Package_SO:SSOP-28_5.3x10.2mm_P0.65mm",
    "C14877": "Package_QFP:TQFP-32_7x7mm_P0.8mm",
    "C472489": "Package_QFP:LQFP-64_10x10mm_P0.5mm",
    "C15464": "Package_DFN_QFN:QFN-16-1EP_3x3mm_P0.5mm_EP1.7x1.7mm_ThermalVias",
    "C46749": "Package_DIP:DIP-8_W7.62mm",
}


@pytest.fixture(scope="module")
def replies(shared):
    with lzma.open(shared / "parts/replies/easyeda-components.jsonl.xz") as lines:
        return {reply["lcsc"]: reply["result"] for reply in map(json.loads, lines)}


@pytest.mark.parametrize(("code", "footprint"), PAIRS.items())
def test_the_fit_finds_pin_ones_corner(replies, part, code, footprint):
    [corner] = TURNS.keys() & replies[code]["packageDetail"]["title"].split("-")
    chip = with_drawing(part("U1", embedded().footprint(footprint)), convert(replies[code]))
    assert correction(chip) == (TURNS[corner], True)
