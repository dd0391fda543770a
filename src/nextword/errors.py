"""The error that users see."""


class NextwordError(Exception):
    """A fault that the user can fix. The message names the cause and the next step."""
