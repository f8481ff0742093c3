"""The Codes page: coding, gathering and comparing, suggestions, and the codebook."""
