"""The Changes page: where a text changes subject, and the user's corrections."""
