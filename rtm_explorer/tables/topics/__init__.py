"""What the Topics page, the report and the exports say about topics and words."""
