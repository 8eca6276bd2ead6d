"""Chooses the library symbol that a part number names, and its footprint in the asked package."""

import re
from dataclasses import dataclass, replace
from fnmatch import translate
from functools import cache
from itertools import groupby

from soldermask.catalogue import numbers, values
from soldermask.catalogue.library import Library
from soldermask.catalogue.numbers import Fit, Match
from soldermask.catalogue.packages import Package, agree, read_package
from soldermask.catalogue.symbol import Symbol
from soldermask.resolve.choice import Choice, RefusedError, Remark, short
from soldermask.resolve.wanted import Wanted, part_numbers

_MOST_CANDIDATES = 40
"""A number that starts more names than this is a family, not a part."""

# The usual land pattern of each plain package, by family and body width.
_PLAIN = {
    ("SOIC", None): ("Package_SO:SOIC-{n}_3.9x", "Package_SO:SOIC-{n}W_7.5x"),
    ("SOIC", 3.9): ("Package_SO:SOIC-{n}_3.9x",),
    ("SOIC", 5.3): ("Package_SO:SOIC-{n}_5.3x5.3", "Package_SO:SOIC-{n}W_5.3x"),
    ("SOIC", 7.5): ("Package_SO:SOIC-{n}W_7.5x",),
    ("TSSOP", None): ("Package_SO:TSSOP-{n}_4.4x",),
    ("MSOP", None): ("Package_SO:MSOP-{n}_3x3mm",),
    ("DIP", None): ("Package_DIP:DIP-{n}_W7.62mm",),
    ("SMDIP", None): ("Package_DIP:SMDIP-{n}_W9.53mm",),
    ("SOT-23", None): ("Package_TO_SOT_SMD:SOT-23-{n}",),
    ("SC-70", None): (
        "Package_TO_SOT_SMD:SOT-353_SC-70-{n}",
        "Package_TO_SOT_SMD:SOT-363_SC-70-{n}",
    ),
}
_UNUSUAL = re.compile(
    r"Hand|LongPads|Socket|Horizontal|ThermalVias|Clearance|Reverse|_Rot|Wide|Stag"
)
_BOARD_WORDS = r"\b(module|breakout|board|shield|dev ?kit)\b"


@dataclass(frozen=True, slots=True)
class _Candidate:
    match: Match
    symbol: Symbol
    footprint: str


def choose(wanted: Wanted, library: Library) -> Choice | None:
    """None if no library symbol has this number; a refusal if one has, but it will not do."""
    refusal = None
    for number in _numbers(wanted):
        found = [
            match
            for match in numbers.matches(number, library.symbol_shelves)
            if not {match.name.upper(), short(match.name).upper()} & wanted.excluded
        ]
        try:
            if choice := _choose_among(found, number, wanted, library):
                return choice
        except RefusedError as error:
            refusal = refusal or error
    if refusal:
        raise refusal
    return None


def _numbers(wanted: Wanted) -> list[str]:
    """The first number in the search, and other spellings that cannot mean another part."""
    search, value = wanted.request.search, wanted.request.value
    whole = " ".join(re.sub(rf"(?i){_BOARD_WORDS}", "", search).split())
    if not wanted.numbers:
        return (
            [whole, *part_numbers(value)[:1]] if wanted.prefix in ("U", "IC", "Q", "D") else [whole]
        )
    first = wanted.numbers[0]
    others = [
        n for n in wanted.numbers[1:] if n.upper() == value.upper() or first.upper() in n.upper()
    ]
    found = [whole, *sorted(others, key=len, reverse=True), first]
    if re.fullmatch(rf"{re.escape(value)}([-/#+](?![A-Z]{{4}}|ADJ|\d\.?\d?V?\b)\w+)+", first, re.I):
        found.append(value)
    return list(dict.fromkeys(found))


def _choose_among(
    found: list[Match], number: str, wanted: Wanted, library: Library
) -> Choice | None:
    if " " in number:
        found = [match for match in found if match.fit == Fit.EXACT]
    others: list[Symbol] = []
    for _, tier in groupby(found, key=lambda match: (max(match.fit, Fit.SUFFIX), match.length)):
        matches = list(tier)
        if len(matches) > _MOST_CANDIDATES:
            raise _ambiguous(number, [match.name for match in matches])
        candidates = []
        for match in matches:
            symbol = library.symbol(match.name)
            if symbol.library.startswith(("Connector", "Switch")) and not symbol.footprint:
                continue
            if footprint := _footprint(symbol, match, wanted, library):
                candidates.append(_Candidate(match, symbol, footprint))
            else:
                others.append(symbol)
        if candidates:
            return _choice(_one_of(candidates, number, wanted, library), number, wanted, library)
    if others:
        known = {short(s.footprint) or " or ".join(s.filters) or "no footprint": s for s in others}
        listed = "; ".join(f"{short(s.name)} in {name}" for name, s in list(known.items())[:5])
        asked = wanted.request.package or "the package that its suffix names"
        raise RefusedError(
            "wrong_package", f"the catalogue has no {number} in {asked}, only {listed}"
        )
    return None


def _one_of(
    candidates: list[_Candidate], number: str, wanted: Wanted, library: Library
) -> _Candidate:
    """The best, provided that the others are the same part or are ruled out by what is asked."""
    candidates = [c for c in candidates if library.is_own(c.symbol.name)] or candidates
    if (volts := wanted.ratings().volts) is not None:
        suited = [c for c in candidates if _output_volts(c.symbol) in (None, volts)]
        if not suited:
            name, gives = short(candidates[0].symbol.name), _output_volts(candidates[0].symbol)
            if gives in [q.value for q in values.quantities(wanted.request.search)]:
                return candidates[0]
            raise RefusedError(
                "conflict", f"{name} gives {gives:g} V, not the {volts:g} V asked for"
            )
        candidates = [c for c in suited if _output_volts(c.symbol)] or suited
    if candidates[0].match.fit == Fit.STEM:
        plain = [c for c in candidates if _is_only_packaging(c, number)]
        candidates = plain or candidates
    best = min(candidates, key=lambda c: (c.match.fit, len(c.match.rest), len(c.symbol.name)))
    rivals = [c for c in candidates if c.match.fit == Fit.EXACT] or candidates
    differ = len({(_pinout(c.symbol), _output_volts(c.symbol)) for c in rivals}) > 1
    adds_digits = best.match.fit == Fit.STEM and re.search(r"\d", best.match.rest)
    if differ or (adds_digits and volts is None and _output_volts(best.symbol)):
        raise _ambiguous(number, [c.symbol.name for c in candidates])
    return best


def _is_only_packaging(candidate: _Candidate, number: str) -> bool:
    """ATtiny85-20S is an ATtiny85 in a package; ATtiny85V-10S is a variant."""
    name = short(candidate.symbol.name).upper()
    return name.startswith((f"{number.upper()}-", f"{number.upper()}_"))


def _ambiguous(number: str, names: list[str]) -> RefusedError:
    listed = ", ".join(short(name) for name in names[:8]) + (" and more" if names[8:] else "")
    return RefusedError(
        "ambiguous_part",
        f"{number} does not settle the voltage, pinout or package; write one of {listed}",
    )


def _pinout(symbol: Symbol) -> frozenset[tuple[str, str]]:
    same = {"VI": "IN", "VIN": "IN", "VO": "OUT", "VOUT": "OUT"}
    return frozenset((pin.number, same.get(pin.name, pin.name)) for pin in symbol.pins)


def _output_volts(symbol: Symbol) -> float | None:
    """A fixed regulator's or reference's voltage, where its name and description agree on one."""
    if not symbol.library.startswith(("Regulator_Linear", "Regulator_Switching", "Reference_Volt")):
        return None
    digits = re.sub(r"\D", "", short(symbol.name))
    for found in re.findall(
        r"(?<![\d.])(?<!to )(\d+(?:\.\d+)?) ?V\b(?! ?(?:to|-|in))", symbol.description
    ):
        spelled = f"{float(found):g}".replace(".", "")
        if spelled in digits[2:] and not re.search("(?i)adj", symbol.description):
            return float(found)
    return None


def _footprint(symbol: Symbol, match: Match, wanted: Wanted, library: Library) -> str:
    """The symbol's footprint in the package asked for; empty if there is none."""
    if wanted.says(_BOARD_WORDS) and symbol.footprint.startswith("Package_"):
        return ""
    asked = wanted.package
    coded = read_package(numbers.package_in(match.rest) if match.fit != Fit.STEM else "")
    if not asked.family and not (symbol.footprint and match.rest in ("T", "R", "TR")):
        asked = coded if not symbol.footprint or symbol.filters[1:] else asked
    elif asked.family == coded.family == "SOIC" and not asked.width:
        asked = replace(asked, width=coded.width)
    if library.has_footprint(symbol.footprint) and _suits(symbol.footprint, asked, wanted, library):
        return symbol.footprint
    if not asked.family and (symbol.footprint or len(match.rest) > 1):
        return ""
    needed = {pin.number for pin in symbol.pins}
    for name in _other_footprints(symbol, asked, library):
        if _suits(name, asked, wanted, library):
            pads = {pad.number for pad in library.footprint(name).pads if pad.number}
            if pads == needed or (pads > needed and len(pads) == read_package(short(name)).pins):
                return name
    return ""


def _suits(footprint: str, asked: Package, wanted: Wanted, library: Library) -> bool:
    agreed = agree(asked, read_package(short(footprint)))
    if agreed is None and asked.family and footprint.startswith(("Package_", "Diode_")):
        described = re.search(r'\(descr "(.*?)"', library.footprint_text(footprint))
        agreed = agree(asked, read_package(described[1] if described else ""))
        if agreed is None:
            pads = {pad.number for pad in library.footprint(footprint).pads if pad.number}
            return asked.family in ("QFN", "DFN", "LGA", "BGA") and len(pads) - asked.pins in (0, 1)
    if agreed is False:
        return False
    if agreed or wanted.surface is None or not footprint.startswith(("Package_", "Diode_")):
        return True
    return wanted.surface == ("through_hole" not in library.footprint(footprint).attributes)


def _other_footprints(symbol: Symbol, asked: Package, library: Library) -> list[str]:
    """Those that the symbol's filters allow, and those in which its kind keeps its pinout."""
    count = max((int(pin.number) for pin in symbol.pins if pin.number.isdecimal()), default=0)
    count = max(count, asked.pins) if symbol.library == "Isolator" else count
    patterns = _PLAIN.get((asked.family or "SOIC", asked.width), ())
    plain = library.footprints(*(pattern.format(n=count) for pattern in patterns))
    allowed = _filters(symbol.filters)
    everything = (name for shelf in library.footprint_shelves for name in shelf.names)
    usual = [n for n in plain if allowed.match(n) or _keeps_pinout(symbol, asked, count)]
    if not usual:
        usual = [name for name in everything if allowed.match(name)]
    return sorted(usual, key=lambda n: (bool(_UNUSUAL.search(n)), n not in plain[:1], len(n)))


def _keeps_pinout(symbol: Symbol, asked: Package, count: int) -> bool:
    """Whether parts of this kind have one pinout in all their packages with legs on two sides."""
    in_two_rows = asked.family in ("SOIC", "TSSOP", "MSOP", "DIP")
    if symbol.library in ("74xx", "4xxx", "Transistor_Array"):
        return in_two_rows
    if symbol.library == "74xGxx":
        return asked.family in ("SOT-23", "SC-70") and count in (5, 6)
    if symbol.library == "Isolator":
        return asked.family == "SMDIP" and "Package_DIP" in symbol.footprint
    dual_amplifier = symbol.library == "Amplifier_Operational" and symbol.pins[-1].unit == 3
    return in_two_rows and count == 8 and dual_amplifier


@cache
def _filters(filters: tuple[str, ...]) -> re.Pattern[str]:
    either = "|".join(translate(f if ":" in f else f"*:{f}") for f in filters)
    return re.compile(either or "(?!)", re.IGNORECASE)


def _choice(candidate: _Candidate, number: str, wanted: Wanted, library: Library) -> Choice:
    symbol, match, name = candidate.symbol, candidate.match, short(candidate.symbol.name)
    choice = Choice(symbol.name, candidate.footprint, number=_full_number(number, wanted))
    for other in part_numbers(wanted.request.value)[:1]:
        for rival in numbers.matches(other, library.symbol_shelves)[:1]:
            gives = _output_volts(library.symbol(rival.name))
            if rival.fit <= Fit.SUFFIX and gives and gives != (_output_volts(symbol) or gives):
                raise RefusedError(
                    "conflict", f"the search says {number} but the value says {other}"
                )
    if match.fit == Fit.STEM and not _is_only_packaging(candidate, number):
        message = f"{number} is taken to mean {name}"
        choice = choice.remarking(Remark("resolve.substituted", "note", message))
    elif match.fit == Fit.SIBLING:
        message = f"{number} is drawn with the symbol of {name}, which has the same pinout"
        choice = choice.remarking(Remark("resolve.substituted", "note", message))
    if not wanted.package.family and not symbol.footprint:
        choice = choice.assuming(f"no package is given; {short(candidate.footprint)} is assumed")
    return choice


def _full_number(number: str, wanted: Wanted) -> str:
    return next((n for n in wanted.numbers if n.upper().startswith(number.upper())), number)
