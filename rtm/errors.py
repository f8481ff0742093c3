"""The one error that is shown to users as it stands."""


class InputError(ValueError):
    """A file or setting cannot be used. The message is one plain line that names the cause."""
