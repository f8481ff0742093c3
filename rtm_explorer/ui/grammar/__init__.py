"""The parts of the Grammar page."""
