"""Language models behind one call: `backend("gemini").ask(Request(prompt, schema))`.

`ask` does not raise when a call fails: the reply's `outcome` says what happened. Backends can be
pickled and hold no key; the process that asks reads the key from its own environment.
"""

from soldermask_base.llm.by_hand import ByHand
from soldermask_base.llm.choose import SETUP_HELP, backend, configured
from soldermask_base.llm.hosted import Hosted
from soldermask_base.llm.messages import (
    Backend,
    Effort,
    Exchange,
    Outcome,
    Reply,
    Request,
    Tool,
    ToolCall,
    Usage,
)
from soldermask_base.llm.progress import reporting
from soldermask_base.llm.recorded import Recorded

__all__ = [
    "SETUP_HELP",
    "Backend",
    "ByHand",
    "Effort",
    "Exchange",
    "Hosted",
    "Outcome",
    "Recorded",
    "Reply",
    "Request",
    "Tool",
    "ToolCall",
    "Usage",
    "backend",
    "configured",
    "reporting",
]
