"""The KiCad project, and pictures of its schematic and of each side."""

from soldermask.catalogue.library import embedded
from soldermask.export.schematic import schematic
from soldermask.kicad.write import board_text
from soldermask.kicad.write_footprint import model_lists
from soldermask.kicad.write_project import project_json
from soldermask.model.board import Board
from soldermask.model.circuit import Circuit
from soldermask.model.codec import encode
from soldermask_base._native import artwork


def project_files(circuit: Circuit, board: Board) -> dict[str, bytes]:
    """What every build writes, whether or not it passes."""
    front, back = artwork.pictures(encode(board))
    drawn = schematic(circuit, board)
    linked = board_text(
        drawn.board, title=circuit.design.name, links=drawn.links, models=_models(board)
    )
    return {
        "board.kicad_pcb": linked.encode(),
        "board.kicad_pro": project_json(drawn.board.rules),
        "board.kicad_sch": drawn.text.encode(),
        "schematic.svg": drawn.svg.encode(),
        "front.svg": front,
        "back.svg": back,
    }


def _models(board: Board) -> dict[str, str]:
    """What KiCad's 3D viewer shows for each library footprint."""
    library = embedded()
    names = filter(library.has_footprint, {footprint.name for footprint in board.footprints})
    return {name: model_lists(library.footprint_text(name)) for name in names}
