"""Streamlit widgets and browser components."""
