"""What the Grammar page draws, as plain data for the browser."""
