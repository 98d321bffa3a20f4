"""The failures that hanfill expects, and reports in one line."""


class InputError(Exception):
    """A font, list, model or option that cannot be used. The message names the cause."""
