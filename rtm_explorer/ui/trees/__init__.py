"""The parts of the Trees page."""
