"""Catalogue parts that might do the job of one that was not found. The model judges them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from soldermask.catalogue import numbers
from soldermask.catalogue.library import Library
from soldermask.model.design import OWED, Design, PartRequest, ref_of
from soldermask.resolve import Sources
from soldermask.resolve.choice import RefusedError, short
from soldermask.resolve.finder import Finder
from soldermask.resolve.palette import PaletteRow, palette
from soldermask.resolve.pin_names import PinNames
from soldermask.resolve.wanted import Wanted
from soldermask.tools.suitability import Place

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
_LEADERS = 3
_NEARLY = 0.8
_ENOUGH_PINS = 0.4
_ENOUGH_WORDS = 1 / 3
_ALL_ALIKE = ("Q", "D", "LED", "BR", "K", "MK", "PS")
"""Any part of the libraries that these references lead to is of the right sort."""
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
NO_BOARD = Design("", (), ())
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
_OF_ANY_PART = r"through(hole)?|hole|tht|smd|smt|(to|sot|dip|soic)?\d+|[\d.]+m?[av]|sot|dip|soic"
"""A package or a rating in common says nothing of what a part does."""
_FILLER = r"an|and|at|for|in|left|of|on|open|or|the|to|with|pins?"


@dataclass(frozen=True, slots=True)
class _Index:
    about: dict[str, str]
    """Each symbol's description."""
    having: dict[str, set[str]]
    """The symbols that have each word."""


def candidates(wanted: Wanted, sources: Sources, design: Design = NO_BOARD) -> list[PaletteRow]:
    """The likeliest first. Each resolves by its symbol's name, from the libraries alone."""
    finder = Finder(Sources(libraries=sources.libraries))
    scores = _likeness(wanted, design, finder.library)
    ranked = sorted(scores, key=lambda name: (-scores[name], name))
    rows, shares = {}, {}
    for name in _varied(ranked, 2 * _OF_ONE_FAMILY, _TRIED):
        request = PartRequest(wanted.request.ref, short(name), short(name))
        try:
            part, _ = finder.find(replace(wanted, request=request))
        except RefusedError:
            continue
        if part.symbol == name:
            rows[name] = palette(part)
            shares[name] = _share_of_pins(wanted, PinNames.of(part), rows[name])
            scores[name] += _PINS_WEIGHT * shares[name]
    ranked = sorted(rows, key=lambda name: (-scores[name], name))
    if not any(_is_a_lead(n, shares[n], wanted, finder.library) for n in ranked[:_LEADERS]):
        return []
    distinct: dict[object, str] = {}
    for name in _like_the_best(ranked, scores):
        distinct.setdefault(_but_for_package(rows[name]), name)
    return [rows[name] for name in _varied(distinct.values(), _OF_ONE_FAMILY, MOST)]


def _is_a_lead(best: str, share_of_pins: float, wanted: Wanted, library: Library) -> bool:
    """Whether a leading match is more than the least bad: no list is better than a wrong one."""
    index, request = _index(library), wanted.request
    job = request.role.partition(",")[0]
    words = _words(f"{request.search} {job}") - _words(" ".join(wanted.numbers))
    words = {word for word in words if not re.fullmatch(_OF_ANY_PART, word)}
    shared = [word for word in words if best in _having(word, index)]
    return (
        wanted.prefix in _ALL_ALIKE
        or share_of_pins >= _ENOUGH_PINS
        or best in _near(wanted, library)
        or len(shared) > _ENOUGH_WORDS * len(words)
    )


def _like_the_best(ranked: list[str], scores: dict[str, float]) -> Iterator[str]:
    """A part of another library than the first few must score nearly as well as they do."""
    leading = {name.partition(":")[0] for name in ranked[:_LEADERS]}
    for name in ranked:
        is_alike = name.partition(":")[0] in leading
        if is_alike or scores[name] >= _NEARLY * scores[ranked[0]]:
            yield name


def _near(wanted: Wanted, library: Library) -> list[str]:
    return numbers.starting_like(_key(wanted), library.symbol_shelves)


def _key(wanted: Wanted) -> str:
    return numbers.squashed(wanted.numbers[0]).upper() if wanted.numbers else ""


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
    key, near = _key(wanted), _near(wanted, library)
    if near:  # A part with nearly the same number tells what sort of part is wanted.
        kin = f"{near[0].partition(':')[0]} {index.about[near[0]]}"
        for name, likeness in _matches(kin, index).items():
            scores[name] += _KIN_WEIGHT * likeness
    for name in near[:_NEAREST]:
        scores[name] += _NUMBER_WEIGHT * (_shared_start(key, short(name)) - 2)
    figures = re.findall(r"\d{4,}", key)  # Makers share them: a B0505S is like an MEE1S0505SC.
    for name in scores:
        scores[name] += _FIGURES_WEIGHT * any(figure in name for figure in figures)
    place, libraries = Place.of(wanted, design), _LIBRARIES.get(wanted.prefix, ("",))
    return {
        name: score - _UNDERRATED * place.underrates(name, index.about[name])
        for name, score in scores.items()
        if (name.startswith(libraries) or library.is_own(name))
        and not place.rules_out(name, index.about[name])
    }


def _rails(ref: str, design: Design) -> str:
    """The lowest supply that the part is on, which for a regulator is what it makes."""
    on = (net.volts for net in design.nets if net.volts and ref in map(ref_of, net.pins))
    return "".join(f"{volts:g}V" for volts in sorted(on, key=abs)[:1])


def _matches(text: str, index: _Index) -> dict[str, float]:
    """Rare words count most. The best match scores 1."""
    scores: dict[str, float] = defaultdict(float)
    for word in sorted(_words(text)):
        names = _having(word, index)
        for name in names:
            scores[name] += math.log(len(index.about) / len(names))
    best = max(scores.values(), default=0) or 1
    return defaultdict(float, {name: score / best for name, score in scores.items()})


def _having(word: str, index: _Index) -> set[str]:
    alike = next((group.split() for group in _SAME_THING if word in group.split()), [word])
    return set[str]().union(*(index.having.get(other, ()) for other in alike))


def _words(text: str) -> set[str]:
    """`step-down` is also `step`, `down` and `stepdown`, and `3.3 V` is `3.3v`."""
    text = re.sub(r"(?<=\d) (?=[va]\b)", "", text.lower())
    single = re.findall(r"[a-z0-9]+(?:\.[0-9]+[a-z]*)?", text)
    joined = [a + b for a, b in re.findall(r"(?=\b([a-z]+|3)[- ]([a-z]+))", text)]
    return {word for word in (*single, *joined) if word[1:] and not re.fullmatch(_FILLER, word)}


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
