"""Small designs written in a line or two."""

import re

from soldermask.model.design import Design, NetRequest, PartRequest

NET = re.compile(r"(?P<name>[^@~:\s]+)(@(?P<volts>[-\d.]+))?(~(?P<amps>[\d.]+))?: (?P<pins>.*)")
SHORTHAND = {
    "J": "1x{} pin header 2.54mm",
    "R": "{} resistor",
    "C": "{} ceramic capacitor",
}


def sketch(parts, nets):
    """`sketch("J1=2; R1=1k|0603|role", "+5V@5~0.1: J1.1 R1.1; GND: J1.2 R1.2")`.

    A part is `REF=search|package|role`. A net is `name@volts~amps: pins`; one that is named
    again gains pins, so that a sketch can be extended by appending to it.
    """
    requests = {}
    for entry in _entries(parts):
        ref, _, rest = entry.partition("=")
        search, package, role = [*rest.split("|"), "", ""][:3]
        if ref[0] in SHORTHAND and re.fullmatch(r"[\d.]+\w{0,2}( \d+V)?", search):
            search = SHORTHAND[ref[0]].format(search)
        requests[ref] = PartRequest(ref, search, package=package, role=role)
    found = {}
    for entry in _entries(nets):
        net = NET.fullmatch(entry)
        volts, amps = (float(net[key]) if net[key] else None for key in ("volts", "amps"))
        first = found.setdefault(net["name"], (volts, amps, []))
        first[2].extend(net["pins"].split())
    wires = (NetRequest(name, tuple(p), volts, amps) for name, (volts, amps, p) in found.items())
    return Design("sketch", tuple(requests.values()), tuple(wires))


def _entries(text):
    return [entry.strip() for entry in text.split(";") if entry.strip()]
