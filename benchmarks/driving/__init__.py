"""Running the real app and using it, for the benchmarks and the browser tests."""
