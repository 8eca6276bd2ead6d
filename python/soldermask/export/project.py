"""The KiCad project, and a picture of each side."""

from soldermask.kicad.write import board_text
from soldermask.kicad.write_project import project_json
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.codec import encode
from soldermask_base._native import artwork


def project_files(circuit: Circuit, board: Board) -> dict[str, bytes]:
    """What every build writes, whether or not it passes."""
    front, back = artwork.pictures(encode(board))
    return {
        "board.kicad_pcb": board_text(board, title=circuit.design.name).encode(),
        "board.kicad_pro": project_json(board.rules),
        "front.svg": front,
        "back.svg": back,
    }
