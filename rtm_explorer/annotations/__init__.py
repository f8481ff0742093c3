"""All that users write: names, notes, hidden marks, boundaries, labels and codes."""
