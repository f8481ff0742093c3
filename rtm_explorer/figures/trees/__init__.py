"""What the Trees page draws."""
