"""The parts of the Changes page."""
