"""The meta-solver: propose a change, measure it, and keep it only if it is better."""

from pathlib import Path

DEFAULT_CHECKPOINT = Path("output/meta-solver/checkpoint.json")
