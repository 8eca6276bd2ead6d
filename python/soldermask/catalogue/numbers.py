"""Which library names a part number means, through prefixes, wildcards and ordering suffixes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

from soldermask.catalogue.archive import Shelf
from soldermask.catalogue.packages import read_package

# Makers' package letters, where they mean one package throughout the trade.
PACKAGE_CODES = {
    code: package
    for package, codes in {
        "SOIC": "D SA SD SE SN SL RZ FK",
        "SOIC wide": "DW WE WM RWZ SO",
        "SOIC 208mil": "SM NS PS",
        "DIP": "N P PA PD PE PU NZ",
        "TSSOP": "PW PWP ST RUZ UE UD",
        "MSOP": "DGK DGS DGN DGQ MS RMZ UA UB MM",
        "SSOP": "DB DBQ SS AE AP AI",
        "SOT-23": "DBV DBZ DDC DCN OT TT CH CB UK UT GV M5 M6 MF RJZ RTZ",
        "SC-70": "DCK LT GW M7",
        "SOT-563": "DRL",
        "SOT-223": "DCY MP",
        "TO-92": "LP TO",
    }.items()
    for code in codes.split()
}
_OTHER_CODES = (
    "DDA|DCU|DCT|KTT|KVU|KCS|[RD][A-Z]{2}|[AMPSX]U|SS[HNU]|[MNST]|M[CDLN]|TS|CV|D2T|DT|BQ"
)
_PACKAGE = "|".join(sorted(PACKAGE_CODES, key=len, reverse=True))
_PACKING = (
    r"(?:TRG?1?|[RT]|X|REEL7?|RL7?|R[27]|T[1-4]?G|G[14]?|E[134]|PBF|NOPB|LFT?|Z|[TR]?Q1|CT|ND"
    r"|T10|TB|13|7|11[258]|215|235|653|652|[JUYFN]){0,3}"
)
_ORDERING = re.compile(
    rf"(?:[AB]?[ABCEIMVHJL]??Q?)(?:(?P<code>{_PACKAGE})|{_OTHER_CODES})?{_PACKING}"
    r"|\d{1,2}[IE]?(?:SN|SO|SP|SS|ST|PT|ML|P|[AMPS]U)R?|[IE](?:SP|PT|MV|MNY)|I[QGM]|(?:N|MX?)[1-4](?:NOPB)?"
)
# Another letter on a discrete part is another device: BAT54 and BAT54S, 2N7002 and 2N7002DW.
_DISCRETE_ORDERING = re.compile(rf"(?:[AB]|L(?=T))?(?:TRL?|TA|TU|BU|T1|GE3|E3|61T|57T)*{_PACKING}")
_PLAIN_PACKING = re.compile(r"(?:TR?|R|REEL7?|RL7?|PBF|NOPB|LF|G4?|E4|LFSN)?")
_OPTIONS = re.compile(r"(?:-(?:[A-Z]{1,2}\d[A-Z\d.]{0,4}|[A-Z]))+")
_MODULE_ORDERING = re.compile(r"(?:[NH]\d{1,2}(?:R\d{1,2}V?)?|\d{1,2}MB|\d{1,2}B?)?R?")
_SHARED_NUMBER = re.compile(
    r"(?:SN|CD|MC|MM|TC|HEF|HCF|M|LM|L|UA|KA|CJ)(?=74[A-Z]|4[05]\d\d|7[89]L?M?\d\d)"
)
_LOGIC = re.compile(r"74([A-Z]{1,5}?)((?:[123]G)?\d{2,5})")
_NOT_NUMBERED = ("Device", "Connector_Generic", "power", "Mechanical", "Jumper")
_NAMED_BY_MAKER = ("Connector", "Relay", "Switch")


class Fit(IntEnum):
    """How a name fits a number; the lower is the better."""

    EXACT = 0
    SUFFIX = 1
    """The number is the name and an ordering suffix."""
    STEM = 2
    """The number is the start of the name."""
    SIBLING = 3
    """They differ in maker, logic family, or temperature grade and package letters."""


@dataclass(frozen=True, slots=True)
class Match:
    name: str
    fit: Fit
    length: int
    """Characters of the number that the name spells out."""
    rest: str = ""


def squashed(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]", "", text)


def package_in(suffix: str) -> str:
    """The package that an ordering suffix stands for, if it is one of the well-known ones."""
    match = _ORDERING.fullmatch(suffix)
    return PACKAGE_CODES.get(match["code"], "") if match else ""


def matches(number: str, shelves: Iterable[Shelf]) -> list[Match]:
    """Every symbol that `number` may mean, the best fit first."""
    found: dict[str, Match] = {}
    for shelf in shelves:
        for match in _matches(number.upper(), _index(shelf)):
            if match.name not in found or _rank(match) < _rank(found[match.name]):
                found[match.name] = match
    return sorted(found.values(), key=_rank)


def _rank(match: Match) -> tuple[int, int]:
    return max(match.fit, Fit.SUFFIX), -match.length


def _matches(number: str, index: dict[str, list[tuple[str, str]]]) -> Iterator[Match]:
    for spelling in _spellings(number):
        key = squashed(spelling)
        for stem, name in index.get(key[:3], ()):
            if match := _fit(spelling, key, stem, name):
                yield match
    bare = squashed(_SHARED_NUMBER.sub("", number, 1) if _SHARED_NUMBER.match(number) else number)
    if logic := _LOGIC.match(bare):
        for stem, name in (row for start in index if start[:2] == "74" for row in index[start]):
            other = _LOGIC.fullmatch(stem)
            if other and other[2] == logic[2] and _ORDERING.fullmatch(rest := bare[logic.end() :]):
                yield Match(name, Fit.SIBLING, len(other[2]), rest)
    elif regulator := re.match(r"7[89][LM]?\d\d", bare):
        for maker in ("L", "LM", "MC"):
            for match in _matches_of(maker + bare, index):
                yield Match(match.name, Fit.SIBLING, regulator.end(), match.rest)


def _matches_of(key: str, index: dict[str, list[tuple[str, str]]]) -> Iterator[Match]:
    fits = (_fit(key, key, stem, name) for stem, name in index.get(key[:3], ()))
    return (match for match in fits if match and match.fit <= Fit.SUFFIX)


def _spellings(number: str) -> Iterator[str]:
    yield number
    if (maker := _SHARED_NUMBER.match(number)) and number[maker.end()] + number[
        maker.end() + 1
    ] != "78":
        yield number[maker.end() :]
    if re.match(r"(SAM[A-Z]\d|MEGA\d|TINY\d)", number):
        yield f"AT{number}"
    if volts := re.fullmatch(r"(.+-)(\d\d?)(?:[.V](\d))?V?(?![\d.])(.*)", number):
        start, whole, tenth, rest = volts.groups("0")
        yield f"{start}{whole}.{tenth}{rest}"
        yield f"{start}{whole}{rest}" if tenth == "0" else number
    # Microchip: stem, T for tape, options, temperature grade, then the package after a slash.
    if parts := re.fullmatch(r"(.+?)T?-(\w*?)[IEH]/(\w+)", number):
        stem, options, package = parts.groups()
        yield f"{stem}-{options}-{package}"
        yield f"{stem}-{options[:1]}-{package}"
        yield f"{stem}-{options}-I{package}"
        yield f"{stem}T-{options}E-{package}"


def _fit(number: str, key: str, stem: str, name: str) -> Match | None:
    """How the library's `stem` fits `number`, whose squashed form is `key`."""
    pattern = squashed(stem)
    spelled = len(pattern.replace("x", ""))
    if (end := prefix_length(pattern, key)) is not None:
        rest = key[end:]
        if not rest:
            return Match(name, Fit.EXACT, spelled)
        # After a dash, a sensor's number only picks its accuracy, address or packing.
        options = name.startswith("Sensor_") and _OPTIONS.fullmatch(_after(number, end))
        if not _splits_a_number(number, end) and (options or _suffixes(name).fullmatch(rest)):
            return Match(name, Fit.SUFFIX, spelled, rest)
    starts = len(key) < len(pattern) and prefix_length(pattern[: len(key)], key) == len(key)
    if starts and not _splits_a_number(stem, len(key)):
        return Match(name, Fit.STEM, len(key), pattern[len(key) :])
    base = re.fullmatch(r"([A-Z]+\d{3,})[CEI]?", pattern)
    graded = base and re.fullmatch(rf"{base[1]}([CEI](?:{_PACKAGE}){_PACKING})", key)
    if base and graded and _suffixes(name) is _ORDERING:
        return Match(name, Fit.SIBLING, len(base[1]), graded[1])
    return None


def prefix_length(pattern: str, key: str) -> int | None:
    """How much of `key` the squashed name `pattern` covers. Its `x` is any one character."""
    if len(pattern) > len(key):
        return len(key) if pattern.rstrip("x").upper() == key else None
    for wanted, given in zip(pattern, key, strict=False):
        if wanted != "x" and wanted.upper() != given:
            return None
    return len(pattern)


def _after(text: str, kept: int) -> str:
    """What follows the first `kept` significant characters."""
    return text[[match.end() for match in re.finditer(r"[A-Za-z0-9.]", text)][kept - 1] :]


def _splits_a_number(text: str, kept: int) -> bool:
    """Whether a cut after `kept` significant characters parts digits: TPS5430 of TPS54302."""
    end = len(text) - len(_after(text, kept))
    return re.fullmatch(r"[\d.][\d.]", text[end - 1 : end + 1]) is not None


def _suffixes(name: str) -> re.Pattern[str]:
    if name.startswith(("Diode", "Transistor_BJT", "Transistor_FET", "Transistor_IGBT", "LED:")):
        return _DISCRETE_ORDERING
    if name.startswith(("RF_Module", "MCU_Module", "RF_GPS", "RF_GSM", "RF_Bluetooth", "Relay:")):
        return _MODULE_ORDERING
    return _ORDERING


@cache
def _index(shelf: Shelf) -> dict[str, list[tuple[str, str]]]:
    """(stem, name) by the first three significant characters of the stem."""
    index: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name in shelf.names:
        if name.startswith(_NOT_NUMBERED):
            continue
        stem = name[name.index(":") + 1 :]
        start = stem[:3] if stem[:3].isalnum() else squashed(stem)[:3]
        rows = index[start.upper()]
        rows.append((stem, name))
        if "_" in stem:
            first, *others = stem.split("_")
            if len(others) == 1 and (others[0] in ("SO8", "TO3") or _is_package(others[0])):
                rows.append((first, name))
            elif name.startswith(_NAMED_BY_MAKER):
                for piece in others:
                    index[squashed(piece)[:3].upper()].append((piece, name))
        elif stem.endswith(("-SOT89", "-SOT23", "-TO92")):
            rows.append((stem.rpartition("-")[0], name))
    return index


def _is_package(text: str) -> bool:
    return text[:2] in ("SO", "TO", "DF", "QF", "DI", "MS", "TS") and bool(
        read_package(text).family
    )


def starting_like(key: str, shelves: Iterable[Shelf]) -> list[str]:
    """The symbols that share their first four characters or more with `key`, the most first."""
    from rapidfuzz.distance import Prefix

    rows = (row for shelf in shelves for row in _index(shelf).get(key[:3], ()))
    shared = {name: Prefix.similarity(key, squashed(stem).upper()) for stem, name in rows}
    return sorted((name for name in shared if shared[name] >= 4), key=lambda name: -shared[name])


def is_ordered_as(number: str, longer: str, symbol: str, *, any_package: bool) -> bool:
    """Whether `longer` only adds how `number` is packed or, if allowed, its grade and package."""
    key, whole = squashed(number).upper(), squashed(re.sub(r"\(.*", "", longer)).upper()
    if (
        not key
        or not whole.startswith(key)
        or (key != whole and _splits_a_number(longer, len(key)))
    ):
        return False
    rest = whole[len(key) :]
    return bool((_suffixes(symbol) if any_package else _PLAIN_PACKING).fullmatch(rest))
