"""The first design for a prompt, and what the later turns share with it."""

from soldermask.draft.consultation import Call, Consultation, total_usage
from soldermask.draft.first import DraftError, checked_prompt, draft

__all__ = ["Call", "Consultation", "DraftError", "checked_prompt", "draft", "total_usage"]
