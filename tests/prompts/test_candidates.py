"""The parts offered for one that was not found, and the look-up tools."""

import re

import pytest

from sketch import sketch
from soldermask import Sources
from soldermask.erc.descriptions import drain_amps
from soldermask.resolve.search import search
from soldermask.resolve.wanted import wants
from soldermask.tools.candidates import candidates
from soldermask.tools.parts import candidate_lines


@pytest.mark.parametrize(
    ("part", "pins", "expected"),
    [
        ("U1=ZQX99001||ambient light sensor", "SDA SCL", "Sensor_Optical:"),
        ("U1=ZQX99001||CAN transceiver", "TXD CANH", "Interface_CAN_LIN:"),
        ("Q1=ZQX99001||pump switch", "G D", "Transistor_FET:"),
        ("U1=TPS565299||", "SW VBST", "Regulator_Switching:TPS565"),
    ],
)
def test_candidates_suit_the_role_and_resolve_by_name(part, pins, expected):
    design = sketch(part, "; ".join(f"{pin}: {part[:2]}.{pin}" for pin in pins.split()))
    rows = candidates(next(wants(design)), Sources(), design)
    assert rows[0].symbol.startswith(expected)
    name = rows[0].symbol.partition(":")[2]
    assert search(name, limit=0, sources=Sources()).chosen.symbol == rows[0].symbol
    assert name in candidate_lines(next(wants(design)), Sources(), design)[0]


def offered(parts, nets):
    design = sketch(parts, nets)
    return candidates(next(wants(design)), Sources(), design)


def test_no_candidate_is_offered_where_the_catalogue_has_nothing_of_the_sort():
    assert offered("U1=ZQX99001||analog OSD", "A: U1.VIN; B: U1.SAG; C: U1.LOS; D: U1.HSYNC") == []


def test_candidates_are_of_one_sort_and_can_do_the_job():
    rows = offered("Q1=ZQX99001||pump switch", "G: Q1.G; LOW~4: Q1.D; GND@0~4: Q1.S")
    assert rows
    assert [row.symbol for row in rows if row.kind != "nmos"] == []
    assert all((drain_amps(row.description) or 4) >= 4 for row in rows)
    rows = offered("U1=ZQX99001||5 V boost", "BAT@3.7: U1.VIN; SW: U1.SW; OUT@5: U1.VOUT")
    assert rows
    assert [r.symbol for r in rows if re.search("(?i)^(?!.*(boost|up)).*down", r.description)] == []
    rows = offered("U1=24AA99999||EEPROM with MAC address", "SDA: U1.SDA; SCL: U1.SCL")
    assert {row.symbol.partition(":")[0] for row in rows} == {"Memory_EEPROM"}
