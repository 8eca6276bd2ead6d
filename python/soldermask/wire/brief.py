"""The wiring turn's question."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from soldermask.draft import Consultation
from soldermask.model.circuit import Circuit
from soldermask.model.design import OWED, NetRequest
from soldermask.model.finding import Finding
from soldermask.tools.shown import Shown, finding_lines, pin_text, row_text, section

_TASK = """\
# Wire the real parts

You are an experienced electronics engineer. The circuit below was drafted with pin names from \
memory. Its parts have now been looked up, and each is shown as it will arrive, with the exact \
names of its pins. Give the net of every pin.

- Keep the draft's wiring wherever it is right, and keep its net names exactly.
- For each UNPLACED connection, put on that net the real pin that does the job. It may go by \
another name here, such as its port name or only its pad number. If that pin is there already, \
nothing more is needed. If the part has no such pin, or you are not sure which it is, never guess: \
say so in `unsupported`.
- Every part must keep at least one pin on every net that the draft has it on, or the board \
fails. You may exchange a part's pins, and connect supply, ground and other pins that the draft \
forgot.
- You cannot add or remove parts or change values here. A later step mends such faults.
- Put a part in `rejected` only if what was found cannot do its role at all, such as a shift \
register found for a level shifter. It is then searched for anew, and cannot come back."""
_PARTS = "Each pin is `NAME (about it) = the draft's net`, and `-` is no net."
_PER_PIN = """\
`pins` has a property for each part, and in it one for each pin, whose value is the net's name, \
or "" for no net."""
_FLAT = """\
`nets` lists each net's `name` and `pins`. A pin is `REF.NAME`, with a name shown above: any \
other is refused. Leave out the pins that are on no net."""
_REPLY = """\
## Your reply

One JSON object. {} `rejected` is usually empty; an entry has the part's `ref`, your `reason`, \
and a better `search` (a part number) with its `value` and `package`. `unsupported` has a \
sentence for each connection that could not be made."""


def wiring_brief(
    model: Consultation,
    circuit: Circuit,
    findings: tuple[Finding, ...],
    parts: Mapping[str, Shown],
    *,
    flat: bool,
) -> str:
    supplies = [_supply(net) for net in circuit.design.nets if net.volts is not None]
    faults = [finding for finding in findings if finding.code.startswith("erc.")]
    sections = [
        _TASK,
        model.purpose(circuit.design.description),
        section("Supplies", [", ".join(supplies)]),
        section("Parts", _parts(circuit, parts), _PARTS),
        section(
            "Parts that another step handles",
            _others(circuit, parts),
            "Leave these out of your reply. Their connections stand, so keep the other ends.",
        ),
        section("Faults found in the draft", finding_lines(faults, "error")),
        _REPLY.format(_FLAT if flat else _PER_PIN),
    ]
    return "\n\n".join(filter(None, sections))


def _supply(net: NetRequest) -> str:
    return f"{net.name} {net.volts:g} V"


def _parts(circuit: Circuit, parts: Mapping[str, Shown]) -> Iterator[str]:
    unplaced = defaultdict(list)
    for lost in circuit.dropped:
        ref, _, name = lost.pin.partition(".")
        unplaced[ref].append(f'  UNPLACED: the draft has "{name.lstrip(OWED)}" on net {lost.net}')
    for ref, shown in parts.items():
        request, row = shown.part.request, shown.row
        role = f", {request.role}" if request.role else ""
        yield f'{ref}{role}. Asked "{request.search}", found {row_text(row)}'
        pins = (
            f"{pin_text(pin, functions=ref in unplaced)} = {shown.nets[pin.name] or '-'}"
            for pin in row.pins
        )
        yield f"  {' | '.join(pins) or 'It has no pins.'}"
        yield from unplaced.get(ref, ())


def _others(circuit: Circuit, parts: Mapping[str, Shown]) -> Iterator[str]:
    wired = defaultdict(list)
    for lost in circuit.dropped:
        ref, _, name = lost.pin.partition(".")
        wired[ref].append(f"{name.lstrip(OWED)} = {lost.net}")
    for request in circuit.design.parts:
        if request.ref not in parts:
            yield f"{request.ref}, {request.search}: {' | '.join(wired[request.ref])}"
