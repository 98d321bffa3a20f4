"""The ways in which a command ends early."""


class PluginError(Exception):
    """A failure that the designer can act on. The message says how."""


class Stopped(Exception):
    """The designer pressed Stop or Cancel."""
