"""Coded work that comes from, or goes to, a colleague or another program."""
