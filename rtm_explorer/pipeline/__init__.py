"""From a source of text to every model: the one route that pages and the command line share."""
