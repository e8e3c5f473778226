"""List every way to place eight queens so that none attacks another.

A state is the column of each queen so far. `distances` reaches every state, and so every solution.
"""

import fastsearch as fs

SIZE = 8


def placements(queens):
    for column in range(SIZE):
        earlier = enumerate(reversed(queens), start=1)
        if all(abs(column - other) not in (0, rows_apart) for rows_apart, other in earlier):
            yield (*queens, column), 1


problem = fs.Problem(placements)
first = problem.solve((), lambda queens: len(queens) == SIZE, algorithm="dfs")
for column in first.path[-1]:
    print(" ".join("Q" if place == column else "." for place in range(SIZE)))
print(f"Columns {first.path[-1]}, after {first.expanded} expansions")

solutions = [queens for queens in problem.distances(()).states if len(queens) == SIZE]
print(f"There are {len(solutions)} solutions:", *("".join(map(str, one)) for one in solutions))
# Prints: There are 92 solutions: 04752613
