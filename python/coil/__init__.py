"""Mortal Coil: evaluate searches, improve their settings, solve large boards."""
