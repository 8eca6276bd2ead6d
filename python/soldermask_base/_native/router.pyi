from collections.abc import Callable

def route_board(board: bytes, settings: bytes) -> tuple[bytes, bytes]: ...
def route_kicad(
    texts: tuple[str, str | None, str | None],
    settings: bytes,
    watch: Callable[[int, int, int], object] | None,
) -> tuple[bytes, bytes, str]: ...
def route_specctra(
    text: str, settings: bytes, watch: Callable[[int, int, int], object] | None
) -> tuple[bytes, bytes, tuple[list[str], str]]: ...
