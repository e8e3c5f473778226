"""Searching a NetworkX graph where it lies, in NetworkX's own order."""
