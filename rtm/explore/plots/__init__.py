"""Plotly figures of the tables in `rtm.explore`.

A figure sets no text or background colour, so it suits a light or a dark page. Its title names its
subject and its caption says what it leaves out, so a saved copy stands alone. Colour is never the
only cue. A point's `customdata` identifies it.
"""
