"""Why there are no vectors, for callers that can do something about it."""

from rtm.errors import InputError


class DownloadError(InputError):
    """The hub could not be reached, or the download broke. Words alone still serve."""


class ModelAbsentError(InputError):
    """The model is not on this computer, and may not be downloaded now."""


class NotEncodedError(InputError):
    """There is more to encode than may be done now."""
