"""The meta-solver: propose a change, measure it, and keep it only if it is better."""
