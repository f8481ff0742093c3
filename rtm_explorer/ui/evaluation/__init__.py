"""The sections of the Train page that judge models."""
