"""The Topics page: themes, where they occur, and search."""
