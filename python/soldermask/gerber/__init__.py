"""Read and draw Gerber and Excellon files."""

from soldermask.gerber.picture import render
from soldermask.gerber.reading import Image, parse, read, read_all

__all__ = ["Image", "parse", "read", "read_all", "render"]
