"""A pin's name must not be taken for another's."""

import pytest

from drafts import footprint
from sketch import sketch
from soldermask.layout import lay_out
from soldermask.model.footprint import mm
from soldermask.model.geometry import on_board
from soldermask.resolve import resolve


def lettered(header, nets):
    layout = lay_out(resolve(sketch(f"J1={header}; R1=1k", nets))[0], route=False)
    return layout, {text.text: text for text in layout.board.texts}


@pytest.mark.parametrize(
    ("nets", "names"),
    [
        (("THERMOCOUPLE+", "THERMOCOUPLE-"), {"THERMOCOUPE+", "THERMOCOUPE-"}),
        (("LEFT_MOTOR_PLUS", "RIGHT_MOTOR_PLUS"), {"LEFT_MOTOR_PLUS", "RIGHT_MOTOR_PLUS"}),
        (("R/W", "/sheet/CLK"), {"R/W", "CLK"}),
        (("TEMPERATURE_1", "LONG_PREFIX_SDA"), {"TEMPERATUR_1", "PREFIX_SDA"}),
    ],
)
def test_a_shortened_name_still_tells_the_pins_apart(nets, names):
    _, texts = lettered("2||for jumper wires", "{}: J1.1 R1.1; {}: J1.2 R1.2".format(*nets))
    assert names <= set(texts)


@pytest.mark.parametrize("pins", [(9, 10), (9, 12), (9, 11), (10, 12)])
def test_a_name_is_level_with_its_pin_and_no_unwired_pin_could_claim_it(pins):
    nets = "AA: J1.{} R1.1; BB: J1.{} R1.2".format(*pins)
    layout, texts = lettered("2x10 pin header 2.54mm", nets)
    header = footprint(layout, "J1")
    along = header.angle % 180 == 0
    for pad in (pad for pad in header.pads if pad.net):
        (text,) = (text for words, text in texts.items() if pad.net in words.split())
        at = on_board(header, pad.at)
        assert abs(text.at[along] - at[along]) < mm(0.1)
        column = {
            on_board(header, p.at): p.net or "NC" for p in header.pads if p.at[1] == pad.at[1]
        }
        if text.text == pad.net:
            assert min(column, key=lambda each: abs(each[not along] - text.at[not along])) == at
        else:
            assert text.angle == (0 if along else 90)
            as_read = sorted(column, key=lambda each: each[0] - each[1])
            assert text.text.split() == [column[each] for each in as_read]
