"""Figures read from a part's description, only where the wording leaves no doubt."""

import re
from functools import lru_cache

from soldermask.catalogue import values

_NUMBER = r"(\d+(?:\.\d*)?)"
_CLAUSES = re.compile(r"[,;]\s")
_RANGE = re.compile(
    rf"(?<![\w.±−-])\+?{_NUMBER} ?V? ?(?:-|\u2013|~|\.\.|to) ?\+?{_NUMBER} ?V", re.I
)
_SUPPLY_WORDS = re.compile(
    r"\b(single|power|supply|operating|operation|voltage|range|from|v?dd|v?cc|vs|dc)\b|[\s=:-]",
    re.I,
)
_INPUT_WORDS = re.compile(r"\b(input|v?in|wide)\b", re.I)
_MAX_INPUT = re.compile(
    rf"{_NUMBER}V max(?:imum)? input|\dm?A {_NUMBER}V [\w ]*Regulator, Fixed", re.I
)
_ANY_VOLTS = re.compile(rf"(?<![\w.]){_NUMBER} ?V\b")
_FIXED = re.compile(
    rf"fixed (?:output(?: voltage)? )?{_NUMBER} ?V\b"
    rf"|(?<![\w.~\u2013-])(?<!to )(?<!- ){_NUMBER} ?V (?:fixed )?output",
    re.I,
)
_NOT_ONE_OUTPUT = re.compile(r"adj|dual|programmable|select", re.I)
_VOLTS_IN_NUMBER = re.compile(r"(?:XC6206P|HT7[1358])(\d\d)|[A-Z]*7[89][LM]?(\d\d)(?!\d)", re.I)
_HIGHEST_78XX = 24
"""Above this a 78xx's digits are tenths of a volt, as in 78L33."""
_LEAST_OUTPUT_AMPS = 0.02


@lru_cache(maxsize=1024)
def supply_range(description: str, *, of_input: bool) -> tuple[float, float] | None:
    """Returns the range in the one clause that holds nothing else, such as `2.7-3.6V supply`.

    With `of_input` the part is a regulator, whose supply is its input: a bare range, which might
    as well be its output's, is then passed over.
    """
    found = []
    for clause in _CLAUSES.split(description):
        if not (match := _RANGE.search(clause)):
            continue
        rest = clause.replace(match[0], " ", 1)
        if of_input:
            rest, mentions = _INPUT_WORDS.subn("", rest)
            if not mentions:
                continue
        if not _SUPPLY_WORDS.sub("", rest) and float(match[1]) < float(match[2]):
            found.append((float(match[1]), float(match[2])))
    if len(found) == 1:
        return found[0]
    highest = _MAX_INPUT.search(description) if of_input else None
    return (0.0, float(highest[1] or highest[2])) if highest else None


@lru_cache(maxsize=1024)
def fixed_output(description: str, number: str, *, linear: bool) -> float | None:
    """Returns a regulator's one output voltage, without its sign.

    Library descriptions are sometimes copied from a sibling part. A linear regulator's number
    nearly always spells its voltage, so there the two must agree.
    """
    if _NOT_ONE_OUTPUT.search(description):
        return None
    if linear and (spelled := _VOLTS_IN_NUMBER.match(number)):
        whole = int(spelled[2] or 0)
        return float(whole) if 0 < whole <= _HIGHEST_78XX else int(spelled[1] or whole) / 10
    stated = {float("".join(groups)) for groups in _FIXED.findall(description)}
    suffix = re.sub(r"^[A-Za-z]*\d{2,3}", "", number)
    digits = re.sub(r"(?<=\d)[.V-](?=\d)", "", suffix) if linear else ""
    mentioned = map(float, _ANY_VOLTS.findall(_RANGE.sub("", description)))
    agreed = {
        volts
        for volts in mentioned
        if _digits(volts) in digits or re.search(rf"-{volts:g}(\.0)?(?![\d.])", suffix)
    }
    for found in (stated & agreed, set() if linear else stated, set() if stated else agreed):
        if len(found) == 1:
            return found.pop()
    return None


def _digits(volts: float) -> str:
    """Spells a voltage as part numbers do: 33 for 3.3, 50 for 5, 12 for 12 or 1.2."""
    return f"{volts:g}".replace(".", "").ljust(2, "0")


def most_amps(description: str) -> float | None:
    """Returns the largest current in it, unless that is so small as to be the part's own."""
    amps = [q.value for q in values.quantities(description) if q.unit == "A"]
    return max(amps) if amps and max(amps) >= _LEAST_OUTPUT_AMPS else None
