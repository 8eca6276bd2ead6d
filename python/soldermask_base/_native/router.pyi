from collections.abc import Callable

def route_board(
    board: bytes, settings: bytes, watch: Callable[[int, int, int], object] | None
) -> tuple[bytes, bytes]: ...
