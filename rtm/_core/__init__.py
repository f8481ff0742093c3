"""What the library is built from: kernels' support, threads, arrays and atomic writes."""
