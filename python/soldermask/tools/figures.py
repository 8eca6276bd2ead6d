"""What a line of words says of a part's sort and limits, be it a request or a catalogue entry.

The reading is looser than ERC's, because it only orders a list that a model then judges.
"""

import re
from dataclasses import dataclass

from soldermask.catalogue import values
from soldermask.resolve.wanted import polarities

Span = tuple[float, float]

_TRAITS = {
    "linear": r"\bV?LDOs?\b|linear|low.drop",
    "buck": r"buck|step.?down|up/down|\bBEC\b",
    "boost": r"boost|step.?up|sepic",
    "pump": r"charge.pump|switched.cap",
    "isolated": r"(?<!non-)(?<!non )\bisolat",
    "mains": r"off.?line|\bAC.DC|\bSMPS|\bPFC\b",
    "negative": r"negative|\binvert(er|ing)|(?<![\w./±+-])(?<!\d )(?<!\dV )-\d[\d.]* ?V",
    "adjustable": r"\badj|variable|programmable",
    "logic level": r"logic.level",
    "zener": r"zener",
    "schottky": r"schottky",
    "tvs": r"\btvs\b|transient volt|\besd\b",
    "jfet": r"jfet|depletion",
    "dual": r"\b(dual|double|complementary)\b(?! (mode|supply))",
    "split": r"(±|\+/-) ?[\d.]+ ?V",
    "triple": r"\btriple\b",
    "quad": r"\bquad\b",
}
_NUMBER = r"(\d+(?:\.\d+)?)"
_VOLTS = re.compile(
    rf"(?<![\w.])(?:{_NUMBER} ?V? ?(-|\u2013|~|\.\.|to) ?[+-]?)?"
    rf"{_NUMBER}[ -]?V(?=\b|in|out|dc|r\b)",
    re.I,
)
_LABELS = {
    "input": r"v?in(put)?|supply|from",
    "output": r"v?out(put)?|vo|fixed|coil",
    "other": r"v?bias|isolat\w+|drop-?out|ref(erence)?|gate|vgs|logic(?!.level)|vf|start-up|float",
}
"""The words beside a voltage that say what it is."""
_PADDING = r"(?:[\s=:<+±-]|\b(?:dc|max(?:imum)?|up|to|of|voltage|range|adjustable|positive)\b\.?)*"


@dataclass(frozen=True, slots=True)
class Stated:
    traits: frozenset[str]
    """Keys of the table of traits, and the sorts of transistor."""
    input: Span | None
    output: Span | None
    bare: Span | None
    """The highest voltage that has no word to say what it is."""
    amps: float | None


def stated(text: str) -> Stated:
    """Reads `text`. A single voltage is a span whose ends are equal."""
    spans: dict[str, Span] = {}
    for match in _VOLTS.finditer(text):
        low, high = float(match[1] or match[3]), float(match[3])
        label = _label(text[: match.start()], text[match.end() :])
        if label == "bare" and match[2] == "to" and re.search(r"V ?to", match[0], re.I):
            spans |= {"input": (low, low), "output": (high, high)}  # As in `12V to 5V`.
        elif high > spans.get(label, (0, 0))[1]:
            spans[label] = (min(low, high), max(low, high))
    traits = [trait for trait, pattern in _TRAITS.items() if re.search(pattern, text, re.I)]
    plain = re.sub(r"(?<=\d)[- ](?=m?A)|(?<![\w.])-|\d+-(?=\d+mA)", "", text)
    amps = [q.value for q in values.quantities(plain) if q.unit == "A" and q.value >= 0.01]
    return Stated(
        frozenset((*traits, *polarities(text))),
        spans.get("input"),
        spans.get("output"),
        spans.get("bare"),
        max(amps, default=None),
    )


def _label(before: str, after: str) -> str:
    """Returns the label that follows a voltage or, failing that, the one that precedes it."""
    for pattern, text in ((f"^{_PADDING}(%s)\\b", after), (f"\\b(%s){_PADDING}$", before)):
        for label, words in _LABELS.items():
            if re.search(pattern % words, text, re.I):
                return label
    return "bare"
