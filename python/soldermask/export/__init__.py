"""A board's files, returned by name. Nothing here writes to disk."""

from soldermask.export.package import fab_files
from soldermask.export.project import project_files
from soldermask.export.report import report_page

__all__ = ["fab_files", "project_files", "report_page"]
