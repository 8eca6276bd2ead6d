"""The immutable values that pass between stages: Design, Circuit, Board and Finding."""
