"""Solve a million random 8-puzzles, each in the fewest moves."""

import time

import fastsearch as fs

puzzle = fs.Puzzle((3, 3))
boards = puzzle.random(1_000_000)

began = time.perf_counter()
batch = puzzle.solve_batch(boards)
seconds = time.perf_counter() - began

print(f"Solved {batch.optimal.sum():,} boards optimally in {seconds:.3f} s, set-up included")
print(f"That is {len(batch) / seconds:,.0f} boards a second, of {batch.cost.mean():.2f} moves each")
hardest = batch.cost.argmax()
print(f"The hardest, {boards[hardest].tolist()}, takes {batch[hardest].moves}")
# Prints: Solved 1,000,000 boards optimally
