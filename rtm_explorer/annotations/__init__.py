"""All that users write: names, notes, hidden marks, boundaries and labels."""
