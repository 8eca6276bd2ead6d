"""Regenerate the embedded catalogue from KiCad's libraries.

    python scripts/extract_catalogue.py [/usr/share/kicad]

It takes about two minutes. The result is 6 MB that no later commit can shrink, so do it rarely.
"""

import lzma
import sys
from pathlib import Path

from soldermask.catalogue.archive import pack, read_libraries
from soldermask_base.files import write_atomic

TARGET = Path(__file__).parents[1] / "python/soldermask/catalogue/data/kicad.zip"

# Logos, drawing aids and simulation models are not parts.
NOT_PARTS = {"Calibration_Scale", "Graphic", "Panelization", "Simulation_SPICE", "Symbol"}


def main(root: Path) -> None:
    symbols = [p for p in root.glob("symbols/*.kicad_sym") if p.stem not in NOT_PARTS]
    footprints = [
        p for p in root.glob("footprints/*/*.kicad_mod") if p.parent.stem not in NOT_PARTS
    ]
    if not symbols or not footprints:
        sys.exit(f"{root}: no KiCad libraries in symbols/ and footprints/")
    entries = read_libraries(symbols + footprints)
    archive = pack(*entries, effort=6 | lzma.PRESET_EXTREME)
    write_atomic(TARGET, archive)
    print(f"{len(entries[0]):,} symbols, {len(entries[1]):,} footprints, {len(archive):,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/kicad"))
