"""Good solutions, not shortest ones, for boards of any size."""
