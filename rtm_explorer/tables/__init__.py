"""Models in, DataFrames out: shared by the pages, the exports and the command line."""
