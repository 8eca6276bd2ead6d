"""Where a board lies and how large it is."""

from soldermask.model.board import Board
from soldermask.model.codec import encode
from soldermask.model.footprint import Point
from soldermask_base._native import artwork


def outline_box(board: Board) -> tuple[Point, Point]:
    """The top left corner and the size of the upright box around the board's own edges."""
    edges = [graphic for graphic in board.graphics if graphic.layer == "Edge.Cuts"]
    left, top, right, bottom = artwork.path_extent(encode(edges))
    return (left, top), (right - left, bottom - top)
