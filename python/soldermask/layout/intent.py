"""What the circuit asks of a placement beyond short tracks: which pads belong together."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from soldermask.layout.decoupling import Decoupler, decouplers
from soldermask.layout.netlist import CHIPS, Land, Netlist
from soldermask.layout.separations import Separation, separations

Reason = Literal[
    "decoupling",
    "bulk",
    "return",
    "crystal",
    "load",
    "hot_loop",
    "inductor",
    "support",
    "esd",
    "feed",
]

WEIGHTS: dict[Reason, float] = {
    "decoupling": 11.0,
    "bulk": 3.0,
    "return": 0.7,
    "crystal": 7.0,
    "load": 3.5,
    "hot_loop": 11.0,
    "inductor": 7.0,
    "support": 2.5,
    "esd": 3.5,
    "feed": 8.0,
}
"""The cost of a millimetre, where a signal's is 1."""
BINDING: tuple[Reason, ...] = (
    "decoupling",
    "bulk",
    "crystal",
    "load",
    "hot_loop",
    "inductor",
    "feed",
)
"""The proximity constraints by which a part belongs to another."""
LARGEST_FEED = 6
"""The most pads on one net between a radio and its antenna."""

_SWITCH_PIN = re.compile(r"(SW|LX|PH|L)[_A-B\d]?|OUT(PUT)?|SWITCH", re.IGNORECASE)
_SENSE_PIN = re.compile(r"V?FB|VSENSE|ADJ|FEEDBACK", re.IGNORECASE)
_RADIO_PIN = re.compile(r".*ANT.*|RF(?!U).*|LNA.*", re.IGNORECASE)
_AERIAL = re.compile("Coaxial|Antenna")
_FEEDBACK_PIN = re.compile(rf"{_SENSE_PIN.pattern}|COMP|BOOT|V?BST|CB|BS", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Proximity:
    """A proximity constraint: the part of `pad` serves that of `to`, and goes where it goes."""

    reason: Reason
    pad: Land
    to: Land


@dataclass(frozen=True, slots=True)
class Switcher:
    chip: str
    inductor: str
    node: str
    """The net that switches."""
    feedback: str | None


@dataclass(frozen=True, slots=True)
class Intent:
    proximities: tuple[Proximity, ...]
    switchers: tuple[Switcher, ...]
    usb_pairs: tuple[tuple[str, str], ...]
    separations: tuple[Separation, ...]


def read_intent(netlist: Netlist) -> Intent:
    switchers = tuple(_switchers(netlist))
    capacitors = decouplers(netlist)
    loops = [
        near for each in switchers for near in _switcher_proximities(netlist, each, capacitors)
    ]
    in_loops = {near.pad.ref for near in loops}
    plain = (each for each in capacitors if each.capacitor.ref not in in_loops)
    feeds = list(_feed_proximities(netlist))
    proximities = (
        *loops,
        *feeds,
        *_crystal_proximities(netlist),
        *(near for each in plain for near in _capacitor_proximities(netlist, each)),
        *_protection_proximities(netlist),
        *_ferrite_proximities(netlist),
        *_support_proximities(netlist, in_loops | {each.capacitor.ref for each in capacitors}),
    )
    radios = dict.fromkeys(t.to.ref for t in feeds if netlist.parts[t.to.ref].kind in CHIPS)
    apart = separations(netlist, [each.inductor for each in switchers], radios)
    return Intent(proximities, switchers, tuple(dict.fromkeys(_usb_pairs(netlist))), tuple(apart))


def _nearest(netlist: Netlist, lands: list[Land], to: Land) -> Land:
    """Among pads of the same part as `to`."""
    return min(lands, key=lambda land: math.dist(netlist.at(land), netlist.at(to)))


def _capacitor_proximities(
    netlist: Netlist, each: Decoupler, hot: bool = False
) -> Iterator[Proximity]:
    reason: Reason = "decoupling" if each.first or not each.bulk else "bulk"
    yield Proximity("hot_loop" if hot else reason, each.capacitor, each.pin)
    if grounds := netlist.nets_of[each.pin.ref].get(each.ground):
        back = netlist.nets_of[each.capacitor.ref][each.ground][0]
        yield Proximity("support" if hot else "return", back, _nearest(netlist, grounds, each.pin))


def _crystal_proximities(netlist: Netlist) -> Iterator[Proximity]:
    for crystal in netlist.of_kind("crystal"):
        for net, (leg, *_) in netlist.nets_of[crystal.ref].items():
            if not netlist.is_signal(net):
                continue
            damped = [netlist.far_net(land.ref, net) for land in netlist.on(net, "resistor")]
            ways = [net, *(far for far in damped if far and netlist.is_signal(far))]
            pins = [pin for way in ways for pin in netlist.on(way, *CHIPS)]
            yield from (Proximity("crystal", leg, pin) for pin in pins[:1])
            yield from (Proximity("load", land, leg) for land in netlist.on(net, "capacitor"))


def _switchers(netlist: Netlist) -> Iterator[Switcher]:
    for inductor in netlist.of_kind("inductor"):
        for net in netlist.nets_of[inductor.ref]:
            smoothed = any(
                netlist.far_net(land.ref, net) in netlist.grounds
                for land in netlist.on(net, "capacitor", "polarised_capacitor")
            )
            pins = [
                p for p in netlist.on(net, "chip") if _SWITCH_PIN.fullmatch(netlist.pin(p).name)
            ]
            if pins and not smoothed:
                own = netlist.nets_of[pins[0].ref].items()
                sensed = (n for n, pads in own if _SENSE_PIN.fullmatch(netlist.pin(pads[0]).name))
                yield Switcher(
                    pins[0].ref, inductor.ref, net, next(filter(netlist.is_signal, sensed), None)
                )


def _switcher_proximities(
    netlist: Netlist, each: Switcher, capacitors: list[Decoupler]
) -> Iterator[Proximity]:
    own = netlist.nets_of[each.chip]
    pins = own[each.node]
    pin = pins[len(pins) // 2]
    yield Proximity("inductor", netlist.nets_of[each.inductor][each.node][0], pin)
    quiet = netlist.far_net(each.inductor, each.node)
    boosted = None
    for diode in netlist.on(each.node, "diode"):
        yield Proximity("hot_loop", diode, pin)
        far = netlist.far_net(diode.ref, each.node)
        if far in netlist.grounds and far in own:
            yield Proximity(
                "support", netlist.nets_of[diode.ref][far][0], _nearest(netlist, own[far], pin)
            )
        elif far:
            boosted = netlist.nets_of[diode.ref][far][0]
            yield from _reservoir_proximities(netlist, far, boosted, each.chip, "hot_loop")
    hot = [c for c in capacitors if c.pin.ref == each.chip and c.pin in _loop_pins(netlist, each)]
    for capacitor in [] if boosted else hot[:2]:
        yield from _capacitor_proximities(netlist, capacitor, hot=True)
    if quiet:
        end = netlist.nets_of[each.inductor][quiet][0]
        yield from _reservoir_proximities(netlist, quiet, end, each.chip, "bulk")


def _loop_pins(netlist: Netlist, each: Switcher) -> list[Land]:
    """The chip's pins on its heaviest rail that is not the inductor's: a buck's input."""
    own, quiet = netlist.nets_of[each.chip], netlist.far_net(each.inductor, each.node)
    rails = [net for net in own if net in netlist.rails and net not in (quiet, each.node)]
    return own[max(rails, key=netlist.amps)] if rails else []


def _reservoir_proximities(
    netlist: Netlist, net: str, to: Land, chip: str, why: Reason
) -> Iterator[Proximity]:
    """The capacitor on a switcher's rail that the design lists soonest after the chip."""
    order = list(netlist.parts)
    lands = netlist.on(net, "capacitor", "polarised_capacitor")
    large = [land for land in lands if (netlist.parts[land.ref].ratings.value or 1) >= 1e-6]
    for land in sorted(large, key=lambda c: (order.index(c.ref) - order.index(chip)) % len(order)):
        ground = netlist.far_net(land.ref, net)
        if ground in netlist.grounds and ground in netlist.nets_of[chip]:
            yield Proximity(why, land, to)
            yield Proximity(
                "support", netlist.nets_of[land.ref][ground][0], netlist.nets_of[chip][ground][0]
            )
            return


def _protection_proximities(netlist: Netlist) -> Iterator[Proximity]:
    """A surge should meet its clamp as soon as it is on the board."""
    for part in netlist.parts.values():
        if part.kind == "tvs" or part.symbol.startswith("Power_Protection"):
            nets = [net for net in netlist.nets_of[part.ref] if net not in netlist.grounds]
            for net in list(filter(netlist.is_signal, nets)) or nets:
                for socket in netlist.on(net, "connector")[:1]:
                    yield Proximity("esd", netlist.nets_of[part.ref][net][0], socket)


def _support_proximities(netlist: Netlist, taken: set[str]) -> Iterator[Proximity]:
    """Filters, charge pumps and feedback dividers stay at their pin; flyback diodes at the coil."""
    for part in netlist.of_kind("capacitor", "resistor", "diode"):
        nets = netlist.nets_of[part.ref]
        for net in [] if part.ref in taken else filter(netlist.is_signal, nets):
            pins = netlist.on(net, "relay") if part.kind == "diode" else netlist.on(net, *CHIPS)
            if part.kind == "resistor":
                pins = [pin for pin in pins if _FEEDBACK_PIN.fullmatch(netlist.pin(pin).name)]
            if pins and not netlist.on(net, "crystal"):
                yield Proximity("support", nets[net][0], pins[0])


def _ferrite_proximities(netlist: Netlist) -> Iterator[Proximity]:
    """A bead belongs at the one chip whose supply it filters."""
    for bead in netlist.of_kind("ferrite"):
        for net, pads in netlist.nets_of[bead.ref].items():
            pins = netlist.on(net, *CHIPS)
            if len({pin.ref for pin in pins}) == 1 and not netlist.on(net, "connector"):
                yield Proximity("support", pads[0], pins[0])


def _feed_proximities(netlist: Netlist) -> Iterator[Proximity]:
    """From a radio's pin to its antenna or socket, and the matching parts on the way."""
    for part in netlist.parts.values():
        if part.kind not in CHIPS and _AERIAL.search(part.footprint.name):
            for net, (pad, *_) in netlist.nets_of[part.ref].items():
                yield from _feed_from(netlist, pad, net, set(netlist.grounds))


def _feed_from(netlist: Netlist, pad: Land, net: str, seen: set[str]) -> list[Proximity]:
    """Nothing, unless the way leads to a radio."""
    if net in seen or len(netlist.lands[net]) > LARGEST_FEED:
        return []
    seen.add(net)
    matching = netlist.on(net, "inductor", "capacitor", "resistor", "ferrite")
    others = [each for each in matching if each.ref != pad.ref]
    for pin in netlist.on(net, *CHIPS):
        if _RADIO_PIN.fullmatch(netlist.pin(pin).name):
            return [Proximity("feed", each, pin) for each in (pad, *others)]
    for series in others:
        far = netlist.far_net(series.ref, net)
        if far and (
            proximities := _feed_from(netlist, netlist.nets_of[series.ref][far][0], far, seen)
        ):
            return [
                *proximities,
                *(Proximity("feed", each, series) for each in (pad, *others) if each != series),
            ]
    return []


def _usb_pairs(netlist: Netlist) -> Iterator[tuple[str, str]]:
    """From each socket on, through the series resistors and the clamps that they pass."""
    for socket in netlist.of_kind("connector"):
        nets = {netlist.pin(pads[0]).name: net for net, pads in netlist.nets_of[socket.ref].items()}
        if "D+" in nets and "D-" in nets:
            pair, seen = (nets["D+"], nets["D-"]), set[str]()
            while len(set(pair) - seen - {""}) == 2:
                yield pair
                seen |= set(pair)
                pair = _beyond(netlist, pair[0], seen), _beyond(netlist, pair[1], seen)


def _beyond(netlist: Netlist, net: str, seen: set[str]) -> str:
    onward = [netlist.far_net(pad.ref, net) for pad in netlist.on(net, "resistor", "ferrite")]
    for pad in netlist.lands[net]:
        if netlist.parts[pad.ref].symbol.startswith("Power_Protection"):
            own, name = netlist.nets_of[pad.ref], netlist.pin(pad).name
            onward += [other for other in own if netlist.pin(own[other][0]).name == name]
    return next((far for far in onward if far and far not in seen and netlist.is_signal(far)), "")
