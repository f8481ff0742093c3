"""The Text page: choosing, reading and preparing a text."""
