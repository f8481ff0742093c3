"""Data in, and out a plotly figure or the JSON that a browser view draws."""
