"""Speed as ratios to peers, measured side by side. `docs/speed.md` gives the method."""
