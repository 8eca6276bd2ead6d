"""Parts that face the wrong way. Every rule goes by pin names, never by pad numbers."""

import math
import re
from collections import Counter
from collections.abc import Iterator

from soldermask.erc.context import Context, Report, error, fault, unchecked
from soldermask.erc.drive import is_source
from soldermask.erc.netlist import CHIPS, DIODES, Device, Wire

LEAST_LED_VOLTS = 1.0
"""Even an infrared LED is dark below this."""
CONDUCTS = 0.8
"""Any diode conducts hard above this."""

_AGAINST_THE_SUPPLY = re.compile(r"revers|polarity|negative|wrong|sens(e|or)|photo|\bAC\b", re.I)
_BIDIRECTIONAL = re.compile(r"bi-?directional|\dCA\b", re.I)
_INLET_PART = re.compile(
    r"barrel|DC.jack|USB_?-?(B|C)|micro.?USB|\b(input|supply|battery|in)\b", re.I
)
_INLET_NET = re.compile(r"VIN|_IN\b|RAW|VBUS|JACK|BAT", re.I)
_OUTLET = re.compile(r"\bout|load|motor|host|downstream|USB.?A\b", re.I)


def led_reversed(c: Context) -> Iterator[Report]:
    """An LED whose anode can never be above its cathode."""
    junctions = {junction for device in c.of("led") for junction in device.junctions}
    for led in c.of("led", "chip", "other"):
        for anode, cathode in led.junctions:
            if c.reach.high(anode) - c.reach.low(cathode) >= LEAST_LED_VOLTS:
                continue
            if (cathode, anode) in junctions or _AGAINST_THE_SUPPLY.search(led.part.request.role):
                continue
            yield error(
                f"The LED in {led} can never light: its anode, on {anode.name}, cannot rise above "
                f"its cathode, on {cathode.name}; swap A and K, or give it a path to a supply.",
                led,
                anode,
                cathode,
            )


def diode_shorts(c: Context) -> Iterator[Report]:
    """A diode that conducts from a supply to ground, a lower rail or a switch, or across an LED."""
    lit = {j: d for d in c.of("led", "chip", "other") for j in d.junctions}
    regulated = {r.output for r in c.regulators if r.style != "charger"}
    adjusters = {(r.output, r.feedback.wire) for r in c.regulators if r.feedback}
    switch_nodes = {r.switch.wire for r in c.regulators if r.switch and r.output}
    for diode in c.of("diode"):
        for anode, cathode in diode.junctions:
            high, low = c.drive.high.get(anode), c.drive.low.get(cathode)
            fed = high is not None and high.by == "rail"
            if anode in switch_nodes and c.is_ground(cathode):
                why = "shorts the switch node"
            elif (anode, cathode) in lit:
                why = f"takes the current of the LED in {lit[anode, cathode].ref}"
            elif (anode, cathode) in adjusters and not c.regulator_of[
                _owner(c, anode)
            ].device.grounds:
                why = "shorts the regulator's reference"
            elif cathode in regulated and c.rail(anode) - c.volts.get(cathode, math.inf) > CONDUCTS:
                why = "bypasses the regulator"
            elif fed and low is not None and (low.by == "rail" or _is_sink(cathode)):
                why = f"shorts {high.name if high else ''} to {low.name}"
            else:
                continue
            yield error(
                f"{diode} conducts from {anode.name} to {cathode.name} and {why}; swap A and K.",
                diode,
                anode,
                cathode,
            )


def _owner(c: Context, output: Wire) -> Device:
    return next(r.device for r in c.regulators if r.output is output)


def _is_sink(wire: Wire) -> bool:
    return any(end.type == "open_collector" for end in wire.of(*CHIPS))


def diode_blocks(c: Context) -> Iterator[Report]:
    """A series diode that faces the supply it should pass on."""
    made = {c.feeder[r.output] for r in c.regulators if r.output}
    boosts = {r.switch.wire for r in c.regulators if r.switch and r.style == "boost"}
    sourced = {c.feeder[w] for w in c.wires if any(map(is_source, w.ends))} | made
    inlets = {c.feeder[w] for w in c.wires if c.rail(w) > 0 and _is_inlet(w)}
    used = {c.feeder[w] for w in c.wires if not w.complete or _has_load(w)}
    used |= {c.feeder[w] for w in c.wires if c.feeder[w] in made and w.of("connector")}
    switched = {r.switch.wire for r in c.regulators if r.switch}
    for diode in c.of("diode"):
        for anode, cathode in diode.junctions:
            if c.volts.get(anode, 1) <= 0 or c.feeder[anode] in made or anode in switched:
                continue
            supply, fed = c.feeder[cathode], c.feeder[anode]
            idle = supply in inlets | made and supply not in used and fed in used
            backwards = supply in inlets and fed not in sourced and _only_fed_by_diodes(c, anode)
            if (
                (idle and fed not in inlets)
                or backwards
                or (cathode in boosts and anode in c.farads)
            ):
                yield error(
                    f"{diode} blocks the power that should flow from {cathode.name} to "
                    f"{anode.name}; swap A and K.",
                    diode,
                    cathode,
                    anode,
                )


def _is_inlet(wire: Wire) -> bool:
    return bool(wire.of("battery")) or any(
        not _OUTLET.search(end.device.part.request.role)
        and (_INLET_PART.search(end.device.purpose) or _INLET_NET.search(wire.name))
        for end in wire.of("connector")
    )


def _has_load(wire: Wire) -> bool:
    loads = wire.of("relay", "buzzer", "led", "switch", "other", "npn", "pnp", "nmos", "pmos")
    onward = any(diode.poles == (wire, far) for diode, far in wire.across("diode"))
    taken = any(end.type != "input" and end.type != "power_out" for end in wire.of(*CHIPS))
    return bool(loads or onward or taken or len({e.device for e in wire.of("connector")}) > 1)


def _only_fed_by_diodes(c: Context, wire: Wire) -> bool:
    dropped = any(volts > 0 and far for far, volts in c.pulls(wire) if (far.value or 0) < 1_000)
    return bool(wire.supply_pins) and wire.complete and not dropped


def matrix_diode(c: Context) -> Iterator[Report]:
    """A key's diode that faces the other way from the rest of its row and column."""
    keys = {diode: lines for diode in c.of("diode") if (lines := _key_lines(diode))}
    ways = set(keys.values())
    starts, ends = Counter(a for a, _ in keys.values()), Counter(k for _, k in keys.values())
    for diode, (start, end) in keys.items():
        with_it, against = starts[start] + ends[end] - 2, ends[start] + starts[end]
        if (end, start) not in ways and against >= 2 and not with_it:
            yield error(
                f"{diode} faces the other way from the other keys on {start.name} and "
                f"{end.name}, so a scan misses its key; swap A and K.",
                diode,
                start,
                end,
            )


def _key_lines(diode: Device) -> tuple[Wire, Wire] | None:
    """The lines between which a diode and its key conduct."""
    for anode, cathode in diode.junctions:
        for inner in (anode, cathode):
            for end in inner.of("switch") if len(inner.ends) == 2 else ():
                if len(end.device.wires) == 2:
                    line = next(wire for wire in end.device.wires if wire is not inner)
                    return (line, cathode) if inner is anode else (anode, line)
    return None


def clamp_reversed(c: Context) -> Iterator[Report]:
    """A Zener or TVS diode that is forward-biased and can never clamp."""
    for clamp in c.of("zener", "tvs"):
        for anode, cathode in () if _BIDIRECTIONAL.search(clamp.about) else clamp.junctions:
            in_series = any(len(wire.of(*DIODES)) == len(wire.ends) for wire in (anode, cathode))
            if not in_series and _only_ever_above(c, anode, cathode):
                yield error(
                    f"{clamp} has its anode on {anode.name}, above its cathode on {cathode.name}, "
                    "so it conducts instead of clamping; swap A and K.",
                    clamp,
                    anode,
                    cathode,
                )


def polarised_reversed(c: Context) -> Iterator[Report]:
    """An electrolytic capacitor, a battery or a buzzer with + below -."""
    for device in c.of("polarised_capacitor", "battery", "buzzer"):
        if not device.poles:
            continue
        plus, minus = device.poles
        passive = device.kind == "buzzer" and "active" not in device.purpose.lower()
        if _only_ever_above(c, minus, plus):
            yield fault(
                not passive,
                f"{device} has + on {plus.name} and - on {minus.name}, which is the higher; swap "
                "them.",
                device,
                plus,
                minus,
            )
        elif device.kind == "polarised_capacitor" and not (plus in c.volts or minus in c.volts):
            if _is_biased(c, minus) and _rests_at_ground(c, plus):
                yield error(
                    f"{device} has - on {minus.name}, an amplifier's output that rests above "
                    f"ground, and + on its load {plus.name}; swap them.",
                    device,
                    plus,
                    minus,
                )
            elif not _is_biased(c, plus):
                yield unchecked("Polarity, where neither side's voltage is known", device)


def _is_biased(c: Context, wire: Wire) -> bool:
    outputs = (end.device for end in wire.of(*CHIPS) if end.type == "output")
    return any(
        chip.library.startswith("Amplifier") and (c.logic_volts(chip) or 0) > 0 for chip in outputs
    )


def _rests_at_ground(c: Context, wire: Wire) -> bool:
    loads = [
        end for end in wire.of("connector") if re.search("speaker|phone", end.device.purpose, re.I)
    ]
    grounded = [resistor for resistor, volts in c.pulls(wire) if volts == 0]
    return wire.complete and len(wire.ends) == 1 + len(loads) + len(grounded) > 1


def _only_ever_above(c: Context, upper: Wire, lower: Wire) -> bool:
    highest, lowest = c.reach.high(lower), c.reach.low(upper)
    if math.isinf(highest) or math.isinf(lowest):
        return False
    return highest <= lowest and c.reach.high(upper) - c.reach.low(lower) > CONDUCTS


def transistor_reversed(c: Context) -> Iterator[Report]:
    """A transistor whose body diode always conducts, or with collector and emitter swapped."""
    for device in c.of("nmos", "pmos", "npn", "pnp"):
        if device.channel and device.channel[1] is not device.channel[2] and _is_swapped(c, device):
            _, top, common = device.channel
            pins = "D and S" if device.kind.endswith("mos") else "C and E"
            yield error(
                f"{device} is the wrong way round between {top.name} and {common.name}, so it "
                f"cannot switch; swap {pins}.",
                device,
                top,
                common,
            )


def _is_swapped(c: Context, device: Device) -> bool:
    assert device.channel
    control, top, common = device.channel
    if not common.complete or len(common.of(device.kind)) == len(common.ends):
        return False
    if device.kind in ("nmos", "npn"):
        if c.is_ground(top):
            return not c.is_ground(common) and c.reach.low(common) >= 0 < c.reach.high(common)
        idle = [max((v for _, v in c.pulls(w)), default=None) for w in (top, common)]
        shifts = control in c.rails and top not in c.volts and common not in c.volts
        return (
            shifts and idle[0] is not None and idle[1] is not None and idle[1] > idle[0] + CONDUCTS
        )
    # A reverse-polarity guard faces this way on purpose, but has no resistor to hold it off.
    held_off = any(far is top for _, far in control.across("resistor"))
    return c.rail(top) > 0 and held_off and not any(map(is_source, common.supply_pins))


def polarity_unknown(c: Context) -> Iterator[Report]:
    """Lists the polarised parts whose pins do not say which way they face."""
    for device in c.of(*DIODES, "led", "polarised_capacitor", "battery"):
        known = device.junctions if device.kind in (*DIODES, "led") else device.poles
        if not known and len(device.wires) > 1 and not _BIDIRECTIONAL.search(device.about):
            yield unchecked("Polarity, of arrays and of pins not named for it", device)


RULES = (
    led_reversed,
    diode_shorts,
    diode_blocks,
    matrix_diode,
    clamp_reversed,
    polarised_reversed,
    transistor_reversed,
    polarity_unknown,
)
