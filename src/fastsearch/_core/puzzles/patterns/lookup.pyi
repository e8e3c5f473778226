from collections.abc import Mapping
from typing import final

from fastsearch._core.puzzles.patterns.partitions import Partition, Pattern
from fastsearch._core.puzzles.patterns.store import PatternDatabase

@final
class Patterns:
    def __init__(self, views: Partition, tables: Mapping[Pattern, PatternDatabase]) -> None: ...
    @property
    def views(self) -> int: ...
    @property
    def count(self) -> int: ...
