"""Changes to a design, as a model or an assistant would give them, and what a board then shows."""

from soldermask.kicad.read import read_board
from soldermask.model import geometry
from soldermask.tools.edits import edited

LED = {
    "parts": [
        {"ref": "R90", "search": "2.2k resistor", "package": "0603"},
        {"ref": "D90", "search": "green LED", "package": "0603", "role": "ready LED"},
    ],
    "connect": {"R90.1": "+5V", "R90.2": "READY", "D90.A": "READY", "D90.K": "GND"},
}
"""For any design with nets called `+5V` and `GND`."""


def changed(design, **changes):
    return edited(design, changes)


def board_in(folder):
    return read_board(folder / "board.kicad_pcb")


def places(board):
    return {each.reference: (each.at, each.angle % 360, each.back) for each in board.footprints}


def references(board):
    """Where each part's reference is on the silkscreen."""
    texts = ((f, text) for f in board.footprints for text in f.texts if "SilkS" in text.layer)
    return {f.reference: geometry.on_board(f, t.at) for f, t in texts if t.text == f.reference}


def files_in(folder):
    """A build's files, without its lock, its replies and the builds that it has kept."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    own = (p for p in paths if not {"revisions", "lock", "replies"} & set(p.parts))
    return {path.as_posix(): (folder / path).read_bytes() for path in own}


def said(verdict, code):
    return " ".join(finding.message for finding in verdict.findings if finding.code == code)
