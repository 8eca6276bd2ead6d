"""Routing, pouring and checking the copper of a board."""
