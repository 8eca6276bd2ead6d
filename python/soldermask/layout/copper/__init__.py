"""Copper that is planned around the router: pours, planes, vias, guards and their currents."""
