"""The Project page: keeping, exporting and citing the work."""
