"""The package as users get it: installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import coil
import soldermask

ROOT = Path(__file__).parents[1]
# Compiled crates are shared with the checkout; nothing else of it may be in reach.
ENV = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
ENV["CARGO_TARGET_DIR"] = str(ROOT / "target")


def call(*command, **options):
    done = subprocess.run(command, env=ENV, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    call("uv", "build", "--wheel", "--out-dir", folder, ROOT)
    (built,) = folder.glob("*-abi3-*.whl")
    return built


def git_url(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.slow
@pytest.mark.parametrize("source", [wheel, git_url])
def test_both_commands_work(tmp_path, source):
    call("uv", "venv", "--python", sys.executable, tmp_path / "env")
    call("uv", "pip", "install", "--python", tmp_path / "env", source(tmp_path))
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    shutil.copy(ROOT / "examples/usb-c-supply.json", tmp_path)

    call(scripts / "soldermask", "build", "usb-c-supply.json", "-o", "out", cwd=tmp_path)
    assert json.loads((tmp_path / "out/verdict.json").read_bytes())["passed"]
    (tmp_path / "designs").mkdir()
    shutil.copy(tmp_path / "usb-c-supply.json", tmp_path / "designs/001-supply.json")
    call(scripts / "soldermask", "evaluate", "--designs", "designs", cwd=tmp_path)
    [row] = json.loads((tmp_path / "eval/results.json").read_bytes())["rows"]
    assert (row["passed"], row["tier"]) == (True, "A")
    answer = call(scripts / "coil", "evaluate", input="x=2&y=2&board=....", cwd=tmp_path)
    assert json.loads(answer)["status"] == "solved"
    report = json.loads(call(scripts / "coil", "bench", cwd=tmp_path))
    assert report["evaluations"][0]["cases"] == 12


def test_importing_coil_loads_no_board_code():
    code = "import sys, coil.cli; sys.exit('soldermask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("package", [soldermask, coil])
def test_every_public_name_is_there_and_no_other(package):
    assert all(getattr(package, name).__name__ == name for name in dir(package))
    assert not hasattr(package, "misspelt")
