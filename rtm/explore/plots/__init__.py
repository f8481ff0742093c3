"""Plotly figures of the tables in `rtm.explore`.

A figure sets no text or background colour, so it suits a light or a dark page. It says in its own
caption what it leaves out, so a saved copy does too. A point's `customdata` identifies it.
"""
