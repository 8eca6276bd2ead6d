"""What the draft, the wiring turn, repair and a revision really ask of a model."""

from scripted_model import Scripted, as_shown
from sketch import sketch
from soldermask import Sources
from soldermask.draft.first import DRAFT_SCHEMA
from soldermask.repair.revision import REPAIR_SCHEMA
from soldermask.repair.rewording import REVISION_SCHEMA
from soldermask.wire.answer import WIRING_SCHEMA
from soldermask.workspace import model_steps

NETS = "+5V@5: J1.1 R1.1; LED_A: R1.2 D1.X9; GND@0: J1.2 D1.K"
MISNAMED = sketch("J1=2; R1=1k|0603; D1=red LED|0603", NETS)
MENDED = {"nets": [{"name": "LED_A", "pins": ["D1.A"]}], "disconnect": ["D1.X9"]}
DIMMER = {"parts": [{"ref": "R1", "search": "2k2"}]}


def real_requests(lookups=None):
    """Runs each step once, with scripted replies."""
    model = Scripted(MISNAMED, as_shown(), MENDED, DIMMER)
    steps = {"drafting": True, "wire": True, "repair": 1, "lookups": lookups}
    plan = model_steps.plan(prompt="A lamp.", backend=model, label="", output=None, **steps)
    lamp = model_steps.consult(plan, None, Sources()).kept
    model_steps.revised(plan, lamp, "Make it dimmer.", Sources())
    schemas = [DRAFT_SCHEMA, WIRING_SCHEMA, REPAIR_SCHEMA, REVISION_SCHEMA]
    assert [request.schema for request in model.requests] == schemas
    return model.requests
