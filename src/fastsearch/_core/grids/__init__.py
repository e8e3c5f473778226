"""What `auto` does on a grid: A* by jumps or by steps, with components and landmarks."""
