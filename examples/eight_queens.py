"""Place eight queens so that none attacks another. A state is the column of each queen so far."""

import fastsearch as fs

SIZE = 8


def placements(queens):
    for column in range(SIZE):
        earlier = enumerate(reversed(queens), start=1)
        if all(abs(column - other) not in (0, rows_apart) for rows_apart, other in earlier):
            yield (*queens, column), 1


result = fs.Problem(placements).solve((), lambda queens: len(queens) == SIZE, algorithm="dfs")
for column in result.path[-1]:
    print(" ".join("Q" if place == column else "." for place in range(SIZE)))
print(f"Columns {result.path[-1]}, after {result.expanded} expansions")
