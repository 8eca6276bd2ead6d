"""The schematic as an SVG."""

from xml.etree import ElementTree

from sketch import sketch
from soldermask import realise


def test_a_name_with_a_subscript_is_not_stretched():
    charger = sketch("U1=MCP73831-2-OT; C1=4.7uF|0603", "VBUS: U1.VDD C1.1; GND: U1.VSS C1.2")
    picture = ElementTree.fromstring(realise(charger, route=False).files["schematic.svg"])
    marked = [text for text in picture.iterfind("{*}text") if len(text)]
    assert {"".join(text.itertext()) for text in marked} == {"VDD", "VSS", "VBAT"}
    assert not any(text.get("textLength") for text in marked)
