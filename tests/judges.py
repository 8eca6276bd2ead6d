"""The outside programs that judge our files."""

import functools
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

KICAD_LIBRARIES = Path("/usr/share/kicad")
SYSTEM_PYTHON = "/usr/bin/python3"  # the only one that can import KiCad's pcbnew


@functools.cache
def present(name):
    if name == "kicad-libraries":
        return (KICAD_LIBRARIES / "footprints").is_dir()
    if name == "pcbnew":
        probe = [SYSTEM_PYTHON, "-c", "import pcbnew"]
        return present("kicad") and subprocess.run(probe, capture_output=True).returncode == 0
    return shutil.which("kicad-cli" if name == "kicad" else name) is not None


def kicad_drc(board, *flags):
    """KiCad's DRC report on a board: errors only, unless `flags` say otherwise."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "drc.json")
        command = ["kicad-cli", "pcb", "drc", "--format", "json", "--units", "mm", "-o", report]
        subprocess.run(
            [*command, *(flags or ["--severity-error"]), board], check=True, capture_output=True
        )
        return json.loads(report.read_bytes())
