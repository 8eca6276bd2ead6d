"""An earlier board's lettering, which stays where it was unless something has come in its way.

People copy a label to write their own, so its size does not show whose it is. One that is as a
build left it is known by its seal, and every other text is a person's.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from soldermask.kicad.lettering import text_extent
from soldermask.layout.silk import labels
from soldermask.model.board import Board
from soldermask.model.footprint import Footprint, Nm, Text, mm
from soldermask.model.geometry import Box, on_board

BESIDE_A_PIN = mm(10)
"""A text as near as this to a pad, which spells the pad's net, is taken for its label."""
_VOLTS = re.compile(r"-?[\d.]+V")


def own_texts(board: Board) -> list[Text]:
    """Returns the texts that a person wrote or moved."""
    return [text for text in board.texts if not _is_sealed(text)]


def kept_texts(earlier: Board, board: Board, names: Mapping[str, str]) -> tuple[Text, ...]:
    """Returns a person's texts, but for the label of a pin that has moved or changed its net."""
    now = {(pad.net, on_board(f, pad.at)) for f in board.footprints for pad in f.pads}
    pads = [(pad.net, on_board(f, pad.at)) for f in earlier.footprints for pad in f.pads if pad.net]

    def misleads(text: Text) -> bool:
        words = " ".join(word for word in text.text.split() if not _VOLTS.fullmatch(word))
        named = (pad for pad in pads if (words or text.text) in labels.short_names(pad[0]))
        net, at = min(named, key=lambda pad: math.dist(pad[1], text.at), default=("", text.at))
        return bool(net) and math.dist(at, text.at) < BESIDE_A_PIN and (names[net], at) not in now

    return tuple(text for text in own_texts(earlier) if not (_is_label(text) and misleads(text)))


class Lettering:
    """Each method returns the texts that are to stand, or None if they are to be placed anew."""

    def __init__(self, earlier: Board, board: Board) -> None:
        """`board` has the texts that were kept."""
        self._footprints = {footprint.reference: footprint for footprint in earlier.footprints}
        self._sealed = list(filter(_is_sealed, earlier.texts))
        self._moved = list(filter(_is_label, board.texts))

    def has(self, ref: str) -> bool:
        return ref in self._footprints

    def reference(self, footprint: Footprint) -> list[Text] | None:
        old = self._footprints.get(footprint.reference)
        if not old or (old.angle % 360, old.back) != (footprint.angle % 360, footprint.back):
            return None
        texts = list(_references(old, footprint))
        if (old.name, old.at) == (footprint.name, footprint.at):
            return texts
        return texts if texts and old.name == footprint.name else None

    def pins(self, choices: Sequence[Sequence[Text]]) -> list[Text] | None:
        """Takes the choice that was made before, less the names that a person has moved."""
        there = {(text.text, text.at, text.layer) for text in self._sealed}

        def is_there(text: Text) -> bool:
            return (text.text, labels.sealed(text).at, text.layer) in there

        best = max(choices, key=lambda texts: sum(map(is_there, texts)))
        texts = [
            text for text in best if is_there(text) or not self._was_moved(text.text, _extent(text))
        ]
        return texts if not texts or any(map(is_there, texts)) else None

    def caption(self, words: str, beside: Box, reach: Nm, layer: str = "") -> list[Text] | None:
        """Takes the text with these words within `reach` of a box, and on `layer` if given."""
        sealed = (text for text in self._sealed if layer in ("", text.layer))
        alike = [text for text in sealed if _letters(text.text) == _letters(words)]
        near = [text for text in alike if text.text.split() == labels.plain(words).split()] or alike
        if near := [text for text in near if _extent(text).gap(beside) <= reach]:
            return [min(near, key=lambda text: _extent(text).gap(beside))]
        return [] if self._was_moved(words, beside) else None

    def _was_moved(self, words: str, beside: Box) -> bool:
        alike = (text for text in self._moved if _letters(text.text) == _letters(words))
        return any(_extent(text).gap(beside) < BESIDE_A_PIN for text in alike)


def _references(old: Footprint, new: Footprint) -> Iterator[Text]:
    for text in old.texts:
        if text.text == old.reference and text.layer.endswith("SilkS"):
            yield replace(text, at=on_board(new, text.at))


def _extent(text: Text) -> Box:
    left, top, right, bottom = text_extent(text)
    return Box(right, -top, -left, bottom)


def _is_label(text: Text) -> bool:
    return text.size == (labels.WIDTH, labels.HEIGHT) and text.layer.endswith("SilkS")


def _is_sealed(text: Text) -> bool:
    return _is_label(text) and text == labels.sealed(text)


def _letters(words: str) -> str:
    return "".join(re.findall(r"[^\W_]", words))
