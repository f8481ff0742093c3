"""The Trees page: topics in parse trees."""
