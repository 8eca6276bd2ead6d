"""The wiring turn's question."""

from soldermask.draft import Consultation
from soldermask.tools.check import Checked
from soldermask.tools.listing import listing
from soldermask.tools.shown import finding_lines, section

_TASK = """\
# Wire the real parts

You are an experienced electronics engineer. The parts of the circuit below have been looked up, \
and each is shown with the exact names of its pins. Check the wiring against them.

- For each UNPLACED connection, name on that net a real pin that does the job, even if it is \
there already. If there is none, or you are not sure, never guess: say so in `unsupported`.
- A part must keep a pin on every net that it is on, or the board fails. You may exchange its \
pins, and connect those that were forgotten.
- You cannot add or remove parts, change values or wire a part that was not found. A later step \
mends errors of that sort.
- Reject a part only if what was found cannot do its role or is rated too low. It cannot \
come back."""
_REPLY = """\
## Your reply

One JSON object with only the changes; if there are none, every list is empty. `nets`: each of its \
`pins`, as `REF.PIN` with a name shown above, is put on that net and leaves any other. \
`disconnect`: pins to take off their nets. `rejected`: a part's `ref`, your `reason`, and a better \
`search` with its `value` and `package`. `unsupported`: a sentence for each connection that cannot \
be made."""


def wiring_brief(model: Consultation, checked: Checked) -> str:
    findings = checked.verdict.findings
    faults = [finding for finding in findings if finding.code.startswith("erc.")]
    sections = [
        _TASK,
        model.purpose(checked.design.description),
        listing(checked),
        section("Faults found", finding_lines(faults, "error")),
        section("Doubts", finding_lines(findings, "warning")),
        _REPLY,
    ]
    return "\n\n".join(filter(None, sections))
