"""From a prompt to a circuit board."""
