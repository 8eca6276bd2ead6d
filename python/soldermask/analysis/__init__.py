"""What a circuit means."""
