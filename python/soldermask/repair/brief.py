"""A repair round's question: what is wrong, what there is to mend it with, and the design."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from soldermask.draft import Consultation
from soldermask.draft.form import design_text
from soldermask.model.design import PartRequest, ref_of
from soldermask.repair.changes import connections_lost, parts_lost
from soldermask.resolve import Sources
from soldermask.resolve.choice import short
from soldermask.resolve.palette import PalettePin, PaletteRow
from soldermask.resolve.wanted import wants
from soldermask.tools.candidates import candidates
from soldermask.tools.guide import guide
from soldermask.tools.shown import (
    as_json,
    finding_lines,
    pin_text,
    row_text,
    section,
    shown_parts,
    unreachable,
)
from soldermask.wire import Checked

_TASK = """\
# Repair a circuit: round {}

You are an experienced electronics engineer. The design below was checked against a parts \
catalogue and electrical rules, and it has faults. Mend all of them at once, so that the board \
really does what was asked, and reply with the whole design.

- Never delete a part, change its ref or leave it on no net: that counts as worse than any fault. \
You may add parts under new refs.
- Replace a part that was not found with one that does the same job within its ratings, under \
the same ref. Rewrite its `search`, `value` and `package`, rename its pins in the nets, and \
connect all that it needs. Rework the parts around it too: feedback divider, inductor, bootstrap, \
catch diode, straps. If one of them is left with no job, give its ref to a part that the new \
circuit can use. If the new part has other signals, such as I2C in place of SPI, remove the nets \
that it has no use for and add those that it needs, each named for what it now carries.
- If no one part will do, build its function from several. Only if that cannot be done either, \
use a header for a ready-made module or a panel-mounted part, and say so in `description`.
- Keep a part that the prompt names by number if the catalogue has it in any package. If it has \
not, end `description` with a sentence such as "The DRV8825 that was asked for is replaced."
- On a part that you keep, never delete a refused connection: that too counts as worse. Put the \
right pin on that net. If that pin is there already under another name, write its pad number in \
place of the refused name. `REF.?NAME` marks a connection that still needs a real pin.
- Choose from the parts listed below wherever you can: a number from memory may not be there.
- Change nothing else. Every other net keeps its name, and its `volts` and `amps` unless those \
are wrong.
- The rules skip whatever touches a missing part or pin, so check that wiring yourself."""
_CANDIDATES = """\
Found by number, keywords and pin names, so some will not suit: judge each. To use one, copy its \
name into `search` and `value`, leave `package` "", and use the pin names shown. Their pad \
numbers are in brackets."""
_PINS = "Use these names for any pin that you add or change. Names not at fault already work."
_REPLY = """\
## Your reply

One JSON object in the form of the design above: `description`, `parts` and `nets`, complete, \
with everything that did not change."""
# Beyond this, a brief would be mostly lists. The next round lists the rest.
_MOST_SEARCHES = 16
_ONLY_NEEDS_REWORDING = ("resolve.no_value", "resolve.no_footprint", "resolve.numbered_pin")


def faults(lineage: Sequence[Checked]) -> list[str]:
    """All that a model could mend in the last design, a line each. None means that it is clean."""
    first, last = lineage[0], lineage[-1]
    lines = finding_lines(last.verdict.findings, "error")
    lost = parts_lost(first.design, last.design)
    for part in first.design.parts:
        if part.ref in lost:
            what = ", ".join(filter(None, (part.search, part.role)))
            lines.append(f"- {part.ref} ({what}) was deleted or left on no net; put it back.")
    for (ref, net), (loss, _) in connections_lost(first.circuit, last.circuit).items():
        if loss == "deleted" and ref not in lost:
            lines.append(f"- A connection of {ref} to net {net} was deleted; put a real pin there.")
    return lines


def repair_brief(
    model: Consultation,
    lineage: Sequence[Checked],
    setback: Sequence[str],
    sources: Sources,
    round_of: str,
) -> str:
    best = lineage[-1]
    sections = [
        _TASK.format(round_of),
        model.purpose(best.design.description),
        section("Faults to mend", faults(lineage)),
        section(
            "A revision that was thrown away",
            setback,
            "The last attempt was no better than the design below. Avoid what it met:",
        ),
        section(
            "Doubts",
            finding_lines(best.verdict.findings, "warning"),
            "These do not fail the board. Mend one only if it is real and the cure is simple.",
        ),
        section("Catalogue parts for those not found", _offers(best, sources), _CANDIDATES),
        section("Pins of the parts that were found", _palette(best), _PINS),
        guide(),
        f"## The design\n\n```json\n{design_text(best.design)}\n```",
        _REPLY,
    ]
    return "\n\n".join(filter(None, sections))


def _offers(best: Checked, sources: Sources) -> Iterator[str]:
    settled = {part.ref for part in best.circuit.parts} | unreachable(best.verdict.findings)
    advised = (error for error in best.verdict.errors() if error.code in _ONLY_NEEDS_REWORDING)
    settled.update(ref for error in advised for ref in error.subjects)
    alike = defaultdict(list)
    for wanted in wants(best.design):
        if wanted.request.ref not in settled:
            alike[wanted.request.search, wanted.request.package].append(wanted)
    for group in list(alike.values())[:_MOST_SEARCHES]:
        if rows := candidates(group[0], sources, best.design):
            yield _heading([wanted.request for wanted in group])
            yield from (_offer(each.row) for each in rows)


def _heading(requests: Sequence[PartRequest]) -> str:
    first = requests[0]
    role = f" ({first.role})" if first.role else ""
    return f"For {', '.join(request.ref for request in requests)}, {first.search}{role}:"


def _offer(row: PaletteRow) -> str:
    pins = ", ".join(map(_offered_pin, row.pins))
    package = "_".join(short(row.footprint).split("_")[:2])
    return f"- {as_json(short(row.symbol))} [{package}] {row.description}. Pins: {pins}"


def _offered_pin(pin: PalettePin) -> str:
    """Shorter than `pin_text` where the name says enough, since a brief may list thousands."""
    if pin.name in pin.pads or pin.type == "no_connect":
        return pin_text(pin)
    return f"{pin.name} ({','.join(pin.pads)})"


def _palette(best: Checked) -> Iterator[str]:
    """Like parts share a line. A part at fault is shown with its pins' other functions."""
    named = (subject for finding in best.verdict.errors() for subject in finding.subjects)
    at_fault = set(map(ref_of, named))
    alike = defaultdict(list)
    for ref, shown in shown_parts(best.circuit).items():
        row = shown.row
        pins = ", ".join(pin_text(pin, functions=ref in at_fault) for pin in row.pins)
        alike["" if row.code == row.footprint else f" {row_text(row)}.", pins].append(ref)
    for (what, pins), refs in alike.items():
        yield f"- {', '.join(refs)}:{what} Pins: {pins or 'none'}"
