"""Questions put to a corpus or a model."""
