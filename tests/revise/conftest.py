"""A small built board, of which each test gets a copy."""

import shutil
from dataclasses import replace

import pytest

from sketch import sketch
from soldermask import realise

PARTS = (
    "J1=2 position screw terminal 5.08mm||5 V input; U1=NE555|SOIC-8; C1=100nF|0603|U1 decoupling;"
    "C2=10uF 16V|0805|timing; C3=10nF|0603; R1=10k|0603; R2=47k|0603; R3=1k|0603;"
    "D1=red LED|0603|blink; J2=3||signals"
)
NETS = (
    "+5V@5~0.1: J1.1 U1.VCC U1.4 C1.1 R1.1 J2.1; GND@0: J1.2 U1.GND C1.2 C2.2 C3.2 D1.K J2.3;"
    "DIS: U1.7 R1.2 R2.1; THR: U1.6 U1.2 R2.2 C2.1; CV: U1.5 C3.1; OUT: U1.3 R3.1 J2.2;"
    "LED: R3.2 D1.A"
)


@pytest.fixture(scope="session")
def design():
    return replace(sketch(PARTS, NETS), name="blinker", description="An NE555 blinker.")


@pytest.fixture(scope="session")
def original(tmp_path_factory, design):
    folder = tmp_path_factory.mktemp("revise") / "blinker"
    assert realise(design, folder, precedent=False).passed
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "blinker")
