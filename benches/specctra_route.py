"""Routes a KiCad board the way another program would call us: through `.dsn` and `.ses`.

    python benches/specctra_route.py IN.kicad_pcb OUT.kicad_pcb SECONDS

KiCad's pcbnew module exports the design and imports the session, so that a benchmark for routers
of KiCad boards can judge the result.
"""

import sys
import tempfile
from pathlib import Path

from soldermask.copper.settings import RouteSettings
from soldermask.routing import route_file

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from sample_boards import pcbnew

# KiCad exports no board with a reference twice.
EXPORT = """
for number, part in enumerate(board.GetFootprints()):
    part.SetReference(f"X{number}")
assert pcbnew.ExportSpecctraDSN(board, other)
"""
IMPORT = "assert pcbnew.ImportSpecctraSES(board, other); board.Save(sys.argv[3])"


def main(source, target, seconds):
    with tempfile.TemporaryDirectory() as folder:
        design, session = Path(folder, "board.dsn"), Path(folder, "board.ses")
        pcbnew(EXPORT, source, design)
        route_file(design, session, RouteSettings(time_limit=float(seconds)))
        pcbnew(IMPORT, source, session, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
