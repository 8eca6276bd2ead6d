"""The silkscreen: its words, and where they go."""
