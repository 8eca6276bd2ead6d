"""Voltages read from names and from library descriptions, whose wording varies and errs."""

from functools import partial

import pytest

from soldermask.analysis.descriptions import fixed_output, supply_range
from soldermask.analysis.traits import is_named
from soldermask.analysis.words import rail_volts_in


@pytest.mark.parametrize(
    ("name", "volts"),
    [
        ("+3V3", 3.3),
        ("3.3V", 3.3),
        ("VCC_1V8", 1.8),
        ("+3V3A", 3.3),
        ("5v_sys", 5),
        ("-12V", -12),
        ("5V_EN", None),
        ("SDA_5V", None),
        ("12V_SENSE", None),
        ("VBAT", None),
    ],
)
def test_only_a_rails_name_gives_a_voltage(name, volts):
    assert rail_volts_in(name) == volts


def test_grounds_by_name():
    is_ground_net = partial(is_named, "ground")
    assert all(map(is_ground_net, ["GND", "agnd", "GND_ISO", "PGND", "0V", "ISO_GND", "GND2"]))
    assert all(map(is_ground_net, ["GNDPWR", "RS485_GND", "GND-ISO"]))
    assert not any(map(is_ground_net, ["VGND", "GND_SENSE", "LED_GND", "BAT-"]))


@pytest.mark.parametrize(
    ("number", "description", "volts"),
    [
        ("AMS1117-5.0", "1A regulator, positive, 5.0V fixed output, SOT-223", 5),
        ("LP5907MFX-2.8", "250-mA LDO, 2.8V, SOT-23", 2.8),
        ("AZ1117-3.3", "1A 20V Fixed LDO Linear Regulator, 3.3V, SOT-89", 3.3),
        ("L78L33_SO8", "Positive 100mA 30V Linear Regulator, Fixed Output 3.3V", 3.3),
        ("L79L08_SO8", "Negative 100mA -30V Linear Regulator, Fixed Output -5V", 8),
        ("TPS76329", "150mA LDO, 2.8V fixed output voltage", None),
        ("HT7533-1", "100mA Low Dropout Voltage Regulator, Fixed Output", 3.3),
        ("LM317_TO-220", "1.5A 35V Adjustable Linear Regulator", None),
    ],
)
def test_a_fixed_output_must_agree_with_the_part_number(number, description, volts):
    assert fixed_output(description, number, linear=True) == volts


@pytest.mark.parametrize(
    ("description", "of_input", "limits"),
    [
        ("MCU, 72 MHz, 2.0-3.6V, 37 GPIO", False, (2, 3.6)),
        ("Charger, VCC = 4.0..8.0V, SOIC-8", False, (4, 8)),
        ("Power Monitor (0-26V) With I2C Interface", False, None),
        ("Shunt monitor, -0.3V to +26V common-mode range", False, None),
        ("Buck, Adjustable Output 0.6V-5.5V, 2A", True, None),
        ("Buck, 4.2-17V Input Voltage, 0.6-7V Output Voltage", True, (4.2, 17)),
        ("1A Fixed 3.3V LDO Linear Regulator, 15V Max Input", True, (0, 15)),
    ],
)
def test_a_range_counts_only_if_it_is_the_supplys(description, of_input, limits):
    assert supply_range(description, of_input=of_input) == limits
