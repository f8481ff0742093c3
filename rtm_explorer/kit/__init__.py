"""The widgets and `browser/` scripts that features share."""
