"""Parts, told briefly."""

from dataclasses import replace

from soldermask.model.design import Design, PartRequest
from soldermask.resolve import Sources
from soldermask.resolve.choice import RefusedError, short
from soldermask.resolve.finder import Finder
from soldermask.resolve.palette import PaletteRow, palette
from soldermask.resolve.search import search
from soldermask.resolve.wanted import Wanted
from soldermask.tools.candidates import NO_BOARD, candidates
from soldermask.tools.shown import OUTAGE, pin_text, row_text

OTHERS_SHOWN = 6
FEW_PINS = 24
"""A part with no more than this has its pins listed wherever it is named."""


def search_text(query: str, sources: Sources, *, hide_outage: bool = False) -> str:
    results = search(query, limit=OTHERS_SHOWN + 1, sources=sources)
    if hide_outage and results.unreachable:
        return search_text(query, replace(sources, online=False))
    chosen = results.chosen
    if chosen:
        lines = [f'"{query}" gives {row_text(chosen)}', f"  pins: {pin_list(chosen)}"]
        lines += (f"  note: {remark}" for remark in results.remarks)
        others = [short(row.symbol) for row in results.symbols if row.symbol != chosen.symbol]
        if chosen.symbol.startswith("MCU_ST"):
            lines.append("  note: most pins have more functions, which show_pins lists")
        if others and chosen.code != chosen.footprint:
            lines.append(f"  also: {', '.join(others)}")
    else:
        listed = [f"  - {short(row.symbol)} ({row.description})" for row in results.symbols]
        listed = listed or alternatives(Wanted(PartRequest("", query)), sources)
        why = results.remarks[0].partition("; to search further")[0]
        if results.symbols:
            lines = [f'"{query}" matches these; ask for one by name:', *listed]
        elif listed:
            lines = [f'"{query}": {why}. The nearest, which may not suit:', *listed]
        else:
            advice = "" if ";" in why else ' Search by its job, such as "buck regulator 3A".'
            lines = [f'"{query}": {why}.{advice}']
    for row in results.rows[:OTHERS_SHOWN]:
        lines.append(f"  - {row.lcsc}: {row.part_number} [{row.package}] {row.description}")
    return "\n".join(lines)


def candidate_lines(wanted: Wanted, sources: Sources, design: Design) -> list[str]:
    """Returns a line for each catalogue part that might do the job, the likeliest first."""
    return [line.strip() for line in alternatives(wanted, sources, design)]


def alternatives(wanted: Wanted, sources: Sources, design: Design = NO_BOARD) -> list[str]:
    return [
        f"  - {row_text(row)}" + (f": {pin_list(row)}" if len(row.pins) <= FEW_PINS else "")
        for row in candidates(wanted, sources, design)[:OTHERS_SHOWN]
    ]


def pin_list(row: PaletteRow) -> str:
    """Names that are only another way to say the pad's number are left out."""
    pins = (replace(pin, also=()) if pin.name in pin.pads else pin for pin in row.pins)
    return ", ".join(map(pin_text, pins if row.code == row.footprint else row.pins)) or "none"


def pins_text(
    query: str, package: str, function: str, sources: Sources, *, hide_outage: bool = False
) -> str:
    try:
        part, remarks = Finder(sources).find(Wanted(PartRequest("", query, package=package)))
    except RefusedError as error:
        if hide_outage and error.code == OUTAGE:
            return pins_text(query, package, function, replace(sources, online=False))
        return f'"{query}" gives no part: {error}\nNext: call search_parts.'
    row, wanted = palette(part), function.upper()
    lines = [row_text(row), *(f"note: {remark.message}" for remark in remarks)]
    lines += [f"datasheet: {row.datasheet}"] if row.datasheet else []
    lines.append("name | pads | type | functions")
    for pin in row.pins:
        # A palette row leaves out the functions that several pins share.
        shared = (name for p in part.pins if p.pads[0] in pin.pads for name in p.alternates)
        also = [name for name in dict.fromkeys((*pin.also, *shared)) if wanted in name.upper()]
        if also or wanted in pin.name.upper():
            lines.append(f"{pin.name} | {','.join(pin.pads)} | {pin.type} | {' '.join(also)}")
    return "\n".join([*lines, "Next: write each pin in a net as REF.name, and call check_design."])
