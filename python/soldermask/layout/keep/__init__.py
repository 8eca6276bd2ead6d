"""What a layout takes over from an earlier board, with what a person did to it in KiCad."""
