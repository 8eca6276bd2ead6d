"""The error that stands for bad input."""


class InputError(ValueError):
    """The user's input is at fault. The message names the file and the cause; commands exit 2."""
