"""What the machine and the interpreter need: locks, resources, progress bars and pickles."""
