"""Which parts a net's stated current runs through."""

from soldermask.layout.netlist import CHIPS, Netlist
from soldermask.model.circuit import Kind
from soldermask.model.footprint import to_mm

DANGEROUS_RISE = 20
"""The warming, in °C, that no copper may exceed."""
POURED_AMPS = 2.0
"""A net with this much current gets a pour of its own around its tracks."""
HEAVY_AMPS = 5.0
"""About what the widest track carries. More than this needs copper on both sides."""
LEAD_AMPS = 5.0
"""The most that a chip's leads pass, for each millimetre of their pads' width."""
SHUNT_OHMS = 1
SWITCHES: tuple[Kind, ...] = ("npn", "pnp", "nmos", "pmos")


def terminals(netlist: Netlist, net: str) -> dict[str, float]:
    """The parts that a net's stated current runs through, and how much of it each may take."""
    amps, found = netlist.amps(net), {}
    bypassed = _switched_with(netlist, net)
    for ref in dict.fromkeys(pad.ref for pad in netlist.lands[net]):
        part = netlist.parts[ref]
        others = [n for n in netlist.nets_of[ref] if n != net and n not in netlist.grounds]
        passed = max(map(netlist.amps, others), default=0.0)
        # A gate driver or a sense amplifier only touches the current that other parts carry.
        if part.kind in CHIPS and net in netlist.grounds:
            passed = max((min(netlist.amps(n), _leads(netlist, ref, n)) for n in others), default=0)
        elif part.kind in CHIPS:
            passed = max((netlist.amps(n) for n in others if n not in bypassed), default=0)
        elif net not in netlist.grounds and net in (ends := _channel(netlist, ref)):
            passed = amps if any(end in netlist.grounds for end in ends) else passed
        outlet = part.kind in ("connector", "battery") and (
            net not in netlist.grounds or not others
        )
        source = any(netlist.pin(pad).type == "power_out" for pad in netlist.nets_of[ref][net])
        if outlet or (source and net not in netlist.grounds):
            # A supply pin among signals feeds a programmer or a sensor, not the main load.
            share = amps if len(others) <= 2 or source or "USB" in part.footprint.name else passed
        else:
            resists = part.kind == "resistor" and (part.ratings.value or 0) > SHUNT_OHMS
            returns = net in netlist.grounds and part.kind in CHIPS and len(others) > 8
            idle = part.kind in ("capacitor", "polarised_capacitor", "tvs", "zener", "led")
            share = 0.0 if resists or returns or idle else passed
        if share:
            found[ref] = min(share, amps)
    return found


def _channel(netlist: Netlist, ref: str) -> list[str]:
    """The nets that a transistor or a shunt joins; none for any other part."""
    part, nets = netlist.parts[ref], netlist.nets_of[ref]
    if part.kind == "resistor":
        ohms = part.ratings.value
        return list(nets) if ohms is not None and ohms <= SHUNT_OHMS else []
    if part.kind in SWITCHES:
        return [n for n, pads in nets.items() if netlist.pin(pads[0]).name[:1] not in ("G", "B")]
    return []


def _switched_with(netlist: Netlist, net: str) -> set[str]:
    """The nets that a net's current reaches through transistors and shunts alone."""
    reached, front = {net}, [net]
    while front:
        here = front.pop()
        for ends in (_channel(netlist, pad.ref) for pad in netlist.lands[here]):
            for end in ends if here in ends else ():
                if netlist.amps(end) and end not in reached and end not in netlist.grounds:
                    reached.add(end)
                    front.append(end)
    return reached


def _leads(netlist: Netlist, ref: str, net: str) -> float:
    """The most amps that a chip's leads on a net could pass."""
    pads = (netlist.footprints[ref].pads[each.pad] for each in netlist.nets_of[ref][net])
    return round(LEAD_AMPS * to_mm(sum(min(pad.size) for pad in pads)), 1)
