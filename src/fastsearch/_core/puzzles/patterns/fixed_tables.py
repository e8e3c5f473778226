"""`heuristic="pdb"`: one partition for each shape and goal, whatever is cached."""

from functools import partial

from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.heuristics import Heuristic
from fastsearch._core.puzzles.patterns.partitions import largest_group, partition
from fastsearch._core.puzzles.patterns.pattern_tiles import PatternTiles
from fastsearch._core.puzzles.patterns.store import patterns_for
from fastsearch._model.options import Options

_GROUP = 6


class FixedTables(Heuristic):
    def __init__(self, layout: Layout, goal: bytes, options: Options, deadline: float) -> None:
        size = min(_GROUP, largest_group(layout.cells))
        patterns = patterns_for(
            partition(layout.rows, layout.columns, goal.index(0), size), options, deadline
        )
        super().__init__(layout, "pdb", partial(PatternTiles, patterns=patterns))
