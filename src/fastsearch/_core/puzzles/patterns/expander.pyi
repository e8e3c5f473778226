from typing import final

from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.patterns.lookup import Patterns

@final
class Expander:
    def __init__(self, patterns: Patterns, automaton: Automaton) -> None: ...
