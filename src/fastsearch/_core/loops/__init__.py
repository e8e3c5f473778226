"""The three search loops, of which every named algorithm is a setting."""
