"""Where a board lies and how large it is."""

from soldermask.model.board import Board
from soldermask.model.codec import decode, encode
from soldermask.model.footprint import Point
from soldermask_base._native import placer


def outline_rings(board: Board) -> tuple[tuple[Point, ...], ...]:
    """The closed rings of the board's own `Edge.Cuts`, with arcs and circles flattened."""
    edges = tuple(graphic for graphic in board.graphics if graphic.layer == "Edge.Cuts")
    bare = Board(board.layers, board.rules, graphics=edges)
    return decode(tuple[tuple[Point, ...], ...], placer.outline_rings(encode(bare)))


def outline_box(board: Board) -> tuple[Point, Point]:
    """The top left corner and the size of the upright box around the outline."""
    xs, ys = zip(*(point for ring in outline_rings(board) for point in ring), strict=True)
    return (min(xs), min(ys)), (max(xs) - min(xs), max(ys) - min(ys))
