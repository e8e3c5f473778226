"""Find the way through a maze, and see how much of it each algorithm looks at."""

import numpy as np

import fastsearch as fs

MAZE = """
#####################
#S    #       #     #
# ### # ##### # ### #
#   #   #   #   #   #
### ##### # ##### ###
#   #     #     #   #
# ### ######### ### #
#             #    G#
#####################
"""

cells = np.array([list(line) for line in MAZE.strip().splitlines()])
start, goal = (np.argwhere(cells == mark)[0] for mark in "SG")
grid = fs.Grid(cells != "#")

result = grid.solve(start, goal)
for cell in result.path[1:-1]:
    cells[cell] = "."
print("\n".join(map("".join, cells)))
print(f"The shortest way takes {result.cost:g} steps")

for algorithm in "bfs", "greedy", "astar":
    other = grid.solve(start, goal, algorithm=algorithm)
    print(f"{algorithm} finds one of {other.cost:g} after {other.expanded} expansions")
# Prints: The shortest way takes 36 steps
