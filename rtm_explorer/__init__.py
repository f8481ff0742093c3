"""RTM Explorer: the application over the `rtm` and `filters` libraries."""

__version__ = "0.3.0"
