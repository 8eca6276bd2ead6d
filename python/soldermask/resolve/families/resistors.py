"""Fixed, variable and sensing resistors, from a plain description."""

import re
from dataclasses import replace

from soldermask.catalogue import values
from soldermask.catalogue.library import Library
from soldermask.catalogue.values import OHM
from soldermask.resolve.choice import Choice, RefusedError
from soldermask.resolve.families import lands
from soldermask.resolve.families.passives import called, passive, sized, usual_size, valued
from soldermask.resolve.wanted import Wanted

# Sizes, with their usual watts and volts.
_CHIPS = (
    ("0603", 0.1, 75),
    ("0805", 0.125, 150),
    ("1206", 0.25, 200),
    ("2010", 0.75, 200),
    ("2512", 3.0, 200),
)
_SHUNT_OHMS = 0.1
_SHUNT_WATTS = 1.0
"""A resistor below `_SHUNT_OHMS` is there to carry amps."""
_AXIAL_WATTS = (
    ("DIN0207_L6.3mm_D2.5mm_P10.16mm", 0.25),
    ("DIN0309_L9.0mm_D3.2mm_P12.70mm", 0.5),
    ("DIN0411_L9.9mm_D3.6mm_P15.24mm", 1.0),
    ("DIN0617_L17.0mm_D6.0mm_P25.40mm", 2.0),
    ("Power_L25.0mm_W9.0mm_P30.48mm", 5.0),
)


def resistor(wanted: Wanted, library: Library) -> Choice:
    bare = re.findall(
        r"(?<![\w./-])\d{1,3}(?:\.\d+)?(?![\w./%]| ?[%WVA]\b| ppm)", wanted.request.search
    )
    if not wanted.request.value and len(bare) == 1 and lands.main_value(wanted, OHM) is None:
        wanted = replace(wanted, request=replace(wanted.request, value=bare[0]))
    ohms = valued(wanted, OHM, "4.7k")
    watts = wanted.ratings().watts or 0
    if wanted.says(r"array|network|\bpack\b|kelvin|(4|four)[ -]terminal"):
        raise RefusedError("absent", "makers number such resistors differently; use plain ones")
    melf = wanted.find(r"(0102|0204|0207)") if wanted.says("melf") else ""
    if melf:
        footprint = next(name for name in library.footprints("Resistor_SMD:R_M") if melf in name)
    elif found := lands.chip(wanted, library, "Resistor_SMD:R"):
        footprint = found
    elif wanted.surface is False:
        bodies = [body for body, limit in _AXIAL_WATTS if watts <= limit]
        names = library.footprints(*(f"Resistor_THT:R_Axial_{body}" for body in bodies))
        footprint = lands.first(names, wanted, library, "resistor")
    else:
        watts = watts or (_SHUNT_WATTS if 0 < ohms < _SHUNT_OHMS else 0)
        volts = wanted.ratings().volts or 0
        size = next((size for size, w, v in _CHIPS if watts <= w and volts <= v), None)
        if size is None:
            raise lands.no_footprint(wanted, "resistor", "no usual chip resistor is so rated")
        footprint = usual_size(wanted, library, "Resistor_SMD:R", size, "resistor")
    return sized(passive("R", footprint, "resistor", wanted, ohms), wanted)


def thermistor(wanted: Wanted, library: Library) -> Choice:
    symbol = "Thermistor_PTC" if wanted.says(r"\bptc\b") else "Thermistor_NTC"
    footprint = lands.chip(wanted, library, "Resistor_SMD:R")
    if not footprint and (wanted.surface is False or wanted.says(r"bead|\bMF5")):
        footprint = "Resistor_THT:R_Axial_DIN0204_L3.6mm_D1.6mm_P2.54mm_Vertical"
    footprint = footprint or usual_size(wanted, library, "Resistor_SMD:R", "0603", "thermistor")
    choice = passive(symbol, footprint, "resistor", wanted, lands.main_value(wanted, OHM))
    return sized(called(symbol[-3:], choice, wanted), wanted)


def photoresistor(wanted: Wanted, library: Library) -> Choice:
    names = ["OptoDevice:R_LDR_5.1x4.3mm_P3.4mm_Vertical"] if (wanted.pitch or 5) <= 5.1 else []
    footprint = lands.first(names, wanted, library, "photoresistor")
    return sized(
        called("LDR", passive("R_Photo", footprint, "resistor", wanted, None), wanted), wanted
    )


def varistor(wanted: Wanted, library: Library) -> Choice:
    diameter = wanted.find(r"\b(\d\d?)(?: ?mm|D\d{3})").lstrip("0")
    footprint = lands.chip(wanted, library, "Resistor_SMD:R")
    disc = {"7": "7", "10": "12", "14": "15.5", "20": "21.5"}.get(diameter)
    if not footprint:
        names = library.footprints(f"Varistor:RV_Disc_D{disc}mm")
        names.sort(key=lambda name: -float(re.findall(r"_W([\d.]+)", name)[0]))
        footprint = lands.first(names, wanted, library, "varistor")
    return passive("Varistor", footprint, "other", wanted, None)


def potentiometer(wanted: Wanted, library: Library) -> Choice:
    dual = wanted.says(r"dual|stereo|double|2[ -]gang")
    trimmer = wanted.says(r"trim|preset|multi-?turn|\b3[0-3]\d\d[A-Z]")
    symbol = (
        "R_Potentiometer_Dual" if dual else "R_Potentiometer_Trim" if trimmer else "R_Potentiometer"
    )
    text = re.sub(
        r"(?i)\b[AB](?=\d+[kM]\b)|(?<=\dk)[AB]\b",
        "",
        f"{wanted.request.value} {wanted.request.search}",
    )
    ends = {"1": ("CCW",), "2": ("W", "WIPER"), "3": ("CW",)}
    choice = Choice(
        f"Device:{symbol}", "", "potentiometer", wanted.ratings(values.principal(text, OHM))
    )
    # The dual symbol draws pads 1 to 3 as one gang and 4 to 6 as the other.
    choice = replace(choice, roles={"2": ("WIPER1",), "5": ("WIPER2",)} if dual else ends)
    series = lands.numbered(wanted, library, "Potentiometer_")
    names = library.footprints(re.sub(r"_(Single|Dual|Double).*", "_", series)) if series else []
    names = [n for n in names if "Switch" not in n and dual == bool(re.search("Dual|Double", n))]
    names.sort(key=lambda name: "Vertical" not in name)
    if names:
        footprint = (lands.fitting(names, wanted, library, strict=False) or names)[0]
        return lands.as_named(replace(choice, footprint=footprint), wanted)
    if trimmer:
        multiturn = wanted.says(r"multi-?turn|\d\d[ -]turn")
        usual = ("3296W", "3296X", "3224W") if multiturn else ("3386P", "3386X", "3314J")
        names = library.footprints(
            *(f"Potentiometer_{m}:Potentiometer_Bourns_{n}" for n in usual for m in ("THT", "SMD"))
        )
    elif wanted.says("slide|fader"):
        travel = wanted.find(r"\b(15|20|30|45|60) ?mm") or "45"
        names = library.footprints(f"Potentiometer_THT:Potentiometer_Bourns_PTA{travel}")
    elif not wanted.says("switch"):
        kinds = ("RK09L_Double_V", "RK097_Dual_H") if dual else ("RK09K_Single_V", "RK09K_Single_H")
        names = library.footprints(*(f"Potentiometer_THT:Potentiometer_Alps_{n}" for n in kinds))
    return lands.as_described(
        replace(choice, footprint=lands.first(names, wanted, library, "potentiometer")), wanted
    )
