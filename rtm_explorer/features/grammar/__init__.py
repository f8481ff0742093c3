"""The Grammar page: Re-Pair's steps, and the phrases that it found."""
