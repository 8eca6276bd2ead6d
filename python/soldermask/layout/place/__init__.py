"""Placement: the outline, what belongs together, the blocks that move, and their ranking."""
