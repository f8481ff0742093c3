"""One folder for each page, with its data, its widgets and its `browser/` scripts."""
