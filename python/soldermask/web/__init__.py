"""The workbench: a page, and a local server behind it that calls `realise()`."""

from soldermask.web.app import workbench
from soldermask.web.local import listen

__all__ = ["listen", "workbench"]
