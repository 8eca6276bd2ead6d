"""One build as the page asks for it, and as the worker process carries it out."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

from pydantic import Field

from soldermask.kicad.read import read_board
from soldermask.model.design import Design
from soldermask.model.design_file import read_design
from soldermask.resolve import Sources, lock
from soldermask.web.revision import Move, board_to_keep, with_moves
from soldermask.web.views import BOARD
from soldermask.workspace import realise
from soldermask.workspace.folder import DESIGN


@dataclass(frozen=True, slots=True)
class Order:
    prompt: str | None = None
    design: str | None = None
    """The text of a design file."""
    source: str = "design"
    """What to call that text in an error."""
    parent: str | None = None
    """The build that this one revises, whose parts it uses again."""
    keep: bool = False
    """Whether the parent's outline, placement and tracks are to stand."""
    moves: dict[str, Move | None] = field(default_factory=dict)
    """By reference: where to lock a part, or None to unlock it."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


@dataclass(frozen=True, slots=True)
class Work:
    order: Order
    design: Design | None
    parent: Path | None
    output: Path
    diary: Path
    """Gets a line as each stage starts: its name, and the time."""
    sources: Sources
    backend: str

    def __call__(self) -> None:
        order, design, sources, keep = self.order, self.design, self.sources, None
        if self.parent and (pinned := self.parent / lock.FILE_NAME).is_file():
            sources = replace(sources, lock=pinned)
        if self.parent and design and (order.keep or order.moves):
            board = read_board(self.parent / BOARD)
            same_outline = design.board == read_design(self.parent / DESIGN).board
            design = with_moves(design, board, order.moves, sized=same_outline)
            keep = board_to_keep(design, board, sources) if order.keep and same_outline else None
        realise(
            design,
            self.output,
            prompt=order.prompt,
            backend=self.backend,
            seed=order.seed,
            sources=sources,
            keep=keep,
            precedent=self.parent is None,  # which would else be the very layout to get away from
            progress=self._note,
        )

    def _note(self, stage: str) -> None:
        with self.diary.open("a", encoding="utf-8") as diary:
            diary.write(f"{stage} {time.time()}\n")
