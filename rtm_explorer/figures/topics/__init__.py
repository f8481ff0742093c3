"""The charts of the Topics page."""
