"""What layout reads from a footprint: its ball grid, the room that it takes, its mating end."""
