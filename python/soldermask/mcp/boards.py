"""Checking, building and routing, each told in a few lines that end with what to do next."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from soldermask import erc
from soldermask.copper.drc import check, check_file
from soldermask.copper.outline import outline_box
from soldermask.copper.settings import RouteSettings
from soldermask.kicad.read import read_board
from soldermask.layout import lay_out
from soldermask.model.circuit import Circuit
from soldermask.model.design import Design, ref_of
from soldermask.model.finding import Finding
from soldermask.model.footprint import to_mm
from soldermask.resolve import Sources, resolve
from soldermask.resolve.wanted import wants
from soldermask.routing import route_file
from soldermask.tools.parts import candidate_lines, pin_list
from soldermask.tools.places import fixed_refs, place_line
from soldermask.tools.shown import finding_lines, row_text, shown_parts, unreachable
from soldermask.verdict import Verdict, circuit_shortfalls, circuit_verdict, summary
from soldermask.workspace import realise
from soldermask_base.text import first_few

MOST_SEARCHES = 8
MOST_LINES = 12
_MEND = "Next: mend these with edit_design. Replace what was refused; do not just delete it."
_MOVE = "Next: with edit_design, move the parts that you fixed, or free them with `place` null."
_RETRY = "Next: a parts service could not be reached. The design is not at fault; try again."
_OUTLINE_ADVICE = (
    "Next: the circuit is sound but the layout is not. Build with another `seed`, or with "
    "edit_design enlarge `outline_mm`, which never grows, or give the parts named a `place`."
)
_LAYOUT_ADVICE = (
    "Next: the circuit is sound but the layout is not. Build with another `seed`, or give it room "
    'with edit_design: `board` {"layers": 4}, or a larger width_mm and height_mm.'
)


def check_text(design: Design, sources: Sources, *, notes: bool) -> str:
    circuit, findings = resolve(design, sources=sources)
    findings += erc.check(circuit)
    verdict = circuit_verdict(circuit, findings)
    faults = circuit_shortfalls(verdict)
    counts = f"{len(design.parts)} parts, {len(design.nets)} nets"
    places, clashes = ([], []) if faults else _trial_placement(circuit)
    faults += ("the fixed places do not fit",) if clashes else ()
    lines = [
        f"{design.name}: " + (f"NOT CLEAN ({'; '.join(faults)})" if faults else f"clean; {counts}"),
        *_under("Errors", finding_lines(findings, "error") + _few(clashes)),
        *_under("Real parts that might do instead", list(_instead(circuit, findings, sources))),
        *_under("Pins of the parts with a refused connection", list(_refused_pins(circuit))),
        *_under("Fixed parts", _few(places)),
        *_under("Doubts, which do not fail it", finding_lines(findings, "warning")),
        *_under("Assumed", _few(finding_lines(findings, "note")) if notes and not faults else []),
    ]
    step = f'Next: mend any doubt that is real, then call build_board with "{design.name}".'
    return "\n".join([*lines, _MOVE if clashes else _mending(verdict) if faults else step])


def build_text(design: Design, output: Path, seed: int, sources: Sources) -> str:
    built = realise(design, output, seed=seed, sources=sources)
    over = (f for f in built.verdict.findings if f.code == "layout.overhang")
    lines = _under("Beyond the outline", [f"- {f.message}" for f in over if f.severity == "note"])
    if built.passed and built.verdict.not_as_asked:
        step = "Next: mend what is not as asked with edit_design, or tell the user of it plainly."
    elif built.passed:
        step = (
            f'Next: look at it with show_board "{output.name}". Then give the user the folder '
            "(report.html to review, fab/ to order), with what is doubtful and not checked."
        )
    elif circuit_shortfalls(built.verdict):
        step = _mending(built.verdict)
    else:
        advice = _OUTLINE_ADVICE if design.board.outline_mm else _LAYOUT_ADVICE
        step = _MOVE if _about(fixed_refs(design), built.verdict.errors()) else advice
    return "\n".join([summary(built.verdict), "", *lines, f"Folder: {output}", step])


def places_text(path: Path) -> str:
    board = read_board(path)
    size = "{:g} x {:g}".format(*map(to_mm, outline_box(board)[1]))
    return "\n".join(
        [
            f"The board is {size} mm. Each part's origin, and the room that it needs:",
            *(place_line(footprint) for footprint in board.footprints),
            "Next: to move a part, give it a `place` with edit_design.",
        ]
    )


def route_text(source: Path, target: Path, settings: RouteSettings) -> str:
    report = route_file(source, target, settings)
    outcome = report.outcome
    errors = [f for f in check_file(target) if f.code != "drc.unconnected"]
    broken = finding_lines(errors, "error")
    lines = [
        f"{outcome.status}: {len(outcome.open_nets)} open nets, {outcome.tracks} tracks "
        f"({outcome.length_mm:.0f} mm), {outcome.vias} vias",
        *_under("Open", _few([f"- {net}" for net in outcome.open_nets])),
        *_under("Outside the outline", _few([f"- {ref}" for ref in report.off_board])),
        *_under("Rules not honoured", _few([f"- {f.message}" for f in report.findings])),
        *_under("DRC errors on the whole board, old ones too", _few(broken)),
        f"Wrote {target}; the input is unchanged.",
    ]
    if not source.with_suffix(".kicad_pro").exists():
        lines.append("There is no .kicad_pro beside the input, so KiCad's default rules applied.")
    step = "look at it with show_board, and give the user the file."
    if broken:
        step = "give the user the file and the DRC errors, which must be mended before ordering."
    if outcome.open_nets:
        step = "try a longer `time_limit` or another `seed`, or have the user move parts apart."
    if report.off_board:
        step = "have the user place the parts that are outside the outline, and route again."
    return "\n".join([*lines, f"Next: {step}"])


def _trial_placement(circuit: Circuit) -> tuple[list[str], list[str]]:
    """Where the fixed parts come to lie, and the errors that no routing would cure."""
    if not (fixed := fixed_refs(circuit.design)):
        return [], []
    layout = lay_out(circuit, route=False)
    found = (f for f in (*layout.findings, *check(layout.board)) if f.code != "drc.unconnected")
    clashes = (f for f in found if f.code == "layout.no_room" or _about(fixed, [f]))
    places = [place_line(f) for f in layout.board.footprints if f.reference in fixed]
    return places, finding_lines(clashes, "error")


def _about(refs: set[str], findings: Iterable[Finding]) -> bool:
    return any(ref_of(subject) in refs for finding in findings for subject in finding.subjects)


def _mending(verdict: Verdict) -> str:
    return _RETRY if unreachable(verdict.findings) else _MEND


def _instead(circuit: Circuit, findings: tuple[Finding, ...], sources: Sources) -> Iterator[str]:
    settled = {part.ref for part in circuit.parts} | unreachable(findings)
    missing = {w.request.search: w for w in wants(circuit.design) if w.request.ref not in settled}
    for search, wanted in list(missing.items())[:MOST_SEARCHES]:
        if rows := candidate_lines(wanted, sources, circuit.design):
            yield from (f'- for "{search}":', *(f"  {row}" for row in rows))


def _refused_pins(circuit: Circuit) -> Iterator[str]:
    refs = {dropped.pin.partition(".")[0] for dropped in circuit.dropped}
    for ref, shown in shown_parts(circuit).items():
        if ref in refs:
            yield f"- {ref}, {row_text(shown.row)}: {pin_list(shown.row)}"


def _under(heading: str, lines: list[str]) -> list[str]:
    return [f"{heading}:", *lines] if lines else []


def _few(lines: list[str]) -> list[str]:
    return first_few(lines, MOST_LINES, "- and {} more")
