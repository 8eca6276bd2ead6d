"""The figures that decide whether a part suits, as one line for a model."""

from collections.abc import Iterator

from soldermask.catalogue import values
from soldermask.erc import descriptions
from soldermask.erc.families import Family, family_of
from soldermask.model.circuit import BORROWED, Part
from soldermask.resolve.choice import short


def ratings_text(part: Part) -> str:
    """Returns the figures that the part's row does not already show, or an empty string.

    Those of the family table, which a model wrote, come after the word `recalled`.
    """
    borrowed = part.description.startswith(BORROWED)
    family = family_of(part.offer.part_number if borrowed else short(part.symbol))
    recalled = ", ".join(_recalled(family, part))
    return "; ".join(filter(None, (" ".join(_stated(part)), recalled and f"recalled: {recalled}")))


def _stated(part: Part) -> Iterator[str]:
    """Yields the ratings that the request or a distributor's row gave."""
    shown = values.quantities(f"{part.value} ; {part.description.replace('-', ' ')}")
    rated = part.ratings
    for value, unit in ((rated.volts, "V"), (rated.amps, "A"), (rated.watts, "W")):
        is_shown = any((q.value, q.unit) == (value, unit) for q in shown)
        if (
            value
            and not is_shown
            and not (unit == "V" and descriptions.stand_off(part.description))
        ):
            yield values.spelled(value, unit)


def _recalled(family: Family, part: Part) -> Iterator[str]:
    regulates = part.symbol.startswith("Regulator")
    linear = part.symbol.startswith("Regulator_Linear")
    if family.supply and not descriptions.supply_range(part.description, of_input=regulates):
        low, high = family.supply
        span = f"{low:g}-{high:g}V" if low else f"up to {high:g}V"
        yield f"{'input' if regulates else 'supply'} {span}"
    fixed = descriptions.fixed_output(part.description, short(part.symbol), linear=linear)
    figures = (
        ("feedback {:g}V", not fixed and family.reference),
        ("dropout {:g}V", not descriptions.dropout(part.description) and family.dropout),
        ("needs a rectifier diode", family.needs_diode),
        ("enable must be driven", family.needs_enable),
        ("enable may float", family.needs_enable is False),
        ("no pin takes 5V", family.intolerant),
        ("inputs high from 0.7 of supply", family.cmos_levels),
        ("gate needs {:g}V", family.gate_volts),
        ("charge current {:g}V/Rprog", family.charge_volts),
        ("{:g}MHz crystal", family.crystal_mhz),
    )
    yield from (words.format(figure) for words, figure in figures if figure)
