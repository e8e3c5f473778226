from typing import final

from fastsearch._core.puzzles.automaton import Automaton
from fastsearch._core.puzzles.patterns import Patterns

@final
class Expander:
    def __init__(self, patterns: Patterns, automaton: Automaton) -> None: ...
