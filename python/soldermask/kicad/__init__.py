"""KiCad's file formats."""
