"""A current is followed round its whole loop, and a power path with none is not called good."""

from dataclasses import replace

import pytest

from sketch import sketch
from soldermask.analysis import analyse
from soldermask.resolve import resolve
from soldermask.workspace import realise

T = "2 pin screw terminal 5.08mm"
FET = "IRLZ44N|TO-220"
SHUNT = "current sense resistor 2mOhm 3W 2512"


def low_side(supply="+12V@12~15", load="LOAD", ground="GND", parts="", nets="", words=""):
    """A load between the supply and a MOSFET. Later parts replace earlier ones."""
    design = sketch(
        f"J1={T}; J2={T}; J3=2; Q1={FET}; R1=10k; {parts}",
        f"{supply}: J1.1 J2.1; {load}: J2.2 Q1.D; GATE: Q1.G R1.1 J3.1;"
        f"{ground}: J1.2 Q1.S R1.2 J3.2; {nets}",
    )
    return replace(design, description=words)


def switched(parts, nets):
    return sketch(f"J1={T}; J2={T}; J3=2; Q1={FET}; {parts}", f"{nets}; GATE: Q1.G J3.1; GND: J3.2")


def amps(design):
    circuit, findings = resolve(design)
    assert [f.message for f in findings if f.severity == "error"] == []
    analysis = analyse(circuit)
    return {net: analysis.amps(net) for net in analysis.nets if analysis.amps(net)}


LOOPS = {
    "a low-side switch": low_side(),
    "stated on the return": low_side("+12V", "LOAD~15"),
    "stated on the ground": low_side("+12V", ground="GND~15"),
    "with too little stated on the ground": low_side(ground="GND~0.1"),
    "with too little stated on the return": low_side(load="LOAD~0.1"),
    "with nothing stated on the return": low_side(load="LOAD~0"),
    "read by a microcontroller": low_side(parts="U1=ATtiny85-20SU", nets="LOAD: U1.PB3"),
    "between two grounds": sketch(
        f"J1={T}; J2={T}; J3=1; Q1={FET}; Q2={FET}",
        "+12V~15: J1.1 J2.1; PGND: J2.2 Q1.S; MID: Q1.D Q2.D; GND: Q2.S J1.2; GATE: Q1.G Q2.G J3.1",
    ),
    "with no volts": low_side("VIN~15"),
    "with a flyback diode": low_side(parts="D1=SS34", nets="LOAD: D1.A; +12V: D1.K"),
    "with two MOSFETs": low_side(parts=f"Q2={FET}", nets="LOAD: Q2.D; GATE: Q2.G; GND: Q2.S"),
    "by the load's role": low_side("+12V", parts=f"J2={T}||15 A heater"),
    "by the inlet's role": low_side("+12V", parts=f"J1={T}||12 V 15A battery input"),
    "by the switch's role": low_side("+12V", parts=f"Q1={FET}|switches 15 amps"),
    "by every role": low_side(
        "+12V", parts=f"J1={T}||15 A; J2={T}||15 A heater; Q1={FET}|15 A switch"
    ),
    "by watts": low_side("+12V", parts=f"J2={T}||180 W heater"),
    "by the description": low_side("+12V", words="Switches a 12 V 15 A heater."),
    "by the description's watts": low_side("VIN", words="Switches a 180 W, 12 V heater."),
    "by a net's name": low_side("+12V", "HEATER_15A"),
    "between studs": sketch(
        f"J1={T}; J2=1; J4=1; J3=2; Q1={FET}",
        "+12V~15: J1.1 J2.1; LOAD: J4.1 Q1.D; GATE: Q1.G J3.1; GND: J1.2 Q1.S J3.2",
    ),
    "through a shunt": switched(
        f"R1={SHUNT}",
        "+12V~15: J1.1 J2.1; LOAD: J2.2 Q1.D; CS: Q1.S R1.1; GND: R1.2 J1.2",
    ),
    "through a fuse and an inductor": switched(
        "F1=20A fuse|2512; L1=4.7uH 20A shielded power inductor|12x12mm",
        "VIN~15: J1.1 F1.1; FUSED: F1.2 J2.1; LOAD: J2.2 L1.1; SW: L1.2 Q1.D; GND: Q1.S J1.2",
    ),
    "through two loads": switched(
        f"J4={T}", "+12V~15: J1.1 J2.1; MID: J2.2 J4.1; LOAD: J4.2 Q1.D; GND: Q1.S J1.2"
    ),
    "a high-side switch": switched(
        "Q1=IRF4905|TO-220", "+12V~15: J1.1 Q1.S; LOAD: Q1.D J2.1; GND: J1.2 J2.2"
    ),
    "one block for supply and load": sketch(
        f"J1=4 pin screw terminal 5.08mm; J3=2; Q1={FET}",
        "+12V~15: J1.1 J1.3; LOAD: J1.4 Q1.D; GATE: Q1.G J3.1; GND: J1.2 Q1.S J3.2",
    ),
    "a second ground": switched(
        f"R1={SHUNT}", "+12V~15: J1.1 J2.1; LOAD: J2.2 Q1.D; PGND: Q1.S R1.1; GND: R1.2 J1.2"
    ),
    "a return that is no ground": sketch(
        f"J1={T}; J2={T}; F1=20A fuse|2512", "A~15: J1.1 F1.1; B: F1.2 J2.1; C: J2.2 J1.2"
    ),
    "both sides stated": sketch(
        f"J1={T}; J2={T}; F1=20A fuse|2512", "A~15: J1.1 F1.1; B~15: F1.2 J2.1; C: J2.2 J1.2"
    ),
    "a current sensor": sketch(
        f"J1={T}; J2={T}; U1=ACS712ELCTR-20A",
        "IN~15: J1.1 U1.IP+; OUT: U1.IP- J2.1; GND: J1.2 J2.2",
    ),
    "a bridge rectifier": sketch(
        f"J1={T}; J2={T}; D1=MB6S",
        "A: J1.1 D1.AC1; B: J1.2 D1.AC2; OUT~15: D1.+ J2.1; GND: D1.- J2.2",
    ),
    "an H-bridge": sketch(
        f"J1={T}; J2={T}; J3=4; R1={SHUNT}; " + "; ".join(f"Q{n}={FET}" for n in range(1, 5)),
        "VM~15: J1.1 Q1.D Q3.D; A: Q1.S Q2.D J2.1; B: Q3.S Q4.D J2.2; CS: Q2.S Q4.S R1.1;"
        "GND: J1.2 R1.2; " + "; ".join(f"GATE{n}: Q{n}.G J3.{n}" for n in range(1, 5)),
    ),
}


@pytest.mark.parametrize("name", LOOPS)
def test_every_net_of_the_loop_carries_its_current(name):
    loop = [net.name for net in LOOPS[name].nets if not net.name.startswith("GATE")]
    assert amps(LOOPS[name]) == dict.fromkeys(loop, 15)


@pytest.mark.parametrize("name", LOOPS)
def test_the_copper_of_every_net_of_the_loop_is_judged(name):
    review = realise(LOOPS[name]).verdict.review
    judged = {c.subjects[0] for c in review if c.name == "current" and "15 A" in c.what}
    assert judged == set(amps(LOOPS[name]))


def test_the_heater_passes_with_a_pour_for_its_return():
    build = realise(low_side())
    assert build.passed
    assert "LOAD" in {zone.net for zone in build.board.zones}


def channels(supply, each):
    numbers = (1, 2, 3)
    return sketch(
        f"J1={T}; J2=4 pin screw terminal 5.08mm; J3=3; "
        + "; ".join(f"Q{n}={FET}" for n in numbers),
        f"{supply}: J1.1 J2.4; GND: J1.2;"
        + "; ".join(
            f"CH{n}{each}: J2.{n} Q{n}.D; G{n}: Q{n}.G J3.{n}; GND: Q{n}.S" for n in numbers
        ),
    )


def test_a_supply_carries_the_sum_of_its_channels():
    found = amps(channels("+12V", "~3"))
    assert (found["+12V"], found["GND"]) == (9, 9)


def test_any_channel_may_take_the_whole_of_its_supply():
    assert amps(channels("+12V~9", ""))["CH2"] == 9


def test_a_relays_contacts_carry_the_load_and_its_coil_does_not():
    found = amps(
        sketch(
            f"J1={T}; J2={T}; J3=2; K1=SRD-12VDC-SL-C; Q1=AO3400; D1=SS34",
            "+12V~10: J1.1 K1.COM K1.COIL1 D1.K; OUT: K1.NO J2.1; COIL: K1.COIL2 D1.A Q1.D;"
            "G: Q1.G J3.1; GND: J1.2 J2.2 J3.2 Q1.S",
        )
    )
    assert found == {"+12V": 10, "OUT": 10, "GND": 10}


def test_a_motor_drivers_outputs_carry_its_supply():
    found = amps(
        sketch(
            f"J1={T}; J2={T}; J3=3; U1=DRV8871",
            "VM~3: J1.1 U1.VM; A: U1.OUT1 J2.1; B: U1.OUT2 J2.2; I1: U1.IN1 J3.1; I2: U1.IN2 J3.2;"
            "GND: J1.2 U1.GND J3.3",
        )
    )
    assert found == {"VM": 3, "A": 3, "B": 3, "GND": 3}


def test_a_boost_converter_draws_more_than_it_gives():
    found = amps(
        switched(
            "L1=10uH inductor; D1=SS34",
            "+5V: J1.1 L1.1; SW: L1.2 Q1.D D1.A; +17V~1: D1.K J2.1; GND: Q1.S J1.2 J2.2",
        )
    )
    assert found == {"+5V": 4, "SW": 4, "+17V": 1, "GND": 4}


def test_what_only_hangs_on_a_heavy_rail_is_not_sized_for_it():
    design = low_side(
        parts="D1=SS14; U1=AMS1117-3.3; R2=1k; D2=red LED; SW1=tactile switch; R3=100k; J4=2",
        nets="+12V: D1.A R2.1 R3.1; VL: D1.K U1.VI; V3: U1.VO SW1.1; GATE: SW1.2; A: R2.2 D2.A;"
        "SENSE: R3.2 J4.1; GND: U1.GND D2.K J4.2",
    )
    assert set(amps(design)) == {"+12V", "LOAD", "GND"}


@pytest.mark.parametrize(
    ("design", "nets"),
    [
        (low_side("+12V"), ("+12V", "LOAD")),
        (low_side(), None),
        (
            low_side(
                load="LOAD~15",
                parts="J4=2; Q2=AO3400",
                nets="+12V: J4.1; FAN: J4.2 Q2.D; GATE: Q2.G; GND: Q2.S",
            ),
            ("FAN",),
        ),
    ],
)
def test_a_power_path_of_unknown_current_is_listed_as_not_checked(design, nets):
    findings = realise(design, route=False).verdict.findings
    listed = [(f.severity, f.subjects) for f in findings if f.code == "review.current"]
    assert listed == ([("not_checked", nets)] if nets else [])


def test_a_described_current_goes_to_the_load_and_not_to_the_logic_supply():
    design = low_side(
        "+12V",
        parts="U1=AMS1117-3.3; J4=2",
        nets="+12V: U1.VI; V3: U1.VO J4.1; GND: U1.GND J4.2",
        words="Switches a 15 A heater.",
    )
    assert amps(design) == {"+12V": 15, "LOAD": 15, "GND": 15}


def test_a_current_that_is_only_measured_sizes_nothing():
    design = sketch("J1=2; U1=LM358|SOIC-8", "+5V: J1.1 U1.8; GND: J1.2 U1.4")
    assert amps(replace(design, description="Reads up to 100 A from a clip-on probe.")) == {}


def two_rails(first, second, ground="GND"):
    return sketch(
        f"J1=3 pin screw terminal 5.08mm; J2={T}; J3={T}",
        f"{first}: J1.1 J2.1; {second}: J1.2 J3.1; {ground}: J1.3 J2.2 J3.2",
    )


def outputs(words):
    nets = "+12V: J1.1 J2.1 J3.1 J4.1; GND: J1.2 J2.2 J3.2 J4.2"
    return replace(sketch(f"J1={T}; J2={T}; J3={T}; J4={T}", nets), description=words)


RETURNS = {
    "two rails": (two_rails("+12V~10", "+5V~10"), {"GND": 20}),
    "opposite rails": (two_rails("+12V~10", "-12V~10"), {"GND": 10}),
    "a stated ground": (two_rails("+12V~10", "+5V~10", "GND~12"), {"GND": 12}),
    "two rails through one MOSFET": (
        low_side(
            "+12V~8", parts=f"J4={T}; J5={T}", nets="+24V~8: J4.1 J5.1; LOAD: J5.2; GND: J4.2"
        ),
        {"+12V": 8, "+24V": 8, "LOAD": 16, "GND": 16},
    ),
    "a regulator's two sides": (
        sketch(
            "J1=2; J2=2; U1=AMS1117-3.3",
            "+5V~1: J1.1 U1.VI; +3V3~1: U1.VO J2.1; GND: J1.2 J2.2 U1.GND",
        ),
        {"GND": 1},
    ),
    "either of two supplies": (
        sketch(
            "J1=2; J2=2; J3=2; D1=SS34; D2=SS34",
            "+12V~2: J1.1 D1.A; +9V~2: J2.1 D2.A; OUT~2: D1.K D2.K J3.1; GND: J1.2 J2.2 J3.2",
        ),
        {"GND": 2},
    ),
    "counted outputs": (outputs("Three outputs of 5 A each"), {"+12V": 15, "GND": 15}),
    "uncounted outputs": (outputs("Gives 5 A per output"), {"+12V": 15, "GND": 15}),
    "outputs that share": (outputs("Three outputs, 5 A in all"), {"+12V": 5, "GND": 5}),
    "a total as well": (outputs("Three outputs of 5 A each, 10 A in all"), {"+12V": 10}),
    "each of something else": (outputs("A 10 A hub: three outputs, each fused"), {"+12V": 10}),
    "switched channels": (
        replace(channels("+12V", ""), description="A 3-channel dimmer, 5 A per channel"),
        {"+12V": 15, "CH1": 5, "GND": 15},
    ),
}


@pytest.mark.parametrize("name", RETURNS)
def test_a_shared_conductor_carries_the_sum_of_separate_loops(name):
    design, expected = RETURNS[name]
    assert expected.items() <= amps(design).items()


def test_a_shared_ground_is_judged_at_the_sum():
    review = realise(two_rails("+12V~4", "+5V~4")).verdict.review
    assert any(c.subjects[0] == "GND" and "8 A" in c.what for c in review if c.name == "current")


@pytest.mark.parametrize(
    ("plug", "words", "current"),
    [
        ("3", "Reads a 100 A current transformer", None),
        ("3", "Servo lead adapter for a 30A ESC", None),
        ("3", "Passes 15 A to a heater", 15),
        ("3 pin screw terminal 5.08mm", "Passes 15 A to a current monitor", 15),
    ],
)
def test_a_measured_current_that_no_connector_could_pass_is_elsewhere(plug, words, current):
    design = sketch(f"J1={plug}; J2={plug}", "+3V3: J1.1 J2.1; SIG: J1.2 J2.2; GND: J1.3 J2.3")
    assert amps(replace(design, description=words)).get("+3V3") == current
