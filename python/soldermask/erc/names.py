"""What the names of pins and nets conventionally mean. Pin patterns match one whole function."""

import re
from functools import lru_cache

GROUND_PIN = re.compile(r"(A|D|P|S|U|O|F|CP|RF|PAD)?_?(GND|VSS)(A|D|IO|PAD|ANA|_?EP|_?\d|_[A-Z]+)?")
SUPPLY_PIN = re.compile(r"(A|D|P|U|IO)?V(CC|DD)(A|D|IO)?_?\d?|3V3|3\.3V")
NEGATIVE_SUPPLY_PIN = re.compile(r"V(S|CC)?-|-V(S|IN|CC)?|VEE|VIN-|VNEG")
EXPOSED_PAD = re.compile(r"EP|E?_?PAD|PPAD|POWERPAD|THERMAL_?PAD|EXPOSED_?PAD|TAB")
CASE_PIN = re.compile(r"NC|SHIELD|SHELL|CASE|MP|MOUNTPIN")
ANODE = re.compile(r"[RGBW]?A|ANODE")
CATHODE = re.compile(r"[RGBW]?K|CATHODE")
GPIO = re.compile(r"P[A-K]\d+|(GP|GPIO|IO)\d+(_\w+)?|P\d[._]\d+|SENSOR_V[PN]")
TX = re.compile(r"(UART\d?_|U\d)?TXD?\d?")
RX = re.compile(r"(UART\d?_|U\d)?RXD?\d?")
SDA = re.compile(r"(I2C_?)?SDA")
SCL = re.compile(r"(I2C_?)?SCL")

MICROCONTROLLER = re.compile(r"^MCU_|\bMCU\b|microcontroller|:ESP(32|8|-[\dW])|:MDBT", re.I)
OPTOCOUPLER = re.compile(r"opto-?(coupler|isolator|triac)|photo-?coupler", re.I)
LOGIC_LIBRARIES = ("74xx", "74xGxx", "4xxx")

_MARKUP = re.compile(r"[~_^]\{|\}|^~$")
_GROUND_NET = re.compile(r"([A-Z]*_)?([ADPS]?GND[A-Z]?|GROUND|VSS[AD]?|0V)\d?(_\w+)?")
_NOT_GROUND_NET = re.compile(r"V(IRT\w*)?_?GND|SENSE|_SW|_DET|_EN|_RET|LED|LOAD|MOTOR|REF")
_VOLTS = re.compile(
    r"(?<![A-Z\d.])V?([+-]?)(\d{1,3})(?:[V](\d{1,2})|(\.\d+)?V)(?:[AD]|DC)?(?![A-Z\d])"
)
_RAIL_WORDS = re.compile(r"[_+ ]|V(CC|DD|IN|OUT|SYS)?|IN|OUT|SYS|USB|MAIN|ISO|RAW|FUSED|[AD]")
_NEGATIVE_NET = re.compile(r"^-|VEE|NEG|MINUS|^V(CC|S)?-$|^N\d+V|V_?N$")


def plain(name: str) -> str:
    """A pin's name without KiCad's overbar and subscript marks."""
    return _MARKUP.sub("", name)


@lru_cache(maxsize=4096)
def functions(name: str) -> tuple[str, ...]:
    return tuple(filter(None, plain(name).upper().split("/")))


def is_active_low(name: str) -> bool:
    return name.startswith(("~{", "/", "n")) or name.endswith(("#", "_N"))


def is_ground_net(name: str) -> bool:
    return bool(_GROUND_NET.fullmatch(name.upper())) and not _NOT_GROUND_NET.search(name.upper())


def is_negative_net(name: str) -> bool:
    return bool(_NEGATIVE_NET.search(name.upper()))


def volts_in(name: str) -> float | None:
    """The one voltage that a name spells, as `+3V3`, `VCC_3.3V`, `-12V` and `5V_SYS` do."""
    found = _VOLTS.findall(name.upper())
    if len(found) != 1:
        return None
    sign, whole, after_v, decimals = found[0]
    return float(f"{sign}{whole}{decimals or '.' + after_v}")


def rail_volts_in(name: str) -> float | None:
    """`volts_in` for a name that can only be a rail's: `+5V_IN`, but not `5V_EN` or `SDA_5V`."""
    rest = _VOLTS.sub("", name.upper())
    return None if _RAIL_WORDS.sub("", rest) else volts_in(name)
