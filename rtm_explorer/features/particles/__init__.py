"""The Particles page: the particle filter, a word at a time."""
