"""Catalogue parts that might do the job of one that was not found. The model judges them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from soldermask.catalogue import numbers
from soldermask.catalogue.library import Library
from soldermask.model.design import OWED, Design, PartRequest
from soldermask.resolve import Sources
from soldermask.resolve.choice import RefusedError, short
from soldermask.resolve.finder import Finder
from soldermask.resolve.palette import PaletteRow, palette
from soldermask.resolve.pin_names import PinNames
from soldermask.resolve.wanted import Wanted
from soldermask.wire.ledger import ref_of

MOST = 12
_TRIED = 120
_NEAREST = 24
_OF_ONE_FAMILY = 2
_FAMILY_LETTERS = 6
# Each of these is weighed against the keywords, whose best match counts 1.
_NUMBER_WEIGHT = 0.09
"""For each leading character of the part number that a name shares, from the fourth."""
_PINS_WEIGHT = 0.8
_FIGURES_WEIGHT = 0.7
_KIN_WEIGHT = 0.5
_BOARD_WEIGHT = 0.35
_RAIL_WEIGHT = 0.2
_UNDERRATED = 0.6
_LIBRARIES = {
    "Q": ("Transistor",),
    "D": ("Diode", "LED", "Power_Protection"),
    "LED": ("LED",),
    "BR": ("Diode_Bridge",),
    "L": ("Filter", "Transformer"),
    "J": ("Connector",),
    "K": ("Relay",),
    "MK": ("Sensor_Audio",),
    "PS": ("Converter", "Regulator"),
    "SW": ("Switch",),
}
"""Where to look, by the letters of the reference. Any other may be anywhere."""
_NO_BOARD = Design("", (), ())
_SAME_THING = (
    "buck stepdown bec",
    "boost stepup",
    "ldo dropout",
    "rtc realtime",
    "gyro gyroscope imu",
    "pchannel pmos",
    "nchannel nmos",
    "opamp operational",
    "isolated isolation",
    "choke commonmode",
    "bldc brushless 3phase threephase",
)
_FILLER = frozenset(
    [
        "a",
        "an",
        "and",
        "at",
        "for",
        "in",
        "left",
        "of",
        "on",
        "open",
        "or",
        "the",
        "to",
        "with",
        "pin",
        "pins",
    ]
)


@dataclass(frozen=True, slots=True)
class _Index:
    about: dict[str, str]
    """Each symbol's description."""
    having: dict[str, set[str]]
    """The symbols that have each word."""


def candidates(wanted: Wanted, sources: Sources, design: Design = _NO_BOARD) -> list[PaletteRow]:
    """The likeliest first. Each resolves by its symbol's name, from the libraries alone."""
    finder = Finder(Sources(libraries=sources.libraries))
    scores = _likeness(wanted, design, finder.library)
    ranked = sorted(scores, key=lambda name: (-scores[name], name))
    rows = {}
    for name in _varied(ranked, 2 * _OF_ONE_FAMILY, _TRIED):
        request = PartRequest(wanted.request.ref, short(name), short(name))
        try:
            part, _ = finder.find(replace(wanted, request=request))
        except RefusedError:
            continue
        if part.symbol == name:
            rows[name] = palette(part)
            scores[name] += _PINS_WEIGHT * _share_of_pins(wanted, PinNames.of(part), rows[name])
    ranked = sorted(rows, key=lambda name: (-scores[name], name))
    distinct: dict[object, str] = {}
    for name in ranked:
        distinct.setdefault(_but_for_package(rows[name]), name)
    return [rows[name] for name in _varied(distinct.values(), _OF_ONE_FAMILY, MOST)]


def _but_for_package(row: PaletteRow) -> object:
    ratings = re.findall(r"[\d.]+ ?[mk]?[VA]\b|(?i:adj)", row.description)
    return short(row.symbol)[:_FAMILY_LETTERS], frozenset(pin.name for pin in row.pins), *ratings


def _likeness(wanted: Wanted, design: Design, library: Library) -> dict[str, float]:
    index, request = _index(library), wanted.request
    sort = "MOSFET" if wanted.wired & {"G", "GATE"} else ""
    scores = _matches(f"{request.search} {request.value} {request.role} {sort}", index)
    for weight, text in (
        (_BOARD_WEIGHT, f"{design.name} {design.description}"),
        (_RAIL_WEIGHT, _rails(request.ref, design)),
    ):
        for name, likeness in _matches(text, index).items():
            scores[name] += weight * likeness
    key = numbers.squashed(wanted.numbers[0]).upper() if wanted.numbers else ""
    near = numbers.starting_like(key, library.symbol_shelves)
    if near:  # A part with nearly the same number tells what sort of part is wanted.
        kin = f"{near[0].partition(':')[0]} {index.about[near[0]]}"
        for name, likeness in _matches(kin, index).items():
            scores[name] += _KIN_WEIGHT * likeness
    for name in near[:_NEAREST]:
        scores[name] += _NUMBER_WEIGHT * (_shared_start(key, short(name)) - 2)
    figures = re.findall(r"\d{4,}", key)  # Makers share them: a B0505S is like an MEE1S0505SC.
    for name in scores:
        scores[name] += _FIGURES_WEIGHT * any(figure in name for figure in figures)
        scores[name] -= _UNDERRATED * _is_underrated(name, index.about[name], wanted.volts)
    places = _LIBRARIES.get(wanted.prefix, ("",))
    return {
        name: score
        for name, score in scores.items()
        if name.startswith(places) or library.is_own(name)
    }


def _rails(ref: str, design: Design) -> str:
    """The lowest supply that the part is on, which for a regulator is what it makes."""
    on = (net.volts for net in design.nets if net.volts and ref in map(ref_of, net.pins))
    return "".join(f"{volts:g}V" for volts in sorted(on, key=abs)[:1])


def _matches(text: str, index: _Index) -> dict[str, float]:
    """Rare words count most. The best match scores 1."""
    scores: dict[str, float] = defaultdict(float)
    for word in sorted(_words(text)):
        alike = next((group.split() for group in _SAME_THING if word in group.split()), [word])
        names = set[str]().union(*(index.having.get(other, ()) for other in alike))
        for name in names:
            scores[name] += math.log(len(index.about) / len(names))
    best = max(scores.values(), default=0) or 1
    return defaultdict(float, {name: score / best for name, score in scores.items()})


def _words(text: str) -> set[str]:
    """`step-down` is also `step`, `down` and `stepdown`, and `3.3 V` is `3.3v`."""
    text = re.sub(r"(?<=\d) (?=[va]\b)", "", text.lower())
    single = re.findall(r"[a-z0-9]+(?:\.[0-9]+[a-z]*)?", text)
    joined = [a + b for a, b in re.findall(r"(?=\b([a-z]+|3)[- ]([a-z]+))", text)]
    return {word for word in (*single, *joined) if len(word) > 1} - _FILLER


@lru_cache(maxsize=2)
def _index(library: Library) -> _Index:
    index = _Index({}, defaultdict(set))
    for shelf in reversed(library.symbol_shelves):
        for name, about in zip(shelf.names, shelf.about, strict=True):
            description, keywords, _ = about.split("\t", 2)
            index.about[name] = description
            for word in _words(f"{name.replace('_', ' ')}, {description}, {keywords}"):
                index.having[word].add(name)
    return index


def _shared_start(key: str, name: str) -> int:
    """An `x` in a library name stands for any character."""
    pairs = zip(key, numbers.squashed(name), strict=False)
    differing = (n for n, (a, b) in enumerate(pairs) if b != "x" and a != b.upper())
    return next(differing, min(len(key), len(name)))


def _is_underrated(name: str, description: str, volts: float) -> bool:
    if not name.startswith(("Regulator_Switching", "Transistor", "Power_", "Driver")):
        return False
    stated = [float(figure) for figure in re.findall(r"(\d+(?:\.\d+)?) ?V", description)]
    return bool(stated) and max(stated) < volts


def _share_of_pins(wanted: Wanted, names: PinNames, row: PaletteRow) -> float:
    """How nearly the part has the pins that the design wires, and no others."""
    asked = {pin.lstrip(OWED) for pin in wanted.wired if not pin.isdecimal()}
    found = sum(_has(names, pin) for pin in asked)
    return found / max(len(asked), len(row.pins), 1)


def _has(names: PinNames, pin: str) -> bool:
    try:
        return bool(names.find(pin))
    except RefusedError:
        return False


def _varied(ranked: Iterable[str], of_one_family: int, most: int) -> Iterator[str]:
    families: Counter[str] = Counter()
    for name in ranked:
        family = short(name)[:_FAMILY_LETTERS]
        if families[family] < of_one_family and families.total() < most:
            families[family] += 1
            yield name
