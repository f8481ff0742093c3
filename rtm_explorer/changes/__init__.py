"""Segments as the user has them: what a method suggests, with the user's edits laid over it."""
