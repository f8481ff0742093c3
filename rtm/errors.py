"""Errors that are shown to users as they stand."""


class InputError(ValueError):
    """A file or setting cannot be used. The message is one plain line that names the cause."""


class NotFittedError(InputError, AttributeError):
    """A model was used before `fit`. As in scikit-learn, `hasattr` takes this for a no."""
