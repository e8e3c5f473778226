"""Routes and distances on a grid: A* by jumps or by steps, and Dijkstra's algorithm in bands."""
