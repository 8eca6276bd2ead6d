"""Where parts come from: KiCad libraries, a distributor table, and live search."""
