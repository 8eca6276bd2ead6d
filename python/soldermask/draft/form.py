"""The schema of a first design."""

from soldermask.model.design import Design
from soldermask.tools.form import schema_of

DRAFT_SCHEMA = schema_of(Design)
