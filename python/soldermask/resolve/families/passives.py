"""Resistors, capacitors, inductors, beads, fuses and their like, from a plain description."""

import re
from dataclasses import replace

from soldermask.catalogue import values
from soldermask.catalogue.library import Library
from soldermask.catalogue.values import OHM
from soldermask.model.circuit import Kind
from soldermask.resolve.choice import Choice, RefusedError, short
from soldermask.resolve.families import lands
from soldermask.resolve.wanted import Wanted

POLARITY = {"1": ("+",), "2": ("-",)}
_RESISTOR_WATTS = (("0603", 0.1), ("0805", 0.125), ("1206", 0.25), ("2010", 0.75), ("2512", 3.0))
_AXIAL_WATTS = (
    ("DIN0207_L6.3mm_D2.5mm_P10.16mm", 0.25),
    ("DIN0309_L9.0mm_D3.2mm_P12.70mm", 0.5),
    ("DIN0411_L9.9mm_D3.6mm_P15.24mm", 1.0),
    ("DIN0617_L17.0mm_D6.0mm_P25.40mm", 2.0),
    ("Power_L25.0mm_W9.0mm_P30.48mm", 5.0),
)
_CERAMIC_FARADS = (("0603", 2.2e-6), ("0805", 22e-6), ("1206", 47e-6), ("1210", 100e-6))
_MOST_LEADED_FARADS = 10.1e-6
"""Above this, a capacitor with leads is all but surely an electrolytic one."""
_IF_LARGE = "say that it is electrolytic, and its size"
_TANTALUM_CASES = {
    "a": "3216-18_Kemet-A",
    "b": "3528-21_Kemet-B",
    "c": "6032-28_Kemet-C",
    "d": "7343-31_Kemet-D",
    "e": "7343-43_Kemet-X",
}
# By diameter: the usual lead pitch, and the most charge (farads times volts) such a can holds.
_CANS = {4: (1.5, 2e-4), 5: (2, 6e-4), 6.3: (2.5, 2.6e-3), 8: (3.5, 6e-3), 10: (5, 0.017)}
_CANS |= {12.5: (5, 0.036), 16: (7.5, 0.08), 18: (7.5, 0.17)}
# Square power inductors by side, on land patterns that many makers share.
_INDUCTORS = {
    3: "Changjiang_FNR3015S",
    4: "Changjiang_FNR4030S",
    5: "Changjiang_FNR5040S",
    6: "Changjiang_FNR6045S",
    7: "7.3x7.3_H4.5",
    8: "Changjiang_FNR8040S",
    10: "10.4x10.4_H4.8",
    12: "12x12mm_H8mm",
    13: "Changjiang_FXL1350",
}


def _valued(wanted: Wanted, unit: str, example: str) -> float:
    value = lands.main_value(wanted, unit)
    if value is None:
        raise RefusedError("no_value", f"no value can be read from it; write one such as {example}")
    return value


def _choice(symbol: str, footprint: str, kind: Kind, wanted: Wanted, value: float | None) -> Choice:
    choice = Choice(
        f"Device:{symbol}", footprint, kind, wanted.ratings(value), roles=lands.EITHER_WAY
    )
    return lands.as_described(choice, wanted, generic=True)


def _default(wanted: Wanted, library: Library, prefix: str, size: str, what: str) -> str:
    """The chip size for a request that names no package at all."""
    if (
        wanted.surface is False
        or wanted.size
        or not re.fullmatch(r"(?i)(sm[dt]|chip)?", wanted.request.package)
    ):
        raise lands.no_footprint(wanted, what, f"write a chip size such as {size}")
    if wanted.package.family:
        raise lands.no_footprint(wanted, what, f"write a chip size such as {size}")
    return library.footprints(f"{prefix}_{size}_")[0]


def _sized(choice: Choice, wanted: Wanted) -> Choice:
    if wanted.package.family or wanted.size or re.search(r"\d", wanted.request.package):
        return choice
    return choice.assuming(f"no size is given; {short(choice.footprint)} is assumed")


def resistor(wanted: Wanted, library: Library) -> Choice:
    bare = re.findall(
        r"(?<![\w./-])\d{1,3}(?:\.\d+)?(?![\w./%]| ?[%WVA]\b| ppm)", wanted.request.search
    )
    if not wanted.request.value and len(bare) == 1 and lands.main_value(wanted, OHM) is None:
        wanted = replace(wanted, request=replace(wanted.request, value=bare[0]))
    ohms = _valued(wanted, OHM, "4.7k")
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
        size = next((size for size, limit in _RESISTOR_WATTS if watts <= limit), None)
        if size is None:
            raise lands.no_footprint(wanted, "resistor", "no chip resistor takes that power")
        footprint = _default(wanted, library, "Resistor_SMD:R", size, "resistor")
    return _sized(_choice("R", footprint, "resistor", wanted, ohms), wanted)


def capacitor(wanted: Wanted, library: Library) -> Choice:
    farads = _valued(wanted, "F", "100nF")
    tantalum = wanted.says(r"tant|\b(3528|6032|7343)\b|case[ -]?[a-e]\b")
    can = wanted.says(r"electrolytic|alumin|polymer|polari[sz]ed|\belko|e-?cap|super ?cap")
    ceramic = wanted.says("ceramic|mlcc|x[57]r|c0g|film") or wanted.package.family.isdecimal()
    if wanted.says(r"non-?polar|bipolar") or not (tantalum or can or wanted.wired & {"+", "-"}):
        return _sized(
            _choice("C", _unpolarised(wanted, library, farads), "capacitor", wanted, farads), wanted
        )
    if not (tantalum or can) and ceramic:
        choice = _choice("C", _unpolarised(wanted, library, farads), "capacitor", wanted, farads)
        return replace(choice, roles=POLARITY)
    footprint = _tantalum(wanted, library) if tantalum else _can(wanted, library, farads)
    choice = _choice("C_Polarized", footprint, "polarised_capacitor", wanted, farads)
    if wanted.highest_pin:
        choice = choice.assuming("pin 1 is taken as the positive one")
    return _sized(replace(choice, roles=POLARITY), wanted)


def _unpolarised(wanted: Wanted, library: Library, farads: float) -> str:
    if found := lands.chip(wanted, library, "Capacitor_SMD:C"):
        return found
    if wanted.says(r"\b[XY][12]\b|\d ?VAC"):
        raise lands.no_footprint(wanted, "capacitor", "mains capacitors need a part number")
    film = wanted.says(r"film|polyester|polyprop|\bmk[stp]\d?\b|\bbox\b")
    if wanted.surface is False or (
        wanted.surface is None and (film or wanted.says(r"\bdis[ck]\b"))
    ):
        if farads > _MOST_LEADED_FARADS:
            raise lands.no_footprint(wanted, "capacitor", _IF_LARGE)
        pitch = wanted.pitch or 5
        width = 2.5 if farads <= 220e-9 else 3.5 if farads <= 470e-9 else 5.5
        body = (
            f"C_Rect_L7.2mm_W{width}mm"
            if film and pitch > 3
            else "C_Rect"
            if film
            else "C_Disc_D5.0mm"
        )
        names = library.footprints(f"Capacitor_THT:{body}", f"Capacitor_THT:{body[:6]}")
        return lands.first((n for n in names if _has_pitch(n, pitch)), wanted, library, "capacitor")
    size = next((size for size, limit in _CERAMIC_FARADS if farads <= limit * 1.01), None)
    if size is None:
        raise lands.no_footprint(wanted, "capacitor", _IF_LARGE)
    return _default(wanted, library, "Capacitor_SMD:C", size, "capacitor")


def _has_pitch(name: str, pitch: float) -> bool:
    pitches = re.findall(r"_P([\d.]+)mm", name)
    return len(pitches) == 1 and abs(float(pitches[0]) - pitch) < 0.1


def _tantalum(wanted: Wanted, library: Library) -> str:
    letter = wanted.find(r"(?:case|size|type)[ -]?([a-e])\b") or wanted.find(
        r"\b([a-e])[ -](?:case|size|\d{4})"
    )
    codes = {
        "3216": "a",
        "1206": "a",
        "3528": "b",
        "1210": "b",
        "1411": "b",
        "6032": "c",
        "2312": "c",
    }
    codes |= {"7343": "d", "2917": "d"}
    letter = letter or codes.get(wanted.find(rf"(?<!\d)({'|'.join(codes)})(?!\d)"), "")
    if wanted.request.package.lower() in _TANTALUM_CASES:
        letter = wanted.request.package.lower()
    if not letter:
        raise lands.no_footprint(wanted, "tantalum capacitor", "write its case, A to E")
    return f"Capacitor_Tantalum_SMD:CP_EIA-{_TANTALUM_CASES[letter]}"


def _can(wanted: Wanted, library: Library, farads: float) -> str:
    stated = wanted.find(r"(?:\bD|[Øø⌀]|dia\w* )(\d+(?:\.\d)?)")
    diameter = wanted.size[0] if wanted.size else float(stated) if stated else None
    if diameter is None:
        charge = farads * (wanted.ratings().volts or 25)
        diameter = next((d for d, (_, most) in _CANS.items() if charge <= most), None)
    if diameter is None or wanted.package.family:
        raise lands.no_footprint(
            wanted, "electrolytic capacitor", "write its size, such as 6.3x7.7mm"
        )
    # Cans over 10.5 mm tall and under 10 mm wide are made only with leads.
    tall = wanted.size is not None and wanted.size[1] > 10.5
    if wanted.surface or (wanted.surface is None and not tall and diameter <= 10):
        height = wanted.size[1] if wanted.size else 10.5 if diameter > 7 else diameter + 1.4
        names = library.footprints(f"Capacitor_SMD:CP_Elec_{diameter:g}x")
        names.sort(key=lambda name: abs(float(name.split("x")[1].split("_")[0]) - height))
        return lands.first(names, wanted, library, "electrolytic capacitor")
    said = wanted.find(r"\b(?:P|pitch|LS)[ =]?([\d.]+) ?mm") or wanted.find(r"([\d.]+) ?mm pitch")
    pitch = float(said) if said else _CANS.get(diameter, (5,))[0]
    names = library.footprints(f"Capacitor_THT:CP_Radial_D{diameter:.1f}mm")
    return lands.first(
        (n for n in names if _has_pitch(n, pitch)), wanted, library, "electrolytic capacitor"
    )


def inductor(wanted: Wanted, library: Library) -> Choice:
    if wanted.highest_pin > 2 or wanted.says("common[ -]mode|coupled"):
        raise RefusedError(
            "absent",
            "makers number a choke's windings differently; give a number that a source knows",
        )
    henries = _valued(wanted, "H", "10uH")
    choice = Choice("Device:L", "", "inductor", wanted.ratings(henries))
    if named := lands.numbered(wanted, library, "Inductor_SMD:", "Inductor_THT:"):
        return lands.as_named(replace(choice, footprint=named), wanted)
    if found := lands.chip(wanted, library, "Inductor_SMD:L"):
        return _choice("L", found, "inductor", wanted, henries)
    footprint = _power_inductor(wanted, library, henries)
    return lands.as_described(replace(choice, footprint=footprint), wanted)


def _power_inductor(wanted: Wanted, library: Library, henries: float) -> str:
    if wanted.surface is False:
        body = "Axial_L7.0mm_D3.3mm_P10.16mm" if wanted.says("axial") else "Radial_D8.7mm_P5.00mm"
        if wanted.size or wanted.says("toroid"):
            raise lands.no_footprint(wanted, "inductor", "give a part number")
        return lands.first(
            library.footprints(f"Inductor_THT:L_{body}"), wanted, library, "inductor"
        )
    code = wanted.find(r"(?<![\w.])(?:NR|SMD)?(\d{4})\b")
    if code and (
        coded := library.footprints(
            *(f"Inductor_SMD:L_Changjiang_{s}{code}" for s in ("FNR", "FXL"))
        )
    ):
        return coded[0]
    if wanted.size and abs(wanted.size[0] - wanted.size[1]) <= 0.8:
        side = min(_INDUCTORS, key=lambda side: abs(side + 0.15 - max(wanted.size or ())))
        if abs(side - max(wanted.size)) <= 0.6:
            return f"Inductor_SMD:L_{_INDUCTORS[side]}"
    if wanted.size or re.search(r"\d", wanted.request.package):
        raise lands.no_footprint(
            wanted, "inductor", "write a square size such as 6x6mm, or a chip size"
        )
    amps = wanted.ratings().amps
    if amps is None and henries < 1e-6:
        return library.footprints("Inductor_SMD:L_0603_")[0]
    # A core's volume goes with the energy it stores; a 6 mm one holds 10 µH at 3 A.
    side_needed = 6 * (henries * (amps or 1.5) ** 2 / 90e-6) ** (1 / 3)
    sides = [side for side in _INDUCTORS if side >= max(side_needed, 1.5 * (amps or 0))]
    return lands.first(
        (f"Inductor_SMD:L_{_INDUCTORS[s]}" for s in sides), wanted, library, "inductor"
    )


def ferrite(wanted: Wanted, library: Library) -> Choice:
    footprint = lands.chip(wanted, library, "Inductor_SMD:L")
    footprint = footprint or _default(wanted, library, "Inductor_SMD:L", "0603", "ferrite bead")
    ohms = values.stated(f"{wanted.request.search} {wanted.request.value}".replace("@", " "), OHM)
    return _sized(_choice("FerriteBead", footprint, "ferrite", wanted, ohms), wanted)


def fuse(wanted: Wanted, library: Library) -> Choice:
    symbol = "Polyfuse" if wanted.says(r"p?ptc|resettable|poly(fuse|switch)") else "Fuse"
    choice = Choice(f"Device:{symbol}", "", "fuse", wanted.ratings())
    if named := lands.numbered(wanted, library, "Fuse:Fuse"):
        return lands.as_named(replace(choice, footprint=named), wanted)
    if found := lands.chip(wanted, library, "Fuse:Fuse"):
        return _choice(symbol, found, "fuse", wanted, None)
    if wanted.package.family == "2410":
        return _choice(symbol, "Fuse:Fuse_Littelfuse-NANO2-451_453", "fuse", wanted, None)
    if wanted.size == (5, 20):
        names = ["Fuse:Fuseholder_Cylinder-5x20mm_Schurter_0031_8201_Horizontal_Open"]
    elif wanted.says("blade"):
        names = library.footprints(
            "Fuse:Fuseholder_Blade_Mini" if wanted.says("mini") else "Fuse:Fuseholder_Blade_ATO"
        )
    elif wanted.surface is False and symbol == "Polyfuse":
        # Radial polyfuses of up to 4 A share a 5.1 mm pitch; the body drawn is a 3 A one's.
        names = ["Fuse:Fuse_Bourns_MF-RG300"] if (choice.ratings.amps or 0) <= 3 else []
        footprint = lands.first(names, wanted, library, "fuse")
        return _choice(symbol, footprint, "fuse", wanted, None).assuming(
            "a 5.1 mm lead pitch is assumed; MF-RG300 names only the land, not the fuse to order"
        )
    else:
        footprint = _default(wanted, library, "Fuse:Fuse", "1206", "fuse")
        return _sized(_choice(symbol, footprint, "fuse", wanted, None), wanted)
    return lands.as_described(
        replace(choice, footprint=lands.first(names, wanted, library, "fuse")), wanted
    )


def thermistor(wanted: Wanted, library: Library) -> Choice:
    symbol = "Thermistor_PTC" if wanted.says(r"\bptc\b") else "Thermistor_NTC"
    footprint = lands.chip(wanted, library, "Resistor_SMD:R")
    if not footprint and (wanted.surface is False or wanted.says(r"bead|\bMF5")):
        footprint = "Resistor_THT:R_Axial_DIN0204_L3.6mm_D1.6mm_P2.54mm_Vertical"
    footprint = footprint or _default(wanted, library, "Resistor_SMD:R", "0603", "thermistor")
    return _sized(
        _choice(symbol, footprint, "resistor", wanted, lands.main_value(wanted, OHM)), wanted
    )


def photoresistor(wanted: Wanted, library: Library) -> Choice:
    names = ["OptoDevice:R_LDR_5.1x4.3mm_P3.4mm_Vertical"] if (wanted.pitch or 5) <= 5.1 else []
    footprint = lands.first(names, wanted, library, "photoresistor")
    return _sized(_choice("R_Photo", footprint, "resistor", wanted, None), wanted)


def varistor(wanted: Wanted, library: Library) -> Choice:
    diameter = wanted.find(r"\b(\d\d?)(?: ?mm|D\d{3})").lstrip("0")
    footprint = lands.chip(wanted, library, "Resistor_SMD:R")
    disc = {"7": "7", "10": "12", "14": "15.5", "20": "21.5"}.get(diameter)
    if not footprint:
        names = library.footprints(f"Varistor:RV_Disc_D{disc}mm")
        names.sort(key=lambda name: -float(re.findall(r"_W([\d.]+)", name)[0]))
        footprint = lands.first(names, wanted, library, "varistor")
    return _choice("Varistor", footprint, "other", wanted, None)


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
    choice = replace(choice, roles={} if dual else ends)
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
