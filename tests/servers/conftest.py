"""A real `soldermask serve`, on a folder that holds two builds made before it started."""

import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from model_server import forget_backends
from sketch import sketch
from soldermask import realise

MARKUP = "<script>alert(1)</script>"


@dataclass
class Workbench:
    process: subprocess.Popen
    address: str
    folder: Path


@pytest.fixture(scope="session")
def lamp():
    parts = "J1=2; R1=1k|0603; R2=10k|0603; D1=red LED|0603"
    nets = "+5V@5: J1.1 R1.1 R2.1; LED/A: R1.2 D1.A; GND@0: J1.2 D1.K R2.2"
    return replace(sketch(parts, nets), name="lamp")


@pytest.fixture(scope="session")
def workbench(tmp_path_factory, lamp):
    folder = tmp_path_factory.mktemp("workbench") / "builds"
    realise(lamp, folder / "lamp")
    parts = f"J1=2; <script>=1k resistor|0603|{MARKUP}; U1={MARKUP}"
    marked = sketch(parts, "<b>: J1.1 <script>.1 U1.1; <img>: J1.2 <script>.X")
    realise(replace(marked, name=MARKUP, description=MARKUP), folder / "marked & #1")
    command = [sys.executable, "-m", "soldermask", "serve", folder, "--port", "0"]
    with pytest.MonkeyPatch.context() as patch:
        forget_backends(patch)
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    with process:
        yield Workbench(process, process.stdout.readline().split()[-1], folder)
        process.terminate()
