"""The running app: its options, who may reach it, and what all its pages share."""
