"""What a model is shown and can look up, in our own loop and through MCP alike."""
